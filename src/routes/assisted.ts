import { byDescribedPoint } from '../actions/target-syntax.js';
import { correct } from './points/correction.js';
import { pixels } from './pixels.js';
import { pointingRoute } from './points/pointing-route.js';
import type { RouteDefinition } from './route.js';

export const assisted: RouteDefinition = {
  ...pixels,
  name: 'assisted',
  about: "A plain screenshot; a point and a description, corrected from the page's structure",
  guide:
    `${pixels.guide} With each point, say what is there: if the point is a little off, that is used to find the thing. ` +
    'Copy its words in the language of the page, or name its icon. ' +
    'If there are several alike, add "for" and words from its row or card.',
  syntax: byDescribedPoint,
  create: () => pointingRoute(correct),
};
