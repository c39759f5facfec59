// What a config file imports from 'routebench'.
export type { OwnRoute, OwnView, Shown } from '../routes/custom/define.js';
export type { LastResult, RouteDefinition } from '../routes/route.js';
export { markedScreenshot, plainScreenshot } from '../routes/marks/screenshot.js';
export {
  pageText,
  type PublicControl as Control,
  type PublicSnapshot as Snapshot,
} from '../routes/custom/public-snapshot.js';
export type { Variant } from '../routes/custom/variant.js';
export { type Config, defineConfig, defineRoute } from './define.js';
