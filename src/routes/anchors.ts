import { byId } from '../actions/naming.js';
import type { RouteDefinition } from './route.js';
import { text } from './text.js';

export const anchors: RouteDefinition = { ...text, name: 'anchors', naming: byId };
