import type { Remote } from '../../runner/run.js';
import { Coordinator, withdrawEarlier } from './coordinator.js';
import { Link, type Say } from './link.js';

/** Unless --workers says less, this many episodes are out at a time, which bounds what Redis holds. */
const CONCURRENCY = 1000;

export interface QueueOptions {
  url: string;
  concurrency?: number;
  workerTimeoutMs: number;
  say: Say;
}

/** Has the workers of a Redis queue play the run in `folder`, which this process has locked. */
export async function openQueue(folder: string, options: QueueOptions): Promise<Remote> {
  const { url, concurrency = CONCURRENCY, workerTimeoutMs: timeoutMs, say } = options;
  const link = await Link.open(url, say);
  try {
    await withdrawEarlier(link, folder);
  } catch (error) {
    link.close();
    throw error;
  }
  let coordinator: Coordinator | undefined;
  return {
    concurrency,
    async start({ info, replies, connection, browserVersion: browser, signal }) {
      const admission = connection?.gate;
      coordinator = new Coordinator({
        link,
        info,
        folder,
        replies,
        admission,
        browser,
        signal,
        timeoutMs,
        say,
      });
      await coordinator.start();
      return coordinator.play;
    },
    async close() {
      try {
        await coordinator?.close();
      } finally {
        link.close();
      }
    },
  };
}
