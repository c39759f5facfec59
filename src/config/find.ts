import { dirname, relative, resolve } from 'node:path';
import { UsageError } from '../base/errors.js';
import { CODE_FILE, CONFIG_NAMES } from '../tasks/files/find.js';
import { isFile } from '../base/files.js';

/** The group of all the routes in a config file. */
export const OWN = 'own';

export const CONFIG_OPTION = { option: '--config' };

export function shortPath(file: string): string {
  const near = relative('.', file);
  return near.startsWith('..') ? file : near;
}

/** npm moves to the package's folder before it runs a script, and keeps in INIT_CWD where the user was. */
function workingFolders(): string[] {
  const { INIT_CWD: typedIn, npm_package_json: manifest } = process.env;
  const here = process.cwd();
  return typedIn && manifest && dirname(manifest) === here ? [typedIn, here] : [here];
}

/** The whole path of the config file that was named, or else of the one in the working folder, if any. */
export function findConfig(given?: string): string | undefined {
  const names = given === undefined ? CONFIG_NAMES : [given.replaceAll('\\', '/')];
  const [found, another] =
    workingFolders()
      .map((folder) => names.map((name) => resolve(folder, name)).filter(isFile))
      .find((files) => files.length > 0) ?? [];
  if (another)
    throw new UsageError(
      (option) => `Both ${found} and ${another} are here; remove one, or name one with ${option}.`,
      CONFIG_OPTION,
    );
  if (given === undefined) return found;
  if (!found)
    throw new UsageError(
      (option) => `There is no config file ${given}; give its path with ${option}.`,
      CONFIG_OPTION,
    );
  if (!CODE_FILE.test(found))
    throw new UsageError(`${given} is not a config file, whose name ends in .ts, .js or .mjs.`);
  return found;
}
