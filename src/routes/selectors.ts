import { bySelector } from '../actions/naming.js';
import type { RouteDefinition } from './route.js';
import { text } from './text.js';

export const selectors: RouteDefinition = { ...text, name: 'selectors', naming: bySelector };
