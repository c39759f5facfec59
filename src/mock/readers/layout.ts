// Where boxes in an image are relative to each other: on one row, in one column, under a label.
import { area, type Box, centre, contains } from '../../base/geometry.js';

/** How far, in pixels, something may be under its label, and under its card's heading. */
const REACH = 48;
const CARD_REACH = 160;

export function onRow(a: Box, b: Box): boolean {
  return Math.abs(centre(a).y - centre(b).y) <= Math.max(a.height, b.height) / 2;
}

export function inColumn(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width;
}

/** The empty distance between two boxes. */
export function gap(a: Box, b: Box): number {
  const across = Math.max(0, a.x - b.x - b.width, b.x - a.x - a.width);
  const down = Math.max(0, a.y - b.y - b.height, b.y - a.y - a.height);
  return Math.hypot(across, down);
}

/** Row by row, and along each row. */
export function readingOrder(a: Box, b: Box): number {
  return onRow(a, b) && !inColumn(a, b) ? a.x - b.x : a.y - b.y;
}

export function nearestFirst<T extends { box: Box }>(items: T[], to: Box): T[] {
  return items.toSorted((a, b) => gap(a.box, to) - gap(b.box, to));
}

export function isRightOf(box: Box, label: Box): boolean {
  return onRow(box, label) && box.x > centre(label).x;
}

export function isUnder(box: Box, label: Box, reach = REACH): boolean {
  return inColumn(box, label) && box.y > centre(label).y && gap(box, label) <= reach;
}

/** Whether a box is near enough under some words to be in the card that they head. */
export function isInCard(box: Box, heading: Box): boolean {
  return box.y > heading.y && gap(box, heading) <= CARD_REACH;
}

/** The smallest of the items that hold the middle of `box`. */
export function smallestAround<T extends { box: Box }>(items: T[], box: Box): T | undefined {
  return items.filter((item) => contains(item.box, centre(box))).sort((a, b) => area(a.box) - area(b.box))[0];
}
