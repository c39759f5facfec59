// Copies the test shop into a folder of its own, and reads what its copies logged.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { loadSuite } from '../../../src/tasks/files/load.js';
import { stopApps } from '../../../src/tasks/task.js';
import { folderWith } from '../../runtime/stage.js';

export const PRICE_IS_45 = { request: 'GET /api/prices', json: [{ id: 17, price: 45 }] };

/** With no `tasks`, the shop's own tasks.yaml is used. */
export function shop({
  tasks,
  app = {},
  files = {},
}: { tasks?: object[]; app?: object; files?: object } = {}) {
  const folder = folderWith(files);
  cpSync(new URL('shop', import.meta.url), folder, { recursive: true });
  const [log, file] = [join(folder, 'log.txt'), join(folder, 'tasks.yaml')];
  if (tasks) {
    const named = tasks.map((task, at) => ({ id: `t${at}`, goal: 'Do it.', check: PRICE_IS_45, ...task }));
    const whole = {
      run: 'node server.mjs',
      ready: '/health',
      data: './seed',
      ...app,
      env: { LOG: log, ...app.env },
    };
    writeFileSync(file, JSON.stringify({ app: whole, tasks: named }, null, 1));
  }
  const events = (name) =>
    (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [])
      .map((line) => JSON.parse(line))
      .filter(({ event }) => event === name);
  async function load() {
    const loaded = await loadSuite(file);
    onTestFinished(() => stopApps(loaded));
    return loaded;
  }
  return { folder, file, log, events, load };
}

/** A zombie has ended, though nobody has yet asked how. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
