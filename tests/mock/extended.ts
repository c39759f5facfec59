import { scratch } from '../report/scratch.js';
import { playOnMock } from '../runner/play.js';

/** For each route, the tasks that the mock does not pass on it. */
export async function lostOn(routes, tasks) {
  const { episodes } = await playOnMock(scratch()(), tasks, routes);
  const lost = (name) => episodes.filter(({ route, outcome }) => route === name && outcome !== 'pass');
  return Object.fromEntries(routes.map(({ name }) => [name, lost(name).map(({ task }) => task)]));
}
