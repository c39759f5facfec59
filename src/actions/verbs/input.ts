import { type ActionDefinition, onPage } from '../action.js';

export const type: ActionDefinition = {
  name: 'type',
  aliases: ['fill', 'input', 'input_text', 'type_text', 'type_text_at'],
  help: ({ call, one, the }) =>
    `${call('type', { selector: one, text: '"text"' })}: replace what is in ${the('field')} with the text; no need to click it first`,
  read(args) {
    const target = args.field();
    const text = args.text('input');
    return onPage(async ({ driver, resolve }) => driver.type(await resolve(target, 'field'), text));
  },
};

export const select: ActionDefinition = {
  name: 'select',
  aliases: ['select_option', 'select_dropdown_option', 'choose'],
  help: ({ call, one, the }) =>
    `${call('select', { selector: one, option: '"Label"' })}: choose the option with that label in ${the('drop-down')}`,
  read(args) {
    const target = args.target('before-text');
    const label = args.text('option', 'options', 'label');
    return onPage(async ({ driver, resolve }) => driver.select(await resolve(target, 'control'), label));
  },
};

export const press: ActionDefinition = {
  name: 'press',
  aliases: ['key', 'hotkey', 'press_key', 'key_press', 'keyboard_press', 'send_keys', 'key_combination'],
  help: ({ call }) =>
    `${call('press', { key: '"Enter"' })}: press a key, such as "Enter", "Escape" or "Control+a"`,
  read(args) {
    const keys = args.keys();
    return onPage(({ driver }) => driver.press(keys));
  },
};
