import { once } from 'node:events';
import { measuresOf } from '../../src/models/client/measures.js';
import { text } from '../../src/routes/text.js';
import { playEpisode } from '../../src/runner/episode.js';
import { routePlayer } from '../../src/runner/player.js';

const PAGE = '<button onclick="n.textContent++">Add</button><p id="n">0</p>';
const REPLIES = ['click(1)', 'click(1)', 'finish("")'];

/** The process of the keeper's own browser. */
export async function browserProcess(keeper) {
  const session = await (await keeper.get()).newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return processInfo.find(({ type }) => type === 'browser').id;
}

export async function killBrowser(keeper) {
  const gone = once(await keeper.get(), 'disconnected');
  process.kill(await browserProcess(keeper), 'SIGKILL');
  await gone;
}

/** Plays an episode of two clicks. `onCall` and `onCheck` may meddle, and `calls` lists the steps that were paid for. */
export async function playCounter(keeper, { onCall, onCheck, task, route = text } = {}) {
  const calls: number[] = [];
  const model = {
    ...measuresOf('mock'),
    price: () => ({ amount: 0, currency: 'USD' }),
    async complete({ step }) {
      calls.push(step);
      await onCall?.(step);
      const usage = { input: 100, output: 10, cached: 0, reasoning: 0, estimated: false };
      const facts = { cutOff: false, promptCut: false, answeredBy: 'm', ms: 7, waitMs: 0 };
      return { text: REPLIES[step - 1], usage, cost: { amount: 1, currency: 'USD' }, ...facts };
    },
  };
  async function check(_, page) {
    await onCheck?.();
    const count = await page.textContent('#n').catch(() => 'nothing');
    return count === '2' ? { pass: true, detail: '' } : { pass: false, reason: 'wrong-state', detail: count };
  }
  const scene = { url: `data:text/html,${PAGE}`, goal: 'Count to 2.', check, close: async () => {} };
  const job = {
    key: { task: 't', seed: 1, repeat: 1, route: route.name, model: 'm' },
    task: { maxSteps: 5, open: async () => scene, ...task },
    player: routePlayer(route),
    model,
    settings: { scope: 'viewport', viewport: { width: 400, height: 300 }, locale: 'en-US' },
  };
  return { ...(await playEpisode(job, keeper, new AbortController().signal)), calls };
}
