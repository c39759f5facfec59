// The mock's thread: reading pixels is heavy, and must not hold up the harness that is being timed.
import type { AddressInfo } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';
import { mockApp } from './server.js';
import type { Playbook } from './solution.js';

const server = mockApp(workerData as Playbook).listen(0, '127.0.0.1', () =>
  parentPort?.postMessage((server.address() as AddressInfo).port),
);
