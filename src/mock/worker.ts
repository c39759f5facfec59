// The mock's thread: reading pixels is heavy, and must not hold up the harness that is being timed.
import { createServer } from 'node:http';
import { parentPort, workerData } from 'node:worker_threads';
import { listenOnLoopback } from '../base/loopback.js';
import { mockApp } from './server.js';
import type { Playbook } from './solution.js';

const { port } = await listenOnLoopback(createServer(mockApp(workerData as Playbook)));
parentPort?.postMessage(port);
