import type { Control } from '../../src/browser/snapshot-types.js';
import { area, type Box, intersect } from '../../src/base/geometry.js';
import type { Reference } from './reference.js';

/** Things that have a number but are not controls, and have no counterpart in the accessibility tree. */
const NOT_CONTROLS = new Set(['image', 'canvas', 'pane']);

export interface Score {
  expected: Reference[];
  missed: Reference[];
  listed: Control[];
  duplicates: Control[];
  /** Listed, and with no counterpart among the tree's controls. */
  unconfirmed: Control[];
}

function shared(a: Box, b: Box): number {
  const both = intersect(a, b);
  return both ? area(both) : 0;
}

function likeness(a: Box, b: Box): number {
  return shared(a, b) / (area(a) + area(b) - shared(a, b) || 1);
}

/** Pairs controls with references one to one, closest boxes first; a pair must share half of the smaller box. */
export function score(controls: Control[], references: Reference[]): Score {
  const listed = controls.filter(({ role }) => !NOT_CONTROLS.has(role));
  const pairs = listed.flatMap((control) =>
    references.flatMap((reference) =>
      reference.boxes
        .filter((box) => shared(box, control.box) > Math.min(area(box), area(control.box)) / 2)
        .map((box) => ({ control, reference, fit: likeness(box, control.box) })),
    ),
  );
  const paired = new Set<Control | Reference>();
  for (const { control, reference } of pairs.sort((a, b) => b.fit - a.fit)) {
    if (!paired.has(control) && !paired.has(reference)) paired.add(control).add(reference);
  }
  const expected = references.filter(({ usable }) => usable);
  const unpaired = listed.filter((control) => !paired.has(control));
  const duplicates = unpaired.filter((control) =>
    listed.some((other) => other !== control && likeness(other.box, control.box) > 0.6),
  );
  return {
    expected,
    missed: expected.filter((reference) => !paired.has(reference)),
    listed,
    duplicates,
    unconfirmed: unpaired.filter((control) => !duplicates.includes(control)),
  };
}
