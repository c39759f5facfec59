import type { ActionDefinition } from './action.js';
import { fail, finish } from './verbs/endings.js';
import { press, select, type } from './verbs/input.js';
import { click, doubleClick, drag, hover } from './verbs/mouse.js';
import { back, goto, scroll, wait } from './verbs/moving.js';

export { look } from './verbs/look.js';

/** What every route offers, in the order of the instructions. */
export const standardActions: ActionDefinition[] = [
  click,
  type,
  select,
  press,
  scroll,
  hover,
  doubleClick,
  drag,
  back,
  goto,
  wait,
  finish,
  fail,
];
