import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';

/** The lines of npm's settings files, without spaces or quotes. npm exports these just as it does flags. */
function savedSettings(env: NodeJS.ProcessEnv): string[] {
  const project = env.npm_config_local_prefix && join(env.npm_config_local_prefix, '.npmrc');
  return [project, env.npm_config_userconfig, env.npm_config_globalconfig]
    .flatMap((path) => (path && existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []))
    .map((line) => line.replace(/[\s"']/g, ''));
}

/**
 * Without a `--` before them, which PowerShell drops, npm keeps flags for itself and exports them as
 * `npm_config_NAME`. Carrying on would quietly turn `--real` into a mock run.
 */
export function refuseSwallowedFlags(flagNames: string[], env: NodeJS.ProcessEnv): void {
  if (!env.npm_config_user_agent?.startsWith('npm/')) return;
  const swallowed = [...new Set(flagNames)].filter((flag) => {
    // npm records `--no-name` as an empty `name`.
    const name = flag.replace(/^no-/, '');
    const value = env[`npm_config_${name.replaceAll('-', '_')}`];
    if (value === undefined || (value === '') !== (name !== flag)) return false;
    // npm always exports its own `cache`.
    if (name === 'cache') return false;
    // npm has a `scope` of its own, for package names.
    if (name === 'scope') return value === 'page' || value === 'viewport';
    // It has a `browser` too, and exports a path given for that as just "true".
    const saved = (line: string): boolean =>
      name === 'browser' ? line.startsWith('browser=') : line === `${name}=${value}`;
    return !savedSettings(env).some(saved);
  });
  if (swallowed.length === 0) return;
  const flags = swallowed.map((flag) => `--${flag}`);
  const script = env.npm_lifecycle_event ?? 'bench';
  throw new UsageError(
    `npm kept ${flags.join(', ')} for itself, so nothing was run: put -- before the flags, as in npm run ${script} -- ${flags[0]}, and in PowerShell quote it as '--'.`,
  );
}
