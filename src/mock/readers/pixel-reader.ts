import { centre, type Point } from '../../base/geometry.js';
import { controlLabelled, controlRound, imageReader, type Naming } from './image-reader.js';
import { holder } from './layout.js';
import type { Sight } from '../vision/sight.js';
import type { Reader } from './reader.js';

/** A point, as shares of the mark round it. */
function inMark({ marks }: Sight, { x, y }: Point): string | undefined {
  const round = holder(marks, { x, y, width: 0, height: 0 });
  if (!round) return undefined;
  const share = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;
  return `${round.id}, ${share(x - round.box.x, round.box.width)}, ${share(y - round.box.y, round.box.height)}`;
}

const byNumber: Naming = {
  hasMarks: true,
  controls: ({ marks }) => marks.map(({ id, box }) => ({ box, target: String(id) })),
  name: (sight, found, controls, { role }, kind) =>
    found.flatMap(({ box }) => {
      const control = controlRound(controls, box) ?? controlLabelled(controls, box, kind);
      const target = control?.target ?? (kind !== 'field' && !role ? inMark(sight, centre(box)) : undefined);
      return target === undefined ? [] : { box, target };
    }),
  point: inMark,
};

/** Reads a marked screenshot, and names what it finds by the numbers on the marks. */
export function pixelReader(image: Buffer): Reader {
  return imageReader(image, byNumber);
}
