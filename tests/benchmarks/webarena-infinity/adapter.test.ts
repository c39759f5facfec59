// What needs neither Pyodide nor a browser.
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { readApps } from '../../../benchmarks/webarena-infinity/catalogue.js';
import { serveApp, webarenaInfinity } from '../../../benchmarks/webarena-infinity/index.js';
import { newFolder, standIn, verifierOf } from './stand-in.js';

const load = (files) => webarenaInfinity.load({ files, built: files });
const pageWithNoTabs = { context: () => ({ pages: () => [] }) };

async function withServer(use) {
  const repository = standIn();
  const server = await serveApp(readApps(repository)[0], repository);
  await use(server, server.firstPage.url).finally(server.close);
}

test("a task has the benchmark's id after its app's name, and 50 steps", () => {
  expect(load(standIn())).toMatchObject([
    { id: 'notes.task_e1', category: 'notes', maxSteps: 50 },
    { id: 'notes.task_h6', category: 'notes', maxSteps: 50 },
  ]);
});

test('a task that is broken at the source is left out', () => {
  expect(load(standIn({}, 'gmail')).map(({ id }) => id)).toEqual(['gmail.task_e1']);
});

test('a fingerprint follows the app and the verifier, and not the folder or the solutions', () => {
  const fingerprint = (changes) => load(standIn(changes))[0].fingerprint;
  const usual = fingerprint({});
  expect(fingerprint({ 'sanity_check_real.py': '', 'real-tasks/task_h6.py': '' })).toBe(usual);
  expect(fingerprint({ 'js/app.js': '' })).not.toBe(usual);
  expect(fingerprint({ 'real-tasks/task_e1.py': verifierOf('return True, ""') })).not.toBe(usual);
});

test('a wrong or damaged copy is refused with the cause', () => {
  expect(() => webarenaInfinity.checkCopy(newFolder())).toThrow(/has no apps.*--webarena-infinity-dir/);
  expect(() => load(standIn({ 'real-tasks/task_e1.py': undefined }))).toThrow(/task_e1\.py is missing/);
  expect(() => load(standIn({ 'real-tasks.json': '[{' }))).toThrow(/real-tasks\.json is not a list/);
  expect(() => load(standIn({ 'real-tasks.json': '[{}]' }))).toThrow(/is not a list.*instruction/);
});

test('the app is served, and its tasks, verifiers, solutions and state are not', () =>
  withServer(async (_server, url) => {
    // Unlike fetch, this sends a path as it is written.
    const statusOf = (path) =>
      new Promise((resolve) => get(url, { path }, (response) => resolve(response.resume().statusCode)));
    for (const path of ['/', '/js/app.js', '/css/styles.css']) expect(await statusOf(path), path).toBe(200);
    const hidden = ['/real-tasks.json', '/real-tasks/task_e1.py', '/sanity_check_real.py', '/api/state'];
    for (const path of [...hidden, '/js/../real-tasks.json', '/js/%2e%2e%2freal-tasks.json'])
      expect(await statusOf(path), path).toBe(404);
  }));

test('the state that was sent last counts, whichever arrives last', () =>
  withServer(async (server, url) => {
    await expect(server.stateOf(pageWithNoTabs)).rejects.toThrow('never sent its state');
    for (const sentAt of ['1', '3', '2'])
      await fetch(`${url}api/state`, { method: 'PUT', headers: { 'x-sent-at': sentAt }, body: sentAt });
    expect(await server.stateOf(pageWithNoTabs)).toBe('3');
  }));
