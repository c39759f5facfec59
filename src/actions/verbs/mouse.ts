import { z } from 'zod';
import * as pointer from '../../browser/input/pointer.js';
import { definePageAction, targetField } from '../action.js';
import { isPointing } from '../target-syntax.js';

const onControl = z.object({ target: targetField('control') });

export const click = definePageAction({
  name: 'click',
  aliases: ['left_click', 'left_single', 'tap', 'click_at', 'click_element', 'click_element_by_index'],
  schema: onControl,
  example: ({ call, one }) => call('click', { selector: one }),
  help(syntax) {
    const { call, one, the } = syntax;
    const inside = `. ${call('click', { selector: one, at: '40%, 60%' })} clicks inside it, 40% from its left and 60% from its top`;
    return `click ${the('element')}${isPointing(syntax) ? '' : inside}`;
  },
  read: (args) => ({ target: args.target() }),
  perform: (input, { target }) => pointer.click(input, target),
});

export const doubleClick = definePageAction({
  name: 'double_click',
  aliases: ['dblclick', 'left_double', 'left_double_click'],
  schema: onControl,
  example: ({ call, one }) => call('double_click', { selector: one }),
  help: ({ the }) => `double-click ${the('element')}`,
  read: (args) => ({ target: args.target() }),
  perform: (input, { target }) => pointer.click(input, target, 2),
});

export const hover = definePageAction({
  name: 'hover',
  aliases: ['mouse_move', 'mouse_over', 'move_to', 'hover_at'],
  schema: onControl,
  example: ({ call, one }) => call('hover', { selector: one }),
  help: ({ the }) => `hold the mouse over ${the('element')}`,
  read: (args) => ({ target: args.target() }),
  perform: (input, { target }) => pointer.hover(input, target),
});

export const drag = definePageAction({
  name: 'drag',
  aliases: ['drag_and_drop', 'left_drag', 'left_click_drag'],
  schema: z.object({ from: targetField('control'), to: targetField('place') }),
  example: ({ call, one, other }) => call('drag', { from: one, to: other }),
  help: (syntax) =>
    isPointing(syntax)
      ? `drag ${syntax.the('element')} to ${syntax.the('place', 'other')}, as to move a card or a slider's handle`
      : `drag ${syntax.the('element')} onto ${syntax.the('element', 'other')}`,
  read: (args) => ({ from: args.target('start'), to: args.target('end') }),
  perform: (input, { from, to }) => pointer.drag(input, from, to),
});
