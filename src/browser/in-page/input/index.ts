// What actions call inside the page. Each export takes the target element first.
export {
  chooseOption,
  copyFromEditor,
  findField,
  focusField,
  followFocus,
  nativeOptions,
  offerPaste,
  readField,
  restartField,
  setValue,
} from './fields.js';
export { findDropDown, readDropDown, readOption } from './drop-downs.js';
export { focusSection, readSections } from './sections.js';
export { findSlider, focusHandle, readHandle, setHandle } from './sliders.js';
export { beforePress, painted, shiftSincePress } from './aim.js';
export {
  afterDrag,
  beforeDrag,
  dragsNatively,
  dropListCorner,
  offsetToGrip,
  watchDropList,
} from './grips.js';
export { position, restoreScroll, saveScroll, scrollLockedPage, scrollMain, scrollPane } from './scroll.js';
