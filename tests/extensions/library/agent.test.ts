import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import { z as z3 } from 'zod/v3';
import { folderWith, sharedBrowser } from '../../runtime/stage.js';
import { failure, stage } from './stage.js';

const browser = await sharedBrowser();
const GREETER = `<form><input name=who aria-label=Name><button>Greet</button></form><p id=out></p><script>
  const who = new URLSearchParams(location.search).get('who');
  if (who) { out.textContent = 'Hello ' + who; alert('Hi ' + who) }</script>`;

test('data reaches the page and nothing else, and a second agent replays from the file', async () => {
  const cache = join(folderWith(), 'new', 'cache.jsonl');
  const { agent, another, page, say, model, url } = await stage(browser, { '/': GREETER }, { cache });
  say('type(1, "${name}")', 'click(2)');
  const first = await agent.act('Greet Zelda Quux', { data: { name: 'Zelda Quux' } });
  expect([first.cache, first.tokens.input, await page.innerText('#out')]).toEqual([
    'miss',
    model.totals.input,
    'Hello Zelda Quux',
  ]);

  say('{"value": "${name}"}', '{"value": "${name}"}', '{"value": "${name}"}');
  const { value, trace } = await agent.extract('who is greeted', z.string());
  const error = await failure(
    agent.extract(
      'who',
      z.string().superRefine((text, issues) => issues.addIssue(`not ${text}`)),
    ),
  );
  expect([value, error.outcome]).toEqual(['Zelda Quux', 'bad-replies']);
  const seen = [
    first,
    trace,
    error.message,
    error.trace,
    await agent.observe(),
    model.requests,
    readFileSync(cache, 'utf8'),
  ];
  expect(JSON.stringify(seen)).not.toMatch(/zelda|quux/i);

  await page.goto(url);
  const second = await another().act('Greet ${name}', { data: { name: 'Yorick' } });
  expect([second.cache, second.tokens.input, await page.innerText('#out')]).toEqual([
    'hit',
    0,
    'Hello Yorick',
  ]);
});

test('the page is left as it was found, even by calls that overlap or fail', async () => {
  const html = `<input aria-label=Name><button onclick="did('it')">Delete</button><p class=private>Balance</p>`;
  const { agent, page, say, done, model } = await stage(
    browser,
    { '/': html },
    { route: 'both', mask: ['.private'] },
  );
  const state = async () => [
    [page, page.context()].map((emitter) =>
      emitter.eventNames().map((name) => [name, emitter.listenerCount(name)]),
    ),
    await page.evaluate(`[document.documentElement.outerHTML, document.adoptedStyleSheets.length, Object.getOwnPropertySymbols(window).length,
      String([fetch, setTimeout, Element.prototype.attachShadow, CanvasRenderingContext2D.prototype.fillText])]`),
  ];
  const before = await state();
  say('type(1, "${name}")', 'click(2)', '{"holds": false, "reason": "Still there."}');
  const [refused, checked] = await Promise.all([
    failure(agent.act('Go', { data: { name: 'Zelda' } })),
    agent.check('It is gone'),
  ]);
  expect(refused).toMatchObject({
    outcome: 'refused',
    trace: [{ result: 'ok' }, { result: 'refused', target: 'button "Delete"' }],
  });
  expect([checked.holds, await done(), refused.tokens.input + checked.tokens.input]).toEqual([
    false,
    [],
    model.totals.input,
  ]);
  expect(model.requests.map(({ text }) => text).join()).not.toContain('Balance');
  expect(await state()).toEqual(before);
  await page.reload();
  expect(await state()).toEqual(before);
});

