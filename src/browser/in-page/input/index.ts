// What actions call inside the page. Each export takes the target element first.
export { chooseOption, findField, focusField, nativeOptions, readBack, setValue } from './fields.js';
export { dragsNatively, position, scrollMain, scrollPane } from './scroll.js';
