import { type Box, centre, encloses, type Point } from '../../base/geometry.js';
import {
  controlLabelled,
  controlRound,
  type Drawn,
  imageReader,
  type Kind,
  type Naming,
  type Seen,
} from './image-reader.js';
import { onRow, readingOrder } from './layout.js';
import { isTick } from '../vision/roles.js';
import type { Sight } from '../vision/sight.js';
import type { Reader } from './reader.js';
import type { Thing } from '../solution.js';

const place = ({ scale }: Sight, { x, y }: Point): string =>
  `${Math.round(x * scale)}, ${Math.round(y * scale)}`;
const middleOf = (sight: Sight, box: Box): Seen => ({ box, target: place(sight, centre(box)) });

function controlsIn(sight: Sight, kind: Kind): Seen[] {
  const outlines = sight.outlines();
  const boxes =
    kind === 'field'
      ? outlines.filter((box) => !isTick(box))
      : [...outlines.filter((box) => !sight.links().some((link) => encloses(box, link))), ...sight.links()];
  return boxes.sort(readingOrder).map((box) => middleOf(sight, box));
}

function name(
  sight: Sight,
  found: Drawn[],
  controls: Seen[],
  { icon, colour, role }: Thing,
  kind: Kind,
): Seen[] {
  if (icon ?? colour) return found.map(({ box }) => middleOf(sight, box));
  const labelable = kind === 'field' ? controls : controls.filter(({ box }) => isTick(box));
  const onControls: Seen[] = [];
  const loose: Seen[] = [];
  for (const { box, part } of found) {
    const round = controlRound(controls, part ?? box);
    const labelled = round ? undefined : controlLabelled(labelable, box, kind);
    // An outline may be a whole row or card, where only the words themselves are sure to take a click.
    if (round) onControls.push(middleOf(sight, part ?? box));
    else if (labelled) onControls.push({ box, target: labelled.target });
    else if (kind !== 'field' && !role && !part) loose.push(middleOf(sight, box));
  }
  // Words with nothing drawn round them may be a link, but are more often a heading.
  return [...onControls, ...loose];
}

function items(sight: Sight, controls: Seen[]): Seen[] {
  return controls.flatMap((control) => {
    const lines = sight.unread().filter(({ box }) => encloses(control.box, box));
    const isList = lines.some(({ box }) => !onRow(box, lines[0]!.box));
    return isList ? lines.map(({ box }) => middleOf(sight, box)) : [];
  });
}

const byPlace: Naming = { hasMarks: false, controls: controlsIn, name, items, point: place };

/** Reads a screenshot that has no marks, and names what it finds as "x, y", in the image's pixels. */
export function pointReader(image: Buffer): Reader {
  return imageReader(image, byPlace);
}