test('extract takes schemas of any zod, corrects once, and never guesses', async () => {
  const { agent, say, model } = await stage(browser, {
    '/': '<p style="margin-top: 2000px">Kettle 42.50</p>',
  });
  say('{"value": {"price": "dear"}}', 'Here:\n```json\n{"price": 42.5,}\n```');
  expect(
    (await agent.extract('the price', z3.object({ price: z3.number().describe('in euros') }))).value,
  ).toEqual({ price: 42.5 });
  expect(model.requests[1]!.text).toMatch(/in euros[^]*Kettle 42.50[^]*value.price: Expected number/);
  say('["Kettle"]', '{"value": 3}', '{"missing": "No date."}', '{"value": [1, 2', '{"value": [[1], [2]');
  expect((await agent.extract('names', mini.array(mini.string()))).value).toEqual(['Kettle']);
  expect((await agent.extract('a field', z.object({ value: z.number() }))).value).toEqual({ value: 3 });
  expect((await failure(agent.extract('a date', z.string()))).outcome).toBe('not-found');
  expect((await failure(agent.extract('a list', z.array(z.any())))).outcome).toBe('bad-replies');
  say('Yes, true.', '{"holds": "true", "reason": ""}');
  expect((await failure(agent.check('It is cheap'))).outcome).toBe('bad-replies');
});

test('on an image route a list is read to the last screen, and the page is scrolled back', async () => {
  const { agent, say, page, model } = await stage(
    browser,
    { '/': '<!doctype html><div style="height: 900px">Top</div>End' },
    { route: 'vision' },
  );
  await page.evaluate('scrollTo(0, 123)');
  say('{"value": ["Top"]}', '{"notes": "Nothing"}', '{"value": ["Top", "End"]}');
  expect((await agent.extract('the words', z.array(z.string()))).value).toEqual(['Top', 'End']);
  expect(model.requests[0]!.text).not.toContain('more above');
  expect(model.requests[2]!.text).toContain('["Top"]\nNothing');
  expect(await page.evaluate('scrollY')).toBe(123);
});

test('limits end a call with an outcome and what it spent', async () => {
  const { agent, another, say, page, model } = await stage(browser, { '/': '<button>Go</button>' });
  say('click(1)');
  expect(await failure(agent.act('Go', { maxSteps: 1 }))).toMatchObject({
    outcome: 'step-limit',
    tokens: { input: model.totals.input },
  });

  const thrifty = another({ budget: `${Math.round(model.totals.input * 2.2)}tokens`, maxOutput: 20 });
  const ends = await Promise.all([1, 2, 3].map(() => failure(thrifty.act('Go'))));
  expect([ends[0].outcome, ends[2].outcome, ends[2].message]).toEqual([
    'done',
    'budget',
    expect.stringContaining('the budget option'),
  ]);

  const controller = new AbortController();
  say(() => (controller.abort(), 'click(1)'));
  expect((await failure(agent.act('Go', { signal: controller.signal }))).outcome).toBe('aborted');

  await page.setContent(`<label><input type=checkbox>I'm not a robot</label>`);
  expect(await failure(agent.act('Go'))).toMatchObject({ outcome: 'captcha', tokens: { input: 0 } });
});

test('mistakes are named before anything is spent or overwritten', async () => {
  const { agent, another, model } = await stage(browser, { '/': '<p>Hi</p>' });
  const file = join(folderWith(), 'package.json');
  writeFileSync(file, '{"name": "mine"}');
  const newer = join(folderWith({ c: '{"routebenchCache":2,"key":"a"}' }), 'c');
  const calls = [
    [another({ budgt: '5USD' } as never).observe(), 'Unknown option budgt'],
    [another({ route: 'txet' }).observe(), 'Unknown route'],
    [another({ cache: file }).act('Go'), 'some other file'],
    [another({ cache: newer }).act('Go'), 'its format is 2'],
    [agent.act('Type ${pin}'), 'give its value in data'],
    [agent.act('Go', { data: { pin: undefined as never } }), 'data.pin'],
    [agent.extract('it', {} as never), 'a zod schema'],
  ] as const;
  expect(await Promise.all(calls.map(([call]) => failure(call)))).toMatchObject(
    calls.map(([, words]) => ({ outcome: 'usage', message: expect.stringContaining(words) })),
  );
  expect([model.requests.length, readFileSync(file, 'utf8')]).toEqual([0, '{"name": "mine"}']);
});
