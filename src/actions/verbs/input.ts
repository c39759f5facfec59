import { type ActionDefinition, onPage } from '../action.js';

export const type: ActionDefinition = {
  name: 'type',
  aliases: ['fill', 'input', 'input_text', 'type_text'],
  help: 'type(N, "text"): replace what is in field N with the text; no need to click it first',
  read(args) {
    const target = args.target('before-text');
    const text = args.text('input');
    return onPage(({ driver, resolve }) => driver.type(resolve(target), text));
  },
};

export const select: ActionDefinition = {
  name: 'select',
  aliases: ['select_option', 'select_dropdown_option', 'choose'],
  help: 'select(N, "Label"): choose the option with that label in drop-down N',
  read(args) {
    const target = args.target('before-text');
    const label = args.text('option', 'options', 'label');
    return onPage(({ driver, resolve }) => driver.select(resolve(target), label));
  },
};

export const press: ActionDefinition = {
  name: 'press',
  aliases: ['key', 'hotkey', 'press_key', 'key_press', 'keyboard_press', 'send_keys'],
  help: 'press("Enter"): press a key, such as "Enter", "Escape" or "Control+a"',
  read(args) {
    const keys = args.keys();
    return onPage(({ driver }) => driver.press(keys));
  },
};
