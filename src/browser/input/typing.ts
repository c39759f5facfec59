import type { Keyboard } from 'playwright';
import { ActionFailure, type ResolvedTarget } from '../driver-types.js';
import { fieldValue } from './field-values.js';
import type { InputContext } from './context.js';
import type { FieldInfo, Readback } from '../in-page/input/fields.js';
import { click } from './pointer.js';
import { select } from './selecting.js';

/** Of a longer text only the end goes in key by key; the rest is inserted at once, like a paste. */
const MAX_KEYSTROKES = 64;

/** Replaces the content of a field, and reads it back. No message repeats the text, which may be a password. */
export async function type(input: InputContext, target: ResolvedTarget, text: string): Promise<void> {
  const { uploads } = input;
  const { kind, inputType } = await input.observer.run(target, 'findField');
  if (kind === 'disabled') throw new ActionFailure('That field is disabled.');
  if (kind === 'select') return select(input, target, text);
  if (kind === 'file' || (kind !== 'text' && uploads.pathOf(text)))
    return uploads.choose(input, target, text);
  if (kind === 'button') throw new ActionFailure('That is not a text field; click it instead.');
  if (kind === 'picker') return setValue(input, target, fieldValue(inputType, text));

  // A click may replace the field or move the focus, so from here on the target is the point that was clicked.
  const place = { point: await click(input, target) };
  if (kind !== 'text') await input.settle();
  const field = await input.observer.run(place, 'focusField');
  if (field.kind === 'readonly')
    throw new ActionFailure('That field is read-only; if it opened a picker, choose the value there.');
  if (field.kind !== 'text') throw new ActionFailure('That is not a text field.');
  await fill(input, place, field, text);
}

async function setValue({ observer }: InputContext, target: ResolvedTarget, value: string): Promise<void> {
  await observer.pointFor(target);
  const held = await observer.run(target, 'setValue', value);
  if (held !== value) throw new ActionFailure('The field did not take that value; it may be out of range.');
}

async function fill(
  input: InputContext,
  place: ResolvedTarget,
  field: FieldInfo,
  given: string,
): Promise<void> {
  const { observer, page } = input;
  const lines = given.replace(/\r\n?/g, '\n');
  const text = field.multiline
    ? lines
    : fieldValue(field.inputType, lines.replace(/\n+$/, '').replace(/\n/g, ' '));
  if (text !== '') await enter(page.keyboard, text);
  else if (!field.empty) await page.keyboard.press('Backspace');

  const readBack = (): Promise<Readback> => observer.run(place, 'readBack', text).catch(acceptIfGone);
  let held = await readBack();
  if (held !== 'same') {
    await input.settle();
    held = await readBack();
  }
  if (held === 'reformatted')
    input.notices.add('The field changed the form of the text; check what it shows.');
  if (held === 'cut') throw new ActionFailure('The field kept only the start of that text; it is too long.');
  if (held === 'different') throw new ActionFailure('The field did not keep that text; check what it shows.');
  if (!field.multiline && lines.endsWith('\n')) await page.keyboard.press('Enter');
}

/** A page may move on as soon as it has its text, as after the last digit of a code. */
function acceptIfGone(error: unknown): Readback {
  if (error instanceof ActionFailure) return 'same';
  throw error;
}

async function enter(keyboard: Keyboard, text: string): Promise<void> {
  const characters = [...text];
  const pasted = characters.slice(0, -MAX_KEYSTROKES).join('');
  if (pasted) await keyboard.insertText(pasted);
  for (const character of characters.slice(-MAX_KEYSTROKES)) {
    // The Enter key would send a chat message half written.
    await (character === '\n' ? keyboard.insertText(character) : keyboard.type(character));
  }
}
