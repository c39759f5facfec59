// A task folder also holds pages, their data, saved logins and past runs. These tell them apart.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { FILES } from '../../records/files.js';

export const DATA_FILE = /\.(ya?ml|json)$/i;
export const CODE_FILE = /(?<!\.d)\.m?[tj]s$/i;
export const CONFIG_NAMES: string[] = ['ts', 'mts', 'js', 'mjs'].map((type) => `routebench.config.${type}`);

const hasKey = (text: string, key: string): boolean => new RegExp(`\\b${key}["'”]?\\s*[:：]`).test(text);

export const isRunFolder = (folder: string): boolean =>
  existsSync(join(folder, FILES.info)) && existsSync(join(folder, FILES.journal));

export const isSavedLogin = (text: string): boolean => hasKey(text, 'cookies') && hasKey(text, 'origins');

export const isBaseline = (text: string): boolean => hasKey(text, 'format') && hasKey(text, 'fingerprint');

/** Code that imports routebench for routes, and not for tasks. */
export const definesRoutes = (name: string, text: string): boolean =>
  CONFIG_NAMES.includes(basename(name)) ||
  (CODE_FILE.test(name) && /\bdefine(Config|Route)\b/.test(text) && !/\bdefineTask\b/.test(text));

/** Loose on purpose: a task file with a mistake in it must be refused, not passed over. */
export function looksLikeTasks(name: string, saved: string): boolean {
  const text = saved.replaceAll('\0', '');
  if (CODE_FILE.test(name))
    return (
      /(?:from|import\() ?['"]routebench['"]/.test(text) ||
      (/\.m?ts$/i.test(name) && ['tasks', 'goal', 'check'].every((key) => hasKey(text, key)))
    );
  if (!DATA_FILE.test(name) || text.includes('json-schema.org') || isBaseline(text) || isSavedLogin(text))
    return false;
  return (
    (hasKey(text, 'goal') && hasKey(text, '(?:tasks|check|url)')) ||
    (hasKey(text, 'tasks') && hasKey(text, 'check'))
  );
}
