import { createServer } from 'node:http';
import { afterAll, beforeAll } from 'vitest';
import { measuresOf } from '../../src/models/client/measures.js';
import { selectRoutes } from '../../src/routes/index.js';
import { BrowserSupervisor } from '../../src/runner/browser-supervisor.js';
import { playEpisode } from '../../src/runner/episode.js';
import { routePlayer } from '../../src/runner/player.js';

let browser, html;
export let url;
const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end(html));

beforeAll(async () => {
  browser = new BrowserSupervisor({});
  await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(0)));
  url = `http://127.0.0.1:${(server.address() as { port: number }).port}/shop?page=2`;
});
afterAll(async () => {
  await browser.close();
  server.close();
});

/**
 * Plays a page with a model that gives these replies in turn, and then repeats the last. A reply is its text, some
 * fields of a `Reply`, an error to throw, or a function from the request to one of those.
 */
export function playWith(
  routeName,
  page,
  replies,
  scene = {},
  { modelName = 'mock', options = {}, viewport = { width: 1280, height: 800 }, onCall = undefined } = {},
) {
  html = page;
  let tab;
  const usage = { input: 100, output: 10, cached: 0, reasoning: 0, estimated: false };
  const model = {
    ...measuresOf(modelName),
    price: () => ({ amount: 0, currency: 'USD' }),
    async complete({ step, request }) {
      await onCall?.(tab, request);
      const given = replies[Math.min(step, replies.length) - 1];
      const reply = typeof given === 'function' ? given(request) : given;
      if (reply instanceof Error) throw reply;
      const cost = { amount: 0.25, currency: 'USD' };
      const usual = {
        text: '',
        usage,
        cost,
        cutOff: false,
        promptCut: false,
        answeredBy: 'm',
        ms: 7,
        waitMs: 3,
      };
      return { ...usual, ...(typeof reply === 'string' ? { text: reply } : reply) };
    },
  };
  const check = async (end) =>
    end.answer === '42' || end.kind === 'over'
      ? { pass: true, detail: '' }
      : { pass: false, reason: 'gave-up', detail: '' };
  const task = {
    maxSteps: 12,
    open: async () => ({ url, goal: 'Count.', check, close: async () => {}, ...scene }),
  };
  const settings = { scope: 'viewport', viewport, locale: 'en-US' };
  const key = { task: 't', seed: 1, repeat: 1, route: routeName, model: 'm' };
  const player = routePlayer({ ...selectRoutes([routeName])[0], options });
  const instantiate = (keeper) => {
    const taken = player.instantiate(keeper);
    return { ...taken, play: (given) => ((tab = given.runtime.page), taken.play(given)) };
  };
  const job = { key, task, player: { ...player, instantiate }, model, settings };
  return playEpisode(job, browser, new AbortController().signal);
}
