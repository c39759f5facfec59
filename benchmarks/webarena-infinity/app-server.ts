// Serves one app to one episode, and keeps the state that the app sends.
//
// An app is static files. It keeps its data in the browser's storage, and sends all of it with `PUT /api/state` on
// loading and after each change. Its folder also holds the tasks, verifiers and solutions, so only index.html, css/ and
// js/ are served.
import { join } from 'node:path';
import express from 'express';
import type { Page } from 'playwright';
import { ifInTime } from '../../src/browser/timeouts.js';
import type { FirstPage } from '../../src/runtime/visit.js';
import { startEpisodeServer } from '../public/episode-server.js';
import { pagesWithFonts } from './fonts.js';

export const SERVED_FOLDERS = ['css', 'js'];

const SENT_AT_HEADER = 'x-sent-at';
/** The largest app's state is about 130 kB. */
const MAX_STATE_SIZE = '50mb';
const LAST_STATE_TIMEOUT_MS = 15_000;

export interface AppFiles {
  folder: string;
  /** The node_modules folder of the suite's build. */
  modules: string;
  date: string;
}

export interface AppServer {
  firstPage: FirstPage;
  /** The app's state as JSON, once all that this page's tabs have sent has arrived. */
  stateOf: (page: Page) => Promise<string>;
  close: () => Promise<void>;
}

export async function startAppServer({ folder, modules, date }: AppFiles): Promise<AppServer> {
  let latest: { state: string; sentAt: number } | undefined;

  const app = express();
  app.use(pagesWithFonts(folder, modules));
  for (const name of SERVED_FOLDERS) app.use(`/${name}`, express.static(join(folder, name)));
  app.put('/api/state', express.text({ type: () => true, limit: MAX_STATE_SIZE }), (request, response) => {
    // One action may send several states over several connections, and they can arrive in any order.
    const sentAt = Number(request.get(SENT_AT_HEADER) ?? 0);
    if (sentAt >= (latest?.sentAt ?? 0)) latest = { state: String(request.body), sentAt };
    response.json({ status: 'ok' });
  });
  // The app waits here for an order to reset, and reconnects if the stream ends. Fresh storage makes that order needless.
  app.get('/api/events', (_request, response) => {
    response.type('text/event-stream').write('data: connected\n\n');
  });
  // In any other mode, Express prints a stack for each request that a closing tab cuts short.
  app.set('env', 'test');

  const server = await startEpisodeServer(app, { date });
  const firstPage = server.firstPage('/');
  return {
    firstPage: {
      ...firstPage,
      initScript: `${firstPage.initScript};(${String(trackStates)})(${JSON.stringify(SENT_AT_HEADER)})`,
    },
    async stateOf(page) {
      await Promise.all(page.context().pages().map(waitForStates));
      if (!latest) throw new Error('The app never sent its state, so the task cannot be checked.');
      return latest.state;
    },
    close: server.close,
  };
}

interface TrackedWindow {
  statesSent?: Promise<unknown>;
}

/** Runs in the page. It stamps each state with the time of sending, and keeps a promise that all have been answered. */
function trackStates(header: string): void {
  const realFetch = window.fetch.bind(window);
  let sentAt = 0;
  window.fetch = (resource, options) => {
    if (resource !== '/api/state') return realFetch(resource, options);
    // The browser's clock is too coarse to tell two calls in a row apart.
    sentAt = Math.max(sentAt + 0.001, performance.timeOrigin + performance.now());
    const headers = new Headers(options?.headers);
    headers.set(header, String(sentAt));
    const response = realFetch(resource, { ...options, headers });
    const tracked = window as TrackedWindow;
    tracked.statesSent = Promise.allSettled([tracked.statesSent, response]).then(() => undefined);
    return response;
  };
}

async function waitForStates(tab: Page): Promise<void> {
  // A tab that closes or leaves meanwhile has nothing more to send.
  const sent = tab.evaluate(() => (window as TrackedWindow).statesSent).catch(() => undefined);
  const isInTime = await ifInTime(
    LAST_STATE_TIMEOUT_MS,
    sent.then(() => true),
  );
  if (!isInTime) throw new Error("The app's last state did not arrive, so the task cannot be checked.");
}
