import { expect, test } from 'vitest';
import { sharedBrowser } from '../../runtime/stage.js';
import { failure, stage } from './stage.js';

const browser = await sharedBrowser();
const PAGE = `<input id=who aria-label=Name><button onclick="did('saved ' + who.value); out.textContent = 'Saved ' + who.value">Save</button>
  <button onclick="did('deleted')">Delete account</button><p id=out></p>`;
const reply = (...actions) => actions.map((action) => `Action: ${action}`).join('\n');

test('each action of a reply has its own entry in the trace, and is cached', async () => {
  const { agent, page, say, model, done } = await stage(browser, { '/': PAGE });
  say(reply('type(1, "Ann")', 'click(2)', 'finish("done")'));
  const { trace, tokens } = await agent.act('Save the name Ann');
  expect(trace.map(({ action, target, skipped, prompt }) => [action, target, skipped, !!prompt])).toEqual([
    ['type(1, "Ann")', 'textbox "Name"', undefined, true],
    ['click(2)', 'button "Save"', undefined, false],
    ['finish("done")', undefined, true, false],
    ['finish("done")', undefined, undefined, true],
  ]);
  expect(trace.reduce((sum, step) => sum + (step.tokens?.input ?? 0), 0)).toBe(tokens.input);

  await page.reload();
  expect((await agent.act('Save the name Ann')).cache).toBe('hit');
  expect([await done(), model.requests.length]).toEqual([['saved Ann'], 2]);
});

test('an action in the middle of a reply needs its own approval, and a refusal stops the rest', async () => {
  const { agent, say, done } = await stage(browser, { '/': PAGE });
  const batch = reply('type(1, "Ann")', 'click(3)', 'click(2)');
  say(batch);
  expect(await failure(agent.act('Go'))).toMatchObject({
    outcome: 'refused',
    trace: [{ result: 'ok' }, { result: 'refused', target: 'button "Delete account"' }],
  });
  expect(await done()).toEqual([]);

  say(batch);
  await agent.act('Go', { confirm: ({ kind }) => kind === 'delete' });
  expect(await done()).toEqual(['deleted', 'saved Ann']);
});

test("a conversation's history holds the names of secrets, and never their values", async () => {
  const { agent, say, model, done } = await stage(browser, { '/': PAGE }, { memory: 'conversation' });
  say(reply('type(1, "${name}")', 'click(2)'), 'select(1, "${name}")');
  await agent.act('Save Zelda Quux', { data: { name: 'Zelda Quux' } });
  const { body, text } = model.requests.at(-1);
  expect([await done(), body.messages.length]).toEqual([['saved Zelda Quux'], 6]);
  expect(text).toContain('Saved ${name}');
  expect(JSON.stringify(model.requests.map((request) => request.body))).not.toContain('Zelda');
});
