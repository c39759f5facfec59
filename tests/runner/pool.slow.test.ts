import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readJournal } from '../../src/records/folder.js';
import { selectRoutes } from '../../src/routes/index.js';
import { text } from '../../src/routes/text.js';
import { scores, scratch } from '../cli/command.js';
import { killBrowser } from './counter.js';
import { playOnMock } from './play.js';

const cwd = scratch();

test('outcomes and tokens are the same at 1 and 4 workers', async () => {
  const tasks = ['chart-value', 'new-tab', 'cross-origin-frame'];
  const routes = selectRoutes(['all']);
  const one = await playOnMock(join(cwd, 'one'), tasks, routes, { workers: 1 });
  const four = await playOnMock(join(cwd, 'four'), tasks, routes, { workers: 4 });
  expect(one.episodes.filter(({ outcome }) => outcome === 'pass')).toHaveLength(8);
  expect(scores(four)).toEqual(scores(one));
});

test('a browser that dies costs no episode, and each is recorded once', async () => {
  let killed;
  const onEpisode = (browser) => (killed ??= killBrowser(browser));
  const folder = join(cwd, 'killed');
  await playOnMock(folder, ['sign-in', 'open-root', 'new-tab'], [text], { workers: 2, onEpisode });
  expect(readJournal(folder).map(({ outcome }) => outcome)).toEqual(['pass', 'pass', 'pass']);
});
