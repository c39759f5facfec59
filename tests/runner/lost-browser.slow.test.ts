import { afterAll, expect, test } from 'vitest';
import { BrowserSupervisor } from '../../src/runner/browser-supervisor.js';
import { browserProcess, playCounter } from './counter.js';

const keeper = new BrowserSupervisor({});
afterAll(() => keeper.close());

/** Plays 12 episodes, 3 at a time, and signals the browser a while after the first call. */
async function playThrough(signal: NodeJS.Signals, afterMs: number) {
  const pid = await browserProcess(keeper);
  let sent;
  const onCall = () => void (sent ??= setTimeout(() => process.kill(pid, signal), afterMs));
  const worker = async () => {
    for (let played = 0; played < 4; played++) {
      const { episode, calls } = await playCounter(keeper, { onCall });
      expect(episode).toMatchObject({ outcome: 'pass', detail: '' });
      expect(calls).toEqual([1, 2, 3]);
    }
  };
  await Promise.all([worker(), worker(), worker()]);
  expect(await browserProcess(keeper)).not.toBe(pid);
}

test.for(['SIGKILL', 'SIGTERM'] as const)('%s costs nothing, whenever it comes', async (signal) => {
  for (let afterMs = 0; afterMs < 300; afterMs += 37) await playThrough(signal, afterMs);
});

test.skipIf(process.platform === 'win32')('a frozen browser is replaced', () => playThrough('SIGSTOP', 0));
