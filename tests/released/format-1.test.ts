// The files in format-1/ were written by the first release (commit 9545425), with a scripted model on the shop
// beside them. They stand for what users have stored, so they are never edited or written again.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readRun, readTrace } from '../../src/records/folder.js';
import { routebench, scratch } from '../cli/command.js';
import { startProvider } from '../models/provider-server.js';

const home = scratch();
cpSync(fileURLToPath(new URL('format-1', import.meta.url)), home, { recursive: true });
const text = (...path) => readFileSync(join(home, ...path), 'utf8');
const lines = (...path) =>
  text(...path)
    .trim()
    .split(/\r?\n/);

describe('what the first release stored', () => {
  test.each(['run', 'unfinished-run'])('%s opens with every field of every episode and trace', (name) => {
    const folder = join(home, name);
    const { info, episodes } = readRun(folder);
    expect(info).toEqual(JSON.parse(text(name, 'run.json')));
    expect(new Set(episodes)).toEqual(new Set(lines(name, 'episodes.jsonl').map((line) => JSON.parse(line))));
    for (const episode of episodes)
      expect(readTrace(folder, episode)).toEqual(JSON.parse(text(name, episode.trace, 'trace.json')));
  });

  test('its run gives the figures that it gave then', async () => {
    const then = lines('run', 'summary.csv');
    expect((await routebench(home, ['report', 'run'])).code).toBe(0);
    expect(lines('run', 'summary.csv')).toEqual(then);
  });

  test('against a run under newer checks, its baseline says how to save a new one', async () => {
    writeFileSync(
      join(home, 'newer.json'),
      text('baseline.json').replaceAll(/(?<="fingerprint": ?")/g, 'v2-'),
    );
    const { code, stdout } = await routebench(home, ['compare', 'baseline.json', 'newer.json']);
    expect(stdout.replace(/\s+/g, ' ')).toMatch(/another version of routebench.* --save-baseline/);
    expect(stdout).not.toContain('page, goal or check changed');
    expect(code).toBe(3);
  });

  test('a run against its baseline is refused before anything is spent', async () => {
    const provider = await startProvider();
    onTestFinished(() => provider.close());
    const flags = ['--suite', 'tasks.yaml', '--model', 'openai:scripted', '--base-url', provider.url];
    const { code, stderr } = await routebench(home, ['run', ...flags, '--baseline', 'baseline.json']);
    expect(stderr).toMatch(/another version of routebench.* --save-baseline/s);
    expect([code, provider.requests]).toEqual([2, []]);
  });

  test('its unfinished run is not resumed under newer checks, and says what to do', async () => {
    const { code, stderr } = await routebench(home, ['run', '--resume', 'unfinished-run']);
    expect(stderr).toMatch(/another version of routebench.*start a new run/s);
    expect(code).toBe(2);
  });

  test('its baseline can be compared with its run', async () => {
    const { code, stdout } = await routebench(home, ['compare', 'baseline.json', 'run', '--json']);
    expect(JSON.parse(stdout).differences).toEqual([]);
    expect(code).toBe(0);
  });
});
