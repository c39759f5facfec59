import { afterAll, expect, onTestFinished, test } from 'vitest';
import { vision } from '../../src/routes/vision.js';
import { BrowserSupervisor } from '../../src/runner/browser-supervisor.js';
import { browserProcess, killBrowser, playCounter } from './counter.js';

const keeper = new BrowserSupervisor({});
afterAll(() => keeper.close());

const WHOLE = { outcome: 'pass', steps: 3, cost: { amount: 3 } };
const killAt = (fatal) => (step) => step === fatal && killBrowser(keeper);

test('an episode whose browser is killed is played again, and no reply is paid for twice', async () => {
  const task = { backendKey: 'shop', resets: true };
  const { episode, calls } = await playCounter(keeper, { onCall: killAt(2), route: vision, task });
  expect(episode).toMatchObject(WHOLE);
  expect(calls).toEqual([1, 2, 3]);
});

test('a check that failed because the browser had died is not scored', async () => {
  let killed;
  const { episode, calls } = await playCounter(keeper, { onCheck: () => (killed ??= killBrowser(keeper)) });
  expect(episode).toMatchObject(WHOLE);
  expect(calls).toEqual([1, 2, 3]);
});

test('an episode that has acted on a site with no reset is not played again, and keeps its cost', async () => {
  const { episode, calls } = await playCounter(keeper, { onCall: killAt(2), task: { backendKey: 'shop' } });
  expect(episode).toMatchObject({ outcome: 'error', reason: 'browser', cost: { amount: 2 } });
  expect(episode.detail).toContain('no reset');
  expect(calls).toEqual([1, 2]);
});

test('an episode that kills every browser is given up', async () => {
  let plays = 0;
  const { episode, calls } = await playCounter(keeper, { onCheck: () => (plays++, killBrowser(keeper)) });
  expect(episode).toMatchObject({ ...WHOLE, outcome: 'error', reason: 'browser' });
  expect([plays, calls]).toEqual([4, [1, 2, 3]]);
});

test('a browser that is closing costs neither the episodes under way nor those that begin meanwhile', async () => {
  const pid = await browserProcess(keeper);
  const later = [];
  const onCall = (step) => {
    if (step !== 2) return;
    process.kill(pid, 'SIGTERM');
    later.push(playCounter(keeper), playCounter(keeper));
  };
  const first = await playCounter(keeper, { onCall });
  for (const { episode, calls } of [first, ...(await Promise.all(later))]) {
    expect(episode).toMatchObject(WHOLE);
    expect(calls).toEqual([1, 2, 3]);
  }
  expect(await browserProcess(keeper)).not.toBe(pid);
});

test('an error of the episode itself is not played again, and the browser is kept', async () => {
  const browser = await keeper.get();
  let plays = 0;
  const { episode } = await playCounter(keeper, {
    onCheck: () => Promise.reject(new Error(`Play ${++plays}`)),
  });
  expect(episode).toMatchObject({ outcome: 'error', reason: 'harness', detail: 'Play 1' });
  expect(await keeper.get()).toBe(browser);
});

test('a context that was made in advance is handed out once, and only for the same options', async () => {
  const keeper = new BrowserSupervisor({});
  onTestFinished(() => keeper.close());
  const open = async (locale) => {
    const context = await keeper.newContext({ locale });
    await keeper.prepare();
    const language = await context.pages()[0].evaluate('navigator.language');
    return { context, language, ready: (await keeper.get()).contexts().filter((each) => each !== context) };
  };
  const first = await open('de-DE');
  const second = await open('de-DE');
  const third = await open('fr-FR');
  expect(first.ready).toContain(second.context);
  expect(new Set([first, second, third].map(({ context }) => context)).size).toBe(3);
  expect([second.language, third.language]).toEqual(['de-DE', 'fr-FR']);
});
