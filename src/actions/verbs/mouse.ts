import { type ActionDefinition, onPage } from '../action.js';
import { isPointing } from '../target-syntax.js';

export const click: ActionDefinition = {
  name: 'click',
  aliases: ['left_click', 'left_single', 'tap', 'click_at', 'click_element', 'click_element_by_index'],
  help(naming) {
    const { call, one, the } = naming;
    const inside = `. ${call('click', { selector: one, at: '40%, 60%' })} clicks inside it, 40% from its left and 60% from its top`;
    return `${call('click', { selector: one })}: click ${the('element')}${isPointing(naming) ? '' : inside}`;
  },
  read(args) {
    const target = args.target();
    return onPage(async ({ driver, resolve }) => driver.click(await resolve(target, 'control')));
  },
};

export const doubleClick: ActionDefinition = {
  name: 'double_click',
  aliases: ['dblclick', 'left_double', 'left_double_click'],
  help: ({ call, one, the }) => `${call('double_click', { selector: one })}: double-click ${the('element')}`,
  read(args) {
    const target = args.target();
    return onPage(async ({ driver, resolve }) => driver.click(await resolve(target, 'control'), 2));
  },
};

export const hover: ActionDefinition = {
  name: 'hover',
  aliases: ['mouse_move', 'mouse_over', 'move_to', 'hover_at'],
  help: ({ call, one, the }) => `${call('hover', { selector: one })}: hold the mouse over ${the('element')}`,
  read(args) {
    const target = args.target();
    return onPage(async ({ driver, resolve }) => driver.hover(await resolve(target, 'control')));
  },
};

export const drag: ActionDefinition = {
  name: 'drag',
  aliases: ['drag_and_drop', 'left_drag', 'left_click_drag'],
  help(naming) {
    const { call, one, other, the } = naming;
    const does = isPointing(naming)
      ? `drag ${the('element')} to ${the('place', 'other')}, as to move a card or a slider's handle`
      : `drag ${the('element')} onto ${the('element', 'other')}`;
    return `${call('drag', { from: one, to: other })}: ${does}`;
  },
  read(args) {
    const from = args.target('start');
    const to = args.target('end');
    return onPage(async ({ driver, resolve }) =>
      driver.drag(await resolve(from, 'control'), await resolve(to, 'place')),
    );
  },
};
