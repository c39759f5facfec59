import { standardActions } from '../actions/index.js';
import { byPoint } from '../actions/target-syntax.js';
import { pointingRoute } from './points/pointing-route.js';
import type { RouteDefinition } from './route.js';

export const pixels: RouteDefinition = {
  name: 'pixels',
  about: 'A plain screenshot; targets are coordinates',
  guide: 'You see the page as a screenshot, and act on it by coordinates.',
  syntax: byPoint,
  actions: standardActions,
  sends: { textOnly: false, images: true },
  sendsNoPageText: true,
  // What a wider scope adds is not in the picture, so reading it would only add to the route's time.
  options: { scope: 'viewport' },
  create: () => pointingRoute(),
};
