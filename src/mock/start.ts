import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { packageRoot } from '../base/paths.js';
import type { Playbook, Script } from './solution.js';

export interface Mock {
  baseUrl: string;
  stop(): Promise<void>;
}

/** Starts the mock model on a loopback port. All that it is given of each task is the script. */
export async function startMock(tasks: { id: string; script?: Script }[]): Promise<Mock> {
  const workerData: Playbook = Object.fromEntries(
    tasks.flatMap(({ id, script }) => (script ? [[id, script]] : [])),
  );
  const worker = new Worker(join(packageRoot, 'dist', 'src', 'mock', 'server.js'), { workerData });
  const [port] = (await once(worker, 'message')) as [number];
  return { baseUrl: `http://127.0.0.1:${port}/v1`, stop: async () => void (await worker.terminate()) };
}
