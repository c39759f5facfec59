import { expect, test } from 'vitest';
import { z } from 'zod';
import { defineRoute } from '../../../src/config/index.js';
import { sharedBrowser } from '../../runtime/stage.js';
import { failure, stage } from './stage.js';

const browser = await sharedBrowser();
const windowed = (style: string, scroller: string) => `<!doctype html>
  <div id=pane style="${style}"><div id=list style="height: 1800px; position: relative"></div></div>
  <script>const draw = () => {
    const first = Math.floor(${scroller}.scrollTop / 30);
    list.innerHTML = Array.from({ length: Math.min(16, 60 - first) }, (_, at) =>
      '<div style="position: absolute; top: ' + (first + at) * 30 + 'px">Order ' + (first + at) + '.</div>').join('');
  };
  addEventListener('scroll', draw, true); draw()</script>`;

test.each([
  ['a pane', windowed('height: 300px; overflow: auto', 'pane')],
  ['the page', windowed('', 'document.documentElement')],
])('a text route reads every row of a list that %s draws only near its window', async (_, html) => {
  const { agent, say, model, page } = await stage(browser, { '/': html });
  const before = await page.content();
  say(...Array(20).fill('{"value": []}'));
  await agent.extract('the orders', z.array(z.string()));
  const shown = model.requests.flatMap(({ text }) => text.match(/Order \d+\./g) ?? []);
  expect(new Set(shown).size).toBe(60);
  await expect.poll(() => page.content()).toBe(before);
});

test('a long page that is all there is read in one call, and is not scrolled', async () => {
  const html = `<script>onscroll = () => did('scroll')</script>${'<p>A line</p>'.repeat(200)}`;
  const { agent, say, model, done } = await stage(browser, { '/': html });
  say('{"value": []}');
  await agent.extract('the lines', z.array(z.string()));
  expect([model.requests.length, await done()]).toEqual([1, []]);
});

test('what a page makes of a value is hidden, and extract gives it back as the page has it', async () => {
  const shown = ['4821', 'ada.l', 'March 14, 1990', '14/03/1990', '52,750'];
  const html = `<p>Visa ****${shown[0]}; order 148219</p><p>Hi ${shown[1]}</p><p>${shown.slice(2).join('; ')}</p>`;
  const { agent, say, model } = await stage(browser, { '/': html });
  const data = { card: '4000 0566 5566 4821', email: 'ada.l@example.com', born: '1990-03-14', pay: 52750 };
  await agent.act('Look', { data });
  say(({ text }) => JSON.stringify({ value: text.match(/\$\{\w+_\w+\}/g) }));
  const { value } = await agent.extract('all', z.array(z.string()).describe(`of ${data.email}`));
  expect(value).toEqual(shown);
  const prompts = model.requests.map(({ text }) => text).join();
  expect(prompts).toContain('order 148219');
  expect(prompts).not.toMatch(/\b4821|ada\.l|1990|52,750/);
});

test('what defineRoute gives serves every call, and what it was given is refused', async () => {
  const own = {
    name: 'brief',
    guide: 'Controls are numbered.',
    observe: ({ snapshot }) => snapshot.controls.map(({ id, name }) => `[${id}] ${name}`).join('\n'),
  };
  const html = `<button onclick="did('it'); this.after('Gone')">Go</button><button>Delete</button>`;
  const { agent, another, say, page } = await stage(browser, { '/': html }, { route: defineRoute(own) });
  say('click(1)', 'finish("done")', '{"holds": true, "reason": "Yes."}', 'click(2)');
  await agent.act('Go');
  await page.reload();
  expect([
    (await agent.act('Go')).cache,
    (await agent.check('It is there')).holds,
    (await failure(agent.act('Tidy'))).outcome,
  ]).toEqual(['hit', true, 'refused']);
  expect(await failure(another({ route: own as never }).observe())).toMatchObject({
    outcome: 'usage',
    message: expect.stringContaining('defineRoute'),
  });
});
