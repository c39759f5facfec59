import { byNumberOrPoint } from '../actions/target-syntax.js';
import { withPoints } from './points/screenshot-points.js';
import { resolveNumber, type RouteDefinition } from './route.js';
import { markedScreenshot } from './marks/screenshot.js';
import { textObservation, text } from './text.js';

export const both: RouteDefinition = {
  ...text,
  name: 'both',
  about: 'Text and the marked screenshot, at every step',
  guide: `${text.guide} You also get a screenshot, in which the same numbers are on magenta badges.`,
  syntax: byNumberOrPoint,
  sends: { textOnly: false, images: true },
  create: () =>
    withPoints({
      observe: async (view) => ({
        text: `A screenshot is attached.\n${textObservation(view)}`,
        image: await markedScreenshot(view),
      }),
      resolve: resolveNumber,
    }),
};
