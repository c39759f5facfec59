import { expect, test } from 'vitest';
import { z } from 'zod';
import { routes } from '../../../src/routes/index.js';
import { sharedBrowser } from '../../runtime/stage.js';
import { failure, stage } from './stage.js';

const browser = await sharedBrowser();
const ECHO = `<style>* { font: 16px monospace; caret-color: transparent }</style><input id=it aria-label=Code><table><tr><td>7<td id=out></table><a id=link>Link</a><canvas id=art height=30></canvas>
  <script>it.onchange = () => {
    out.textContent = link.title = it.value; link.href = '/' + it.value; history.replaceState(0, '', '?code=' + it.value);
    art.getContext('2d').fillText(it.value, 5, 20); alert(it.value) }</script>`;

test.each(
  routes.flatMap(({ name }) => [
    [name, '48213', '97650'],
    [name, '482', '976'],
  ]),
)('a later call on %s shows the same whether the value was %s or %s', async (route, ...values) => {
  const shown = [];
  for (const code of values) {
    const { agent, page, say } = await stage(browser, { '/': ECHO }, { route, cache: false });
    say(
      async () => (
        await page.fill('#it', code),
        await page.locator('#it').dispatchEvent('change'),
        'fail("x")'
      ),
      'fail("x")',
    );
    await failure(agent.act('Enter the code', { data: { code } }));
    const { text, image, elements } = await agent.observe();
    shown.push([text, image?.data.toString('base64'), elements]);
    expect(text).toContain('?code=${code}');
  }
  expect(shown[0]).toEqual(shown[1]);
});

test('many calls leave no listener in the page, and share one world', async () => {
  const { agent, page, say } = await stage(browser, {
    '/': '<select aria-label=Size><option>S<option>L</select>',
  });
  const session = await page.context().newCDPSession(page);
  const worlds: string[] = [];
  session.on('Runtime.executionContextCreated', ({ context }) => worlds.push(context.name));
  await session.send('Runtime.enable');
  say('click(1)');
  await agent.act('Open it');
  for (let call = 0; call < 5; call++) await agent.observe();
  const { result } = await session.send('Runtime.evaluate', { expression: 'document' });
  const { listeners } = await session.send('DOMDebugger.getEventListeners', {
    objectId: result.objectId,
    depth: -1,
    pierce: true,
  });
  expect([listeners, await page.evaluate('document.adoptedStyleSheets.length')]).toEqual([[], 0]);
  expect(worlds.filter((name) => name.startsWith('routebench'))).toHaveLength(1);
});

test('a callback that calls the agent gets an error, not a wait without end', async () => {
  const { agent, say } = await stage(browser, { '/': '<button>Pay</button>' });
  say('click(1)');
  const error = await failure(
    agent.act('Pay', { confirm: async () => (await agent.check('It is cheap')).holds }),
  );
  expect(error.message).toContain('A callback cannot call an agent');
});

test('agents on two tabs of one context keep to their own sites and values', async () => {
  const html = '<input aria-label=Name><a href="/next">Next</a>';
  const [one, two] = [
    await stage(browser, { '/': html, '/next': 'One' }),
    await stage(browser, { '/': html, '/next': 'Two' }),
  ];
  const tab = await one.page.context().newPage();
  await tab.goto(two.url);
  for (const each of [one, two]) each.say('type(1, "${name}")', 'click(2)');
  await Promise.all([
    one.agent.act('Go on', { data: { name: 'Zelda' } }),
    two.another({}, tab).act('Go on', { data: { name: 'Yorick' } }),
  ]);
  expect([one.page.url(), tab.url()]).toEqual([`${one.url}/next`, `${two.url}/next`]);
  expect(JSON.stringify([one.model.requests, two.model.requests])).not.toMatch(/Zelda|Yorick/);
});

test('extract gives what the page says, beside a value that is nearly the same or shown in parts', async () => {
  const cells = ['bob@northwind-traders.com', 'carla@northwind-traders.com', 'Lovelace', 'Ada'];
  const { agent, say, model } = await stage(browser, {
    '/': cells.map((cell) => `<p>Cell: ${cell}</p>`).join(''),
  });
  await agent.act('Do nothing', { data: { email: cells[1], name: 'Ada Lovelace' } });
  say(({ text }) => JSON.stringify({ value: text.match(/(?<=^Cell: ).*/gm) }));
  const { value } = await agent.extract('The cells', z.array(z.string()));
  expect(value).toEqual(cells);
  expect(JSON.stringify(model.requests)).not.toMatch(/carla|Lovelace|\bAda\b/);
});

test('masked text that a dialog repeats is in no question, error or trace', async () => {
  const { agent, say } = await stage(
    browser,
    {
      '/': `<p class="private">Maple Birch</p>
        <button onclick="confirm('Delete the account of Maple Birch?')">Next</button>`,
    },
    { mask: ['.private'] },
  );
  const questions = [];
  say('click(1)');
  const error = await failure(agent.act('Go on', { confirm: (question) => !questions.push(question) }));
  expect(questions).toMatchObject([{ action: 'answer OK to "Delete the account of [hidden]?"' }]);
  expect(JSON.stringify([error, error.message])).not.toContain('Maple');
});
