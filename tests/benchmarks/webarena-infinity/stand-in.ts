// A tiny repository in WebArena-Infinity's layout: one app, in which the only note can be starred.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

const PAGE = `<!doctype html>
<head>
<link rel="stylesheet" href="https://fonts.googleapis.com/icon?family=Material+Icons">
<link rel="stylesheet" href="css/styles.css">
</head>
<button onclick="save({ starred: true })">Star</button>
<span class="material-icons">arrow_back</span>
<span>&#128465;</span>
<script src="js/app.js"></script>`;

const APP = `
function save(state) {
  localStorage.notes = JSON.stringify(state);
  fetch('/api/state', { method: 'PUT', headers: { 'Content-Type': 'application/json' }, body: localStorage.notes });
}
new EventSource('/api/events');
save(JSON.parse(localStorage.notes ?? '{"starred":false}'));`;

/** A verifier that reads the state and then runs these lines. */
export const verifierOf = (...lines: string[]): string =>
  [
    'import requests',
    'def verify(server_url: str) -> tuple[bool, str]:',
    ...['state = requests.get(f"{server_url}/api/state").json()', ...lines].map((line) => `    ${line}`),
  ].join('\n');

const task = (id, instruction) => ({ id, difficulty: 'easy', instruction, verify: `real-tasks/${id}.py` });

const root = mkdtempSync(join(tmpdir(), 'webarena-infinity-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const newFolder = (): string => mkdtempSync(join(root, 'folder-'));

/** `changes` replace files of the app, and undefined leaves one out. */
export function standIn(changes = {}, app = 'notes'): string {
  const files = {
    'index.html': PAGE,
    'css/styles.css': 'body { font-family: sans-serif }',
    'js/app.js': APP,
    'real-tasks.json': JSON.stringify([task('task_e1', 'Star the note.'), task('task_h6', 'Keep it.')]),
    'real-tasks/task_e1.py': verifierOf('return state["starred"], f"starred is {state[\'starred\']}"'),
    'real-tasks/task_h6.py': 'this is not Python',
    'sanity_check_real.py': 'SOLVERS = {}',
    '../user-manuals/notes.md': 'Not an app.',
    ...changes,
  };
  const repository = newFolder();
  for (const [name, text] of Object.entries(files)) {
    if (text === undefined) continue;
    const path = join(repository, 'apps', app, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  return repository;
}
