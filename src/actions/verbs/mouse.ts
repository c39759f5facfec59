import { type ActionDefinition, onPage } from '../action.js';

export const click: ActionDefinition = {
  name: 'click',
  aliases: ['left_click', 'left_single', 'tap', 'click_element', 'click_element_by_index'],
  help: 'click(N): click element N. click(N, 40%, 60%) clicks inside it, 40% from its left and 60% from its top',
  read(args) {
    const target = args.target();
    return onPage(({ driver, resolve }) => driver.click(resolve(target)));
  },
};

export const doubleClick: ActionDefinition = {
  name: 'double_click',
  aliases: ['dblclick', 'left_double', 'left_double_click'],
  help: 'double_click(N): double-click element N',
  read(args) {
    const target = args.target();
    return onPage(({ driver, resolve }) => driver.click(resolve(target), 2));
  },
};

export const hover: ActionDefinition = {
  name: 'hover',
  aliases: ['mouse_move', 'mouse_over', 'move_to'],
  help: 'hover(N): hold the mouse over element N',
  read(args) {
    const target = args.target();
    return onPage(({ driver, resolve }) => driver.hover(resolve(target)));
  },
};

export const drag: ActionDefinition = {
  name: 'drag',
  aliases: ['drag_and_drop', 'left_drag', 'left_click_drag'],
  help: 'drag(N, M): drag element N onto element M',
  read(args) {
    const from = args.target('start');
    const to = args.target('end');
    return onPage(({ driver, resolve }) => driver.drag(resolve(from), resolve(to)));
  },
};
