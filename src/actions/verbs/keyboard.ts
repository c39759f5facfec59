import { z } from 'zod';
import { pressKeys } from '../../browser/input/keys.js';
import { select as selectOption } from '../../browser/input/selecting.js';
import { type as typeText } from '../../browser/input/typing.js';
import { definePageAction, targetField } from '../action.js';

export const type = definePageAction({
  name: 'type',
  aliases: ['fill', 'input', 'input_text', 'type_text', 'type_text_at'],
  schema: z.object({ target: targetField('field'), text: z.string() }),
  example: ({ call, one }) => call('type', { selector: one, text: '"text"' }),
  help: ({ the }) => `replace what is in ${the('field')} with the text; no need to click it first`,
  read: (args) => ({ target: args.field(), text: args.text('input') }),
  perform: (input, { target, text }) => typeText(input, target, text),
});

export const select = definePageAction({
  name: 'select',
  aliases: ['select_option', 'select_dropdown_option', 'choose'],
  schema: z.object({ target: targetField('control'), option: z.string() }),
  example: ({ call, one }) => call('select', { selector: one, option: '"Label"' }),
  help: ({ the }) => `choose the option with that label in ${the('drop-down')}`,
  read: (args) => ({ target: args.target('before-text'), option: args.text('option', 'options', 'label') }),
  perform: (input, { target, option }) => selectOption(input, target, option),
});

export const press = definePageAction({
  name: 'press',
  aliases: ['key', 'hotkey', 'press_key', 'key_press', 'keyboard_press', 'send_keys', 'key_combination'],
  schema: z.object({ key: z.string() }),
  example: ({ call }) => call('press', { key: '"Enter"' }),
  help: () => 'press a key, such as "Enter", "Escape" or "Control+a"',
  read: (args) => ({ key: args.keys() }),
  perform: ({ page }, { key }) => pressKeys(page, key),
});
