import { type ActionDefinition, onPage } from '../action.js';

export const click: ActionDefinition = {
  name: 'click',
  aliases: ['left_click', 'left_single', 'tap', 'click_element', 'click_element_by_index'],
  help: 'click(3): click element 3. click(3, 40%, 60%) clicks inside it, 40% from its left and 60% from its top',
  read(args) {
    const target = args.target();
    return onPage(({ driver, resolve }) => driver.click(resolve(target)));
  },
};

export const doubleClick: ActionDefinition = {
  name: 'double_click',
  aliases: ['dblclick', 'left_double', 'left_double_click'],
  help: 'double_click(3): double-click element 3',
  read(args) {
    const target = args.target();
    return onPage(({ driver, resolve }) => driver.click(resolve(target), 2));
  },
};

export const hover: ActionDefinition = {
  name: 'hover',
  aliases: ['mouse_move', 'mouse_over', 'move_to'],
  help: 'hover(3): hold the mouse over element 3',
  read(args) {
    const target = args.target();
    return onPage(({ driver, resolve }) => driver.hover(resolve(target)));
  },
};

export const drag: ActionDefinition = {
  name: 'drag',
  aliases: ['drag_and_drop', 'left_drag', 'left_click_drag'],
  help: 'drag(3, 7): drag element 3 onto element 7',
  read(args) {
    const from = args.target('start');
    const to = args.target('end');
    return onPage(({ driver, resolve }) => driver.drag(resolve(from), resolve(to)));
  },
};
