// What actions call inside the page. Each export takes the target element first.
export { chooseOption, findField, focusField, nativeOptions, readBack, setValue } from './hands-fields.js';
export { dragsNatively, position, scrollMain, scrollPane } from './hands-scroll.js';
export { purposeOf } from './hands-purpose.js';
