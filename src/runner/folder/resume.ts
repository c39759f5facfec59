import { UsageError } from '../../base/errors.js';
import { scoredByOtherVersion } from '../../base/fingerprint.js';
import { storedLoopSettings } from '../../records/loop-settings.js';
import type { RunInfo, Settings } from '../../records/run.js';
import { AGENT } from '../player.js';

/** The parts of a run's record that must stay the same, in a form where order does not matter. */
function comparable({ kind, settings, tasks }: RunInfo): Record<string, unknown> {
  const sorted: Settings = {
    ...settings,
    ...storedLoopSettings(settings),
    routes: settings.routes.toSorted(),
    models: settings.models.toSorted(),
  };
  return { kind, ...sorted, tasks: tasks.map(({ id }) => id) };
}

/** Whatever could change a score and is not as it was, a clause each. */
export function changesBetween(before: RunInfo, now: RunInfo): string[] {
  const [was, is] = [comparable(before), comparable(now)];
  const show = (value: unknown): string => JSON.stringify(value) ?? 'not set';
  const changes = Object.keys({ ...was, ...is })
    .filter((name) => show(was[name]) !== show(is[name]))
    .map((name) =>
      name === 'tasks'
        ? 'other tasks are chosen'
        : `${name} was ${show(was[name])} and is now ${show(is[name])}`,
    );
  const fingerprints = new Map(now.tasks.map(({ id, fingerprint }) => [id, fingerprint]));
  for (const { id, fingerprint } of before.tasks)
    if ((fingerprints.get(id) ?? fingerprint) !== fingerprint) changes.push(`task ${id} has changed`);
  for (const [route, hash] of Object.entries(before.prompts)) {
    if (!(route in now.prompts)) continue;
    if (before.ownRoutes?.[route]?.fingerprint !== now.ownRoutes?.[route]?.fingerprint)
      changes.push(`the definition of ${route} has changed`);
    else if (now.prompts[route] !== hash)
      changes.push(
        route === AGENT ? 'the --agent command has changed' : `the instructions of ${route} have changed`,
      );
  }
  for (const [model, terms] of Object.entries(before.served ?? {}))
    for (const term of ['server', 'api', 'price', 'coordinates'] as const) {
      const current = now.served?.[model]?.[term] ?? terms[term];
      if (terms[term] !== undefined && current !== terms[term])
        changes.push(`the ${term} of ${model} was ${terms[term]} and is now ${current}`);
    }
  return changes;
}

export function refuseChanges(before: RunInfo, now: RunInfo): void {
  const [was, is] = [before, now].map(
    ({ tasks }) => tasks.find(({ id }) => id === before.tasks[0]?.id)?.fingerprint,
  );
  if (was && is && scoredByOtherVersion(was, is))
    throw new UsageError(
      'Cannot resume, since this run was scored by another version of routebench, whose checks differ. Finish it with that version, or start a new run; routebench report still opens it.',
    );
  // A sample may grow. A shard's may not, since more tasks would be dealt out differently.
  const earlier = new Set(before.tasks.map(({ id }) => id));
  const tasks = before.sample && !before.shard ? now.tasks.filter(({ id }) => earlier.has(id)) : now.tasks;
  // The repeats may grow too, except under --until-decided.
  const repeats = Math.min(now.settings.repeats, before.sequential ? Infinity : before.settings.repeats);
  const changes = changesBetween(before, { ...now, tasks, settings: { ...now.settings, repeats } });
  if (changes.length > 0)
    throw new UsageError(`Cannot resume, since ${changes.join('; ')}. Undo that, or start a new run.`);
}
