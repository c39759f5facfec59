// Finds the task files in a folder that also holds pages, their data, an app's code and past runs.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readText } from '../../base/files.js';
import { parseJson } from '../../base/values.js';
import { DATA_FILE, hasKeys, IMPORTS_ROUTEBENCH, isRunFolder, TASK_KEYS } from '../public-files.js';

export const CODE_FILE = /(?<!\.d)\.m?[tj]s$/i;
export const CONFIG_NAMES: string[] = ['ts', 'mts', 'js', 'mjs'].map((type) => `routebench.config.${type}`);
/** At the top of a baseline, a saved login and a JSON Schema, which may hold a task's keys further down. */
const OTHER_FORMATS = ['format', 'cookies', 'properties'];

/** Loose on purpose: a task file with a mistake in it must be refused, not passed over. */
function isTaskFile(path: string): boolean {
  if (DATA_FILE.test(path)) {
    const text = readText(path);
    const topKeys = Object.keys(parseJson(text) ?? {});
    return (
      TASK_KEYS.some((keys) => hasKeys(text, keys)) && !OTHER_FORMATS.some((key) => topKeys.includes(key))
    );
  }
  if (!CODE_FILE.test(path) || CONFIG_NAMES.includes(basename(path))) return false;
  // Loading a module runs it, so an app's own code and modules of routes are left alone.
  const text = readText(path).replaceAll('\0', '');
  if (/\bdefine(Config|Route)\b/.test(text) && !/\bdefineTask\b/.test(text)) return false;
  return IMPORTS_ROUTEBENCH.test(text) || (/ts$/i.test(path) && hasKeys(text, ['tasks', 'goal', 'check']));
}

export function taskFilesUnder(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    if (entry.isDirectory()) return isRunFolder(path) ? [] : taskFilesUnder(path);
    return isTaskFile(path) ? [path] : [];
  });
}
