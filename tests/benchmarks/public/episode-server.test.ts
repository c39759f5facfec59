import { createServer } from 'node:http';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startEpisodeServer } from '../../../benchmarks/public/episode-server.js';
import { listenOnLoopback } from '../../../src/base/loopback.js';
import { BrowserSupervisor } from '../../../src/runner/browser-supervisor.js';
import { visit } from '../../../src/runtime/visit.js';
import { agent, play } from '../../extensions/external-agent/play.js';

const PAGE = { viewport: { width: 400, height: 300 }, locale: 'en-US' };
const browser = new BrowserSupervisor({});
afterAll(() => browser.close());

/** An episode's server, and another on this machine that its browser must not reach. */
async function servers() {
  const reached = [];
  const other = await listenOnLoopback(
    createServer((_, response) => response.end()).on('connection', () => reached.push('connection')),
  );
  const own = await startEpisodeServer(
    (request, response) =>
      response.setHeader('content-type', 'text/html').end(`<title>${request.url}</title>`),
    { date: '2020-02-03T09:00:00Z' },
  );
  onTestFinished(() => Promise.all([own.close(), other.close()]));
  return { own, other, reached };
}

test('a page reaches its own server, and no other port by any kind of request', async () => {
  const { own, other, reached } = await servers();
  await visit(browser, own.firstPage('/a?b=c'), PAGE, async ({ page }) => {
    expect(await page.title()).toBe('/a?b=c');
    await page.evaluate(
      (host) =>
        Promise.allSettled([
          fetch(`http://${host}/`, { mode: 'no-cors' }),
          fetch(`https://${host}/`, { mode: 'no-cors' }),
          Object.assign(new Image(), { src: `http://${host}/a.png` }).decode(),
          new Promise((resolve) => (new WebSocket(`ws://${host}/`).onclose = resolve)),
        ]),
      `127.0.0.1:${other.port}`,
    );
  });
  expect(reached).toEqual([]);
});

test("an external agent's tabs reach no other port, and see the same date", async () => {
  const { own, other, reached } = await servers();
  const command = agent(`
    const { context, page } = await connect();
    const tab = await context.newPage();
    await tab.goto('${other.origin}').catch(() => {});
    await tab.goto(page.url());
    console.log(await tab.evaluate('new Date().getFullYear()'));`);
  const { episode } = await play(command, { scene: own.firstPage('/') });
  expect([episode.outcome, episode.answer, reached]).toEqual(['pass', '2020', []]);
});

test('the clock starts at the date in UTC, goes on ticking, and leaves other dates alone', async () => {
  const { own } = await servers();
  const seen = await visit(browser, own.firstPage('/'), PAGE, ({ page }) =>
    page.evaluate(`(async () => {
      const start = Date.now();
      await new Promise((resolve) => setTimeout(resolve, 20));
      class Day extends Date {}
      return {
        days: [new Date(), new Date(Date.now()), new Day(), new Date(Date())].map((date) => date.toDateString()),
        hour: new Date().getHours(),
        ticks: Date.now() > start,
        given: new Date(1999, 11, 31).toISOString(),
        types: [new Date() instanceof Date, new Day() instanceof Day, new Date().constructor === Date],
      };
    })()`),
  );
  expect(seen).toEqual({
    days: Array(4).fill('Mon Feb 03 2020'),
    hour: 9,
    ticks: true,
    given: '1999-12-31T00:00:00.000Z',
    types: [true, true, true],
  });
});
