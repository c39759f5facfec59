import { type ChildProcess, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { packageRoot } from '../../src/base/paths.js';
import type { Asked } from './recorded-model.js';

const built = (path: string): string => join(packageRoot, 'dist', path);

/** Starts `routebench run`, with none of the machine's keys. `done` rejects unless every episode got a score. */
export function startRun(
  folder: string,
  flags: string[],
  nodeFlags: string[] = [],
): { child: ChildProcess; done: Promise<void> } {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.endsWith('_API_KEY')));
  const args = [...nodeFlags, built('src/cli/main.js'), 'run', '--out', folder, ...flags];
  const child = spawn(process.execPath, args, {
    env,
    cwd: join(folder, '..'),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const done = Promise.all([text(child.stderr), once(child, 'close')]).then(([said]) => {
    if (child.exitCode !== 0) throw new Error(`The run did not finish:\n${said.slice(-1000)}`);
  });
  return { child, done };
}

export interface RecordedModel {
  /** What sends a run to it. */
  flags: string[];
  /** Holds replies back until this many calls are waiting, and lets them go once `look` has run. */
  withWaiting(calls: number, look: () => void): Promise<void>;
  stop(): void;
}

/** Starts the model that repeats the run in `recording`. */
export async function startRecordedModel(
  recording: string,
  delayMs: number,
  onAsked: (asked: Asked) => void,
): Promise<RecordedModel> {
  const child = fork(built('benchmarks/scale/recorded-model.js'), [recording, String(delayMs)], {
    execArgv: [],
  });
  const [port] = (await once(child, 'message')) as [number];
  child.on('message', (said: Asked | 'held') => (said === 'held' ? child.emit('held') : onAsked(said)));
  return {
    flags: ['--model', 'openai:recorded', '--base-url', `http://127.0.0.1:${port}/v1`],
    async withWaiting(calls, look) {
      child.send(calls);
      await once(child, 'held');
      look();
      child.send(0);
    },
    stop: () => child.disconnect(),
  };
}
