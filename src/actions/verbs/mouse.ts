import { z } from 'zod';
import * as dragging from '../../browser/input/dragging.js';
import * as pointer from '../../browser/input/pointer.js';
import { definePageAction, targetField } from '../action.js';
import { isPointing } from '../target-syntax.js';

const MAX_PATH = 50;

const onControl = z.object({ target: targetField('control') });

export const click = definePageAction({
  name: 'click',
  aliases: ['left_click', 'left_single', 'tap', 'click_at', 'click_element', 'click_element_by_index'],
  schema: onControl.extend({ hold: z.string().describe('Shift, Control or Alt').optional() }),
  example: ({ call, one }) => call('click', { selector: one }),
  help: ({ option, the }) => `click ${the('element')}; add ${option('hold', '"Shift"')} to hold a key`,
  read: (args) => ({ target: args.target(), hold: args.heldKeys() }),
  perform: (input, { target, hold }) => pointer.click(input, target, { hold }),
});

export const doubleClick = definePageAction({
  name: 'double_click',
  aliases: ['dblclick', 'left_double', 'left_double_click'],
  schema: onControl,
  example: ({ call, one }) => call('double_click', { selector: one }),
  read: (args) => ({ target: args.target() }),
  perform: (input, { target }) => pointer.click(input, target, { count: 2 }),
});

export const rightClick = definePageAction({
  name: 'right_click',
  aliases: ['right_single', 'context_click', 'right_click_at'],
  schema: onControl,
  example: ({ call, one }) => call('right_click', { selector: one }),
  read: (args) => ({ target: args.target() }),
  perform: (input, { target }) => pointer.click(input, target, { button: 'right' }),
});

export const hover = definePageAction({
  name: 'hover',
  aliases: ['mouse_move', 'mouse_over', 'move_to', 'hover_at'],
  schema: onControl,
  example: ({ call, one }) => call('hover', { selector: one }),
  read: (args) => ({ target: args.target() }),
  perform: (input, { target }) => pointer.hover(input, target),
});

export const drag = definePageAction({
  name: 'drag',
  aliases: ['drag_and_drop', 'left_drag', 'left_click_drag'],
  schema: z.object({ from: targetField('control'), to: targetField('place') }),
  example: ({ call, one, other }) => call('drag', { from: one, to: other }),
  help: (syntax) =>
    isPointing(syntax) ? "as to move a card or a slider's handle" : `drag ${syntax.one} onto ${syntax.other}`,
  read: (args) => args.dragEnds(),
  perform: (input, { from, to }) => dragging.drag(input, from, to),
});

export const dragBy = definePageAction({
  name: 'drag_by',
  aliases: ['drag_by_offset'],
  schema: z.object({ target: targetField('control'), dx: z.number(), dy: z.number() }),
  example: ({ call, one }) => call('drag_by', { selector: one, dx: 'DX', dy: 'DY' }),
  help: () => 'drag by pixels right and down',
  read: (args) => args.targetAndDistance(),
  perform: (input, { target, dx, dy }) => dragging.dragBy(input, target, { x: dx, y: dy }),
});

export const dragPath = definePageAction({
  name: 'drag_path',
  aliases: ['drag_along', 'draw'],
  schema: z.object({ path: z.array(targetField('place')).min(2).max(MAX_PATH) }),
  example: ({ call, json, one, other, kind, yFirst }) => {
    const points = yFirst ? 'Y, X, Y2, X2' : 'X, Y, X2, Y2';
    const stops = kind.endsWith('point') ? points : json ? `"${one}", "${other}"` : `${one}, ${other}`;
    return call('drag_path', { path: json ? `[${stops}, …]` : `${stops}, …` });
  },
  help: () => 'one stroke through them all',
  read: (args) => ({ path: args.path(MAX_PATH) }),
  perform: (input, { path }) => dragging.dragPath(input, path),
});
