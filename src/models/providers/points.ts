import type { Point, Size } from '../../base/geometry.js';

/** `thousandths-yx` gives y first. */
export const CONVENTIONS = ['pixels', 'thousandths', 'thousandths-yx'] as const;
export type Convention = (typeof CONVENTIONS)[number];

/** A model's own convention. `resized` is pixels of the image as the model sees it, after its server has scaled it. */
export type Coordinates = Convention | 'resized';

/** Reads a stored convention. */
export function asCoordinates(stored?: string): Coordinates | undefined {
  return ([...CONVENTIONS, 'resized'] as const).find((known) => known === stored);
}

/** How a model writes the points of one image: the numbers at its far corner, and their order. */
export interface PointSpace extends Size {
  yFirst: boolean;
}

export function spaceOf(convention: Convention, { width, height }: Size): PointSpace {
  if (convention === 'pixels') return { width, height, yFirst: false };
  return { width: 1000, height: 1000, yFirst: convention === 'thousandths-yx' };
}

const ordered = ({ x, y }: Point, { yFirst }: PointSpace): Point => (yFirst ? { x: y, y: x } : { x, y });

/** The place that a written point means, in a picture of any size. */
export function fromSpace(written: Point, space: PointSpace, size: Size): Point {
  const { x, y } = ordered(written, space);
  return { x: (x * size.width) / space.width, y: (y * size.height) / space.height };
}

/** A place as the model would write it. */
export function toSpace({ x, y }: Point, space: PointSpace, size: Size): Point {
  const [across, down] = [(x * space.width) / size.width, (y * space.height) / size.height];
  return ordered({ x: Math.round(across), y: Math.round(down) }, space);
}
