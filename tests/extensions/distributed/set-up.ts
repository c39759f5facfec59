// A tiny suite and a loopback model that plays it in two steps, for runs that span several processes.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { keyOf } from '../../../src/records/episode.js';
import { readJournal, readRun, readTrace } from '../../../src/records/folder.js';
import { plannedEpisodes } from '../../../src/records/run.js';
import { start } from '../../cli/command.js';
import { type ProviderOptions, startProvider } from '../../models/provider-server.js';

export const KEY = 'sk-a-secret-that-must-not-leak';
export const MODEL = ['--model', 'openai:tiny'];

/** Writes the suite in a folder of its own, as on another machine. `more` gives a task's further fields. */
export function machine(parent, name, count = 2, more: (index: number) => object = () => ({})) {
  const folder = join(parent, name);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'page.html'), `<button onclick="this.textContent = 'Pressed'">Press</button>`);
  const tasks = Array.from({ length: count }, (_, index) => ({
    id: `task-${index}`,
    url: './page.html',
    goal: `Press the button, as task-${index}.`,
    check: { text: 'Pressed' },
    ...more(index),
  }));
  writeFileSync(join(folder, 'tasks.json'), JSON.stringify({ tasks }));
  return folder;
}

export const isSecondStep = ({ text }) => text.includes('pressed-once');
export const isEpisode = ({ text }) => text.includes('Press the button');

/** `before` may hold a call up. */
export async function model(before: (request) => unknown = () => {}, options: ProviderOptions = {}) {
  const reply = async (request) => {
    await before(request);
    return isSecondStep(request) ? 'finish("done")' : 'Note: pressed-once\nclick(1)';
  };
  const server = await startProvider({ key: KEY, reply, ...options });
  onTestFinished(() => server.close());
  return { ...server, flags: [...MODEL, '--base-url', server.url, '--suite', 'tasks.json'] };
}

export const until = (check) => vi.waitFor(check, { timeout: 120_000, interval: 25 });

/** Starts the command, and ends it with the test. */
export function launch(cwd, args, env: object = { ROUTEBENCH_API_KEY: KEY }) {
  const { child, done } = start(cwd, args, env);
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') console.log(args.slice(0, 1).join(), log);
    child.kill('SIGCONT');
    child.kill();
    await done;
  });
  return { child, done, log: () => log, says: (words) => until(() => expect(log).toMatch(words)) };
}

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));

/** Every planned episode has one line, a pass, and its trace and images on disk. */
export function expectEachOnce(folder, { afterErrors = false } = {}) {
  const { info, episodes } = readRun(folder);
  const lines = readJournal(folder).filter(({ outcome }) => !afterErrors || outcome !== 'error');
  expect(lines.map(keyOf).sort()).toEqual(plannedEpisodes(info).map(keyOf).sort());
  for (const episode of episodes) {
    const { steps } = readTrace(folder, episode);
    expect([episode.outcome, steps.map(({ action }) => action)]).toEqual([
      'pass',
      ['click(1)', 'finish("done")'],
    ]);
    for (const { image } of episode.route === 'vision' ? steps : [])
      expect(readFileSync(join(folder, episode.trace, image!.file)).length).toBeGreaterThan(1000);
  }
}
