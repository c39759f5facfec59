import type { Target } from '../actions/action.js';
import { ActionFailure, type ResolvedTarget } from '../browser/driver-types.js';
import type { View } from './route.js';

/** Resolves a target on routes that name things by number. */
export function resolveNumber(
  target: Target,
  { snapshot: { controls } }: Pick<View, 'snapshot'>,
): ResolvedTarget {
  if (target.kind !== 'number') throw new ActionFailure('Name an element by its number, not by coordinates.');
  const control = controls.find(({ id }) => id === target.id);
  if (control) return { control, at: target.at };
  const shown = controls.length > 0 ? `the numbers run from 1 to ${controls.length}` : 'nothing is numbered';
  throw new ActionFailure(`There is no element ${target.id}: ${shown}.`);
}
