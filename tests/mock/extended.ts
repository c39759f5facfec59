import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { playOnMock } from '../runner/play.js';

/** For each route, the tasks that the mock does not pass on it. */
export async function lostOn(routes, tasks) {
  const folder = mkdtempSync(join(tmpdir(), 'routebench-'));
  const { episodes } = await playOnMock(folder, tasks, routes).finally(() =>
    rmSync(folder, { recursive: true }),
  );
  const lost = (name) => episodes.filter(({ route, outcome }) => route === name && outcome !== 'pass');
  return Object.fromEntries(routes.map(({ name }) => [name, lost(name).map(({ task }) => task)]));
}
