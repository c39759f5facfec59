// Turns what was found in a screenshot into a target. In a marked screenshot that is the number of the mark round
// it or beside it, as in `14` or `3, 40%, 60%`. In a plain one it is a point, as in `640, 312`.
import { type Box, centre, encloses, type Point } from '../../base/geometry.js';
import type { ImageAnalysis } from '../vision/analyse.js';
import { isCheckboxSized } from '../vision/controls.js';
import { type Candidate, controlAround, type Targeting } from './image-elements.js';
import { imageReader } from './image-reader.js';
import { gap, isRightOf, isUnder, nearestFirst, onRow, readingOrder, smallestAround } from './layout.js';
import type { Purpose, Reader } from './reader.js';

/** How far a checkbox may stand from its label, in pixels, and how far it usually does at most. */
const CHECKBOX_REACH = 24;
const LABEL_GAP = 14;

/** Whether the words at `label` could be the label of the control at `box`. */
function isLabelledBy(box: Box, label: Box, purpose: Purpose): boolean {
  if (purpose === 'field') return isUnder(box, label) || isRightOf(box, label);
  // A column is no control, so a card is dropped on what lies under its heading.
  if (purpose === 'drop') return isUnder(box, label);
  return onRow(box, label) && gap(box, label) <= CHECKBOX_REACH;
}

function controlLabelledBy(controls: Candidate[], label: Box, purpose: Purpose): Candidate | undefined {
  const container = smallestAround(controls, label);
  const labelled = controls.filter(({ box }) => box !== container?.box && isLabelledBy(box, label, purpose));
  // Between two columns of checkboxes, a label belongs to the one before it.
  const before = labelled.filter(({ box }) => purpose !== 'field' && onRow(box, label) && box.x < label.x);
  return nearestFirst(before.length > 0 ? before : labelled, label)[0];
}

/** A point, as percentages of the mark that it lies in. */
function pointInMark({ marks }: ImageAnalysis, { x, y }: Point): string | undefined {
  const mark = smallestAround(marks, { x, y, width: 0, height: 0 });
  if (!mark) return undefined;
  const percent = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;
  return `${mark.id}, ${percent(x - mark.box.x, mark.box.width)}, ${percent(y - mark.box.y, mark.box.height)}`;
}

const byNumber: Targeting = {
  hasMarks: true,
  controls: ({ marks }, purpose) =>
    marks
      .filter(({ box }) => purpose !== 'field' || !isCheckboxSized(box))
      .map(({ id, box }) => ({ box, target: String(id) })),
  candidates(image, matches, controls, { role }, purpose) {
    const found = matches.flatMap(({ box }) => {
      const control = controlAround(controls, box) ?? controlLabelledBy(controls, box, purpose);
      const target =
        control?.target ?? (purpose !== 'field' && !role ? pointInMark(image, centre(box)) : undefined);
      return target === undefined ? [] : { box, target, control };
    });
    // A column's heading may have a mark too, and the same word as a field's label.
    const bordered = found.filter(
      ({ control }) => purpose === 'field' && control && image.hasBorder(control.box),
    );
    return [...bordered, ...found];
  },
  point: pointInMark,
};

const writePoint = ({ scale }: ImageAnalysis, { x, y }: Point): string =>
  `${Math.round(x * scale)}, ${Math.round(y * scale)}`;
const middleOf = (image: ImageAnalysis, box: Box): Candidate => ({
  box,
  target: writePoint(image, centre(box)),
});

/**
 * The words right after a label, if they come before the outline that it seems to belong to. They are then the content
 * of a field whose faint border JPEG has broken.
 */
function contentAfter(image: ImageAnalysis, label: Box, outline: Box | undefined): Box | undefined {
  if (!outline || !onRow(outline, label)) return undefined;
  return image
    .textBoxes()
    .map(({ box }) => box)
    .find(
      (box) =>
        isRightOf(box, label) &&
        gap(box, label) <= 2 * LABEL_GAP &&
        box.x < outline.x &&
        box.width > 2 * box.height,
    );
}

const byPoint: Targeting = {
  hasMarks: false,
  controls(image, purpose) {
    const outlines = image.outlines();
    const boxes =
      purpose === 'field'
        ? outlines.filter((box) => !isCheckboxSized(box))
        : [...outlines.filter((box) => !image.links().some((link) => encloses(box, link))), ...image.links()];
    return boxes.sort(readingOrder).map((box) => middleOf(image, box));
  },
  candidates(image, matches, controls, { icon, colour, role }, purpose) {
    if (icon ?? colour) return matches.map(({ box }) => middleOf(image, box));
    const takingLabels = purpose === 'field' ? controls : controls.filter(({ box }) => isCheckboxSized(box));
    const onControls: Candidate[] = [];
    const bare: Candidate[] = [];
    for (const { box, part } of matches) {
      const around = controlAround(controls, part ?? box);
      // With no marks to show what is a link, only words right beside a checkbox are taken for its label.
      const close = takingLabels.filter(
        (control) => purpose === 'field' || gap(control.box, box) <= Math.max(LABEL_GAP, box.height),
      );
      const labelled = around ? undefined : controlLabelledBy(close, box, purpose);
      const content = purpose === 'field' && !around ? contentAfter(image, box, labelled?.box) : undefined;
      // An outline may be a whole row or card, where only the words themselves are sure to take a click.
      if (around) onControls.push(middleOf(image, part ?? box));
      else if (content) onControls.push({ box, target: middleOf(image, content).target });
      else if (labelled) onControls.push({ box, target: labelled.target });
      else if (purpose !== 'field' && !role && !part) bare.push(middleOf(image, box));
    }
    // Words with nothing drawn round them may be a link, but are more often a heading.
    return [...onControls, ...bare];
  },
  items: (image, controls) =>
    controls.flatMap((control) => {
      const lines = image.textBoxes().filter(({ box }) => encloses(control.box, box));
      const isList = lines.some(({ box }) => !onRow(box, lines[0]!.box));
      return isList ? lines.map(({ box }) => middleOf(image, box)) : [];
    }),
  point: writePoint,
};

export function markedImageReader(image: Buffer): Reader {
  return imageReader(image, byNumber);
}

export function plainImageReader(image: Buffer): Reader {
  return imageReader(image, byPoint);
}
