// What actions call inside the page. Each export takes the target element first.
export { chooseOption, findField, focusField, nativeOptions, readBack, setValue } from './fields.js';
export { painted } from './aim.js';
export { dragsNatively, position, restoreScroll, saveScroll, scrollMain, scrollPane } from './scroll.js';
