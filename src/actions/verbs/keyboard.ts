import { z } from 'zod';
import { keepPromptAnswer } from '../../browser/dialogs.js';
import { pressKeys } from '../../browser/input/keys.js';
import { select as selectOption } from '../../browser/input/selecting.js';
import { type as typeText } from '../../browser/input/typing.js';
import { definePageAction, targetField } from '../action.js';

export const type = definePageAction({
  name: 'type',
  aliases: ['fill', 'input', 'input_text', 'type_text', 'type_text_at'],
  schema: z.object({ target: targetField('field'), text: z.string() }),
  example: ({ call, one }) => call('type', { selector: one, text: '"text"' }),
  help: ({ the }) =>
    `replace what is in ${the('field')}, without clicking it first; a closing \\n presses Enter`,
  read: (args) => ({ target: args.field(), text: args.typedText() }),
  perform: (input, { target, text }) => typeText(input, target, text),
});

export const select = definePageAction({
  name: 'select',
  aliases: ['select_option', 'select_dropdown_option', 'choose'],
  schema: z.object({ target: targetField('control'), option: z.string() }),
  example: ({ call, one }) => call('select', { selector: one, option: '"Label"' }),
  help: ({ the }) => `choose that option in ${the('drop-down')}`,
  read: (args) => ({ target: args.target('before-text'), option: args.text('option', 'options', 'label') }),
  perform: (input, { target, option }) => selectOption(input, target, option),
});

export const press = definePageAction({
  name: 'press',
  aliases: ['key', 'hotkey', 'press_key', 'key_press', 'keyboard_press', 'send_keys', 'key_combination'],
  schema: z.object({ key: z.string(), times: z.number().optional() }),
  example: ({ call }) => call('press', { key: '"Enter"' }),
  help: ({ option }) => `press a key, "Control+a" or "Tab Tab Escape"; add ${option('times', '8')} to repeat`,
  read: (args) => args.keys(),
  perform: (input, { key, times }) => pressKeys(input, key, times),
});

export const answerPrompt = definePageAction({
  name: 'answer_prompt',
  aliases: ['answer_dialog'],
  schema: z.object({ text: z.string() }),
  example: ({ call }) => call('answer_prompt', { text: '"text"' }),
  help: () => "answer the browser's text dialog",
  read: (args) => ({ text: args.text('answer') }),
  // The runtime then repeats the action whose prompt was cancelled, if there was one.
  perform: ({ page }, { text }) => Promise.resolve(keepPromptAnswer(page, text)),
});
