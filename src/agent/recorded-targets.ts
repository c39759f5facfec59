// Every action's targets are described in its trace, so that `--replay DIR --match targets` can find them on pages
// whose details have changed. `click(7)` is then a click on "Save" in Bob's row, whatever its number is today.
import type { Target } from '../actions/action.js';
import { isFailure } from '../actions/history.js';
import { area, contains } from '../base/geometry.js';
import { ActionFailure, type ResolvedTarget } from '../browser/driver-types.js';
import type { Control, Snapshot } from '../browser/snapshot-types.js';
import type { RecordedTarget } from '../records/trace.js';
import type { Observation, Route } from '../routes/route.js';
import { findControl, recordControl } from '../runtime/control-identity/recorded-controls.js';
import type { Step } from './step.js';

type ControlTarget = Extract<RecordedTarget, { control: unknown }>;

/** The page as it is when an action runs, and what the route showed of it at the start of the step. */
export interface ShownPage {
  snapshot: Snapshot;
  route: Route;
  observation: Observation;
}

/** The controls that a target is or lies on. */
export function controlsAt(target: ResolvedTarget, { controls }: Snapshot): Control[] {
  if ('control' in target) return [target.control];
  return controls.filter(
    ({ role, box, outOfSight }) => role !== 'pane' && !outOfSight && contains(box, target.point),
  );
}

/** A route of the user's may leave controls out, which shows only in its ids or its text. */
const isMentioned = (control: Control, { route, observation }: ShownPage): boolean =>
  observation.text.includes(route.nameOf?.(control) ?? control.name);

/** Null for words and for the focused field, which mean the same on any page. */
export function recordTarget(target: Target, resolved: ResolvedTarget, page: ShownPage): RecordedTarget {
  if (target.kind === 'words' || target.kind === 'focus') return null;
  const [control] = controlsAt(resolved, page.snapshot).sort((a, b) => area(a.box) - area(b.box));
  if (!control) return 'point' in resolved ? { point: resolved.point } : null;
  const described = { control: recordControl(page.snapshot, control), mentioned: isMentioned(control, page) };
  if ('control' in resolved) return { ...described, at: resolved.at };
  const { x, y, width, height } = control.box;
  const at = { x: (resolved.point.x - x) / width, y: (resolved.point.y - y) / height };
  return { ...described, at, isPoint: true };
}

function shownControl({ control, mentioned }: ControlTarget, page: ShownPage): Control | undefined {
  const found = findControl(page.snapshot, control);
  return found && (!mentioned || isMentioned(found, page)) ? found : undefined;
}

export const isShown = (recorded: NonNullable<RecordedTarget>, page: ShownPage): boolean =>
  'point' in recorded || shownControl(recorded, page) !== undefined;

/** Throws `ActionFailure` if the route no longer shows the control. */
export function findTarget(recorded: NonNullable<RecordedTarget>, page: ShownPage): ResolvedTarget {
  if ('point' in recorded) return recorded;
  const { at, isPoint } = recorded;
  const control = shownControl(recorded, page);
  if (!control) {
    const { role, name, labels, beside, of } = recorded.control;
    const label = labels[0] ?? beside?.texts[0];
    const row = of > 1 && label ? ` by ${JSON.stringify(label)}` : '';
    throw new ActionFailure(
      `The ${role} ${JSON.stringify(name)}${row} is no longer shown, or cannot be told from others like it.`,
    );
  }
  if (!isPoint || !at) return { control, at };
  const { x, y, width, height } = control.box;
  return { point: { x: x + at.x * width, y: y + at.y * height } };
}

/** The recorded actions no longer work, which fails the episode. */
export class ReplayDiverged extends Error {}

/** In a replay that matches targets, throws if a step did not go as it was recorded. */
export function checkAgainstRecording({ reply, actions = [] }: Step, number: number): void {
  const recorded = reply?.recorded;
  if (recorded?.length === 0)
    throw new ReplayDiverged(`The recording ends after step ${number - 1}, and the task was not over.`);
  for (const [index, { result: then }] of recorded?.entries() ?? []) {
    const now = actions[index];
    if (now && isFailure(now.result) && !isFailure(then))
      throw new ReplayDiverged(`At step ${number}, ${now.action} ${now.result}`);
  }
}
