// What a run does about the routes of a config file.
import { findConfig, shortPath } from '../../config/find.js';
import { type ConfigRoute, OWN } from '../../config/routes.js';
import type { RunInfo, Settings } from '../../records/run.js';
import { GROUPS } from '../../routes/index.js';
import type { RunFlags } from '../run.js';
import { say } from './progress.js';

/** Whoever wrote a config may expect a group to hold its routes. */
export function pointToConfig({ route = ['all'], config }: RunFlags): void {
  const file =
    route.length > 0 && route.every((name) => GROUPS.has(name.toLowerCase())) && findConfig(config);
  if (file)
    say(
      `The routes of ${shortPath(file)} are not in this run; add them with --route ${route.join()},${OWN}.`,
    );
}

/** Those that the mock cannot read. A run that has begun keeps what it found then. */
export async function needingModel(
  own: ConfigRoute[],
  settings: Settings,
  flags: RunFlags,
  begun?: RunInfo,
): Promise<string[]> {
  if (begun) return begun.routesNeedModel ?? [];
  if (own.length === 0) return [];
  const { unreadable } = await import('../../runner/trial/trial.js');
  const names = await unreadable(own, settings, flags);
  for (const { name, onlyRewords } of own)
    if (onlyRewords && !names.includes(name))
      say(
        `${name} changes only instructions, which the mock cannot judge: it will show their tokens, and no more.`,
      );
  return names;
}
