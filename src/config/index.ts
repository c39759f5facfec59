// What a config file imports from 'routebench'.
export type { Control, Snapshot } from '../browser/snapshot-types.js';
export type { OwnRoute, OwnView, Shown } from '../routes/custom/define.js';
export type { LastResult, RouteDefinition } from '../routes/route.js';
export { markedScreenshot, plainScreenshot } from '../routes/marks/screenshot.js';
export { pageText } from '../routes/text.js';
export type { Variant } from '../routes/custom/variant.js';
export { type Config, defineConfig, defineRoute } from './define.js';
