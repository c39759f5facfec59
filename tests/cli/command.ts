// Runs the built command as a user would, with no keys or npm settings from the machine.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { packageRoot } from '../../src/base/paths.js';

const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_|_API_KEY$|_BASE_URL$|_proxy$/i.test(name),
);

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'routebench-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function start(cwd, args, env = {}) {
  const child = spawn(process.execPath, [join(packageRoot, 'dist/src/cli/main.js'), ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const done = new Promise<typeof output & { code: number | null }>((resolve) =>
    child.on('close', (code) => resolve({ code, ...output })),
  );
  return { child, done };
}

export const routebench = (cwd, args, env = {}) => start(cwd, args, env).done;

/** What must not depend on workers, faults or interruptions. */
export const scores = ({ episodes }) =>
  episodes.map(({ task, route, seed, model, outcome, reason, steps, tokens }) => ({
    ...{ task, route, seed, model, outcome, reason, steps },
    tokens: [tokens.input, tokens.output],
  }));
