// What actions call inside the page. Each export takes the target element first.
export { chooseOption, findField, focusField, nativeOptions, readBack, setValue } from './fields.js';
export { dragsNatively, position, scrollMain, scrollPane } from './scroll.js';
// Only its type: intent.entry.ts adds the function.
export type { purposeOf } from './element-intent.js';
