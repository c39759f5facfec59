import type { Box, Point } from '../geometry.js';
import type { Placement } from './frame-types.js';

export function pointInParent({ x, y }: Point, frame: Placement): Point {
  return { x: frame.x + x * frame.scaleX, y: frame.y + y * frame.scaleY };
}

export function pointInFrame({ x, y }: Point, frame: Placement): Point {
  return { x: (x - frame.x) / frame.scaleX, y: (y - frame.y) / frame.scaleY };
}

export function boxInParent(box: Box, frame: Placement): Box {
  return { ...pointInParent(box, frame), width: box.width * frame.scaleX, height: box.height * frame.scaleY };
}

export function boxInFrame(box: Box, frame: Placement): Box {
  return { ...pointInFrame(box, frame), width: box.width / frame.scaleX, height: box.height / frame.scaleY };
}
