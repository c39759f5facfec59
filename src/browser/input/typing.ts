// `type` replaces the content of a field, and reads it back. Each kind of field has its file in fields/.
// No message repeats the text, which may be a password, or what the field holds, which some routes may not read.
import { ActionFailure, type ResolvedTarget } from '../driver-types.js';
import type { FieldInfo } from '../in-page/input/fields.js';
import type { InputContext } from './context.js';
import { fillEditor } from './fields/editor.js';
import { settleQuickly, undefinedIfGone } from './fields/keystrokes.js';
import { fillSections } from './fields/sections.js';
import { setSlider } from './fields/slider.js';
import { fillTextField, type Outcome } from './fields/text-field.js';
import { fieldValue } from './fields/values.js';
import { click } from './pointer.js';
import { select } from './selecting.js';

const NOTICES: Partial<Record<Outcome, string>> = {
  reformatted: 'The field changed the form of the text; check what it shows.',
  tags: 'The field turned the text into tags; check what it shows.',
  unreadable: 'The page took the keys, but its field is empty; check what it shows.',
  gone: 'The field went away before its text could be read back; check what the page shows.',
};

const FAILURES: Partial<Record<Outcome, string>> = {
  cut: 'The field kept only the start of that text; it is too long.',
  different: 'The field did not keep that text; check what it shows.',
};

export async function type(input: InputContext, target: ResolvedTarget, text: string): Promise<void> {
  const { observer, uploads } = input;
  const { kind, inputType } = await observer.run(target, 'findField');
  if (kind === 'disabled') throw new ActionFailure('That field is disabled.');
  if (kind === 'select') return select(input, target, text);
  if (kind === 'file' || (kind !== 'text' && uploads.pathOf(text)))
    return uploads.choose(input, target, text);
  if (kind === 'button') throw new ActionFailure('That is not a text field; click it instead.');
  if (kind === 'other' || inputType === 'range') {
    const slider = await observer.run(target, 'findSlider');
    // The slider is known by its place from here on, since moving it may replace its elements.
    if (slider.count > 0) return setSlider(input, { point: await observer.pointFor(target) }, slider, text);
  }
  if (kind === 'picker') return setPicker(input, target, fieldValue(inputType, text));

  // A click may replace the field or move the focus, so from here on the target is the point that was clicked.
  const place = { point: await click(input, target) };
  if (kind !== 'text') await input.settle();
  const field = await observer.run(place, 'focusField');
  if (field.kind === 'unfocusable')
    throw new ActionFailure(
      'Nothing was typed: the page put the focus in another field. Complete or confirm that one first.',
    );
  if (field.kind === 'readonly')
    throw new ActionFailure('That field is read-only; if it opened a picker, choose the value there.');
  if (field.kind !== 'text') throw new ActionFailure('That is not a text field.');

  const lines = text.replace(/\r\n?/g, '\n');
  const oneLine = lines.replace(/\n+$/, '').replace(/\n/g, ' ');
  const sections = await observer.run(place, 'readSections');
  // Small number fields that merely stand side by side look like sections too.
  const isOwnNumber = sections.some((it) => it.isTarget && it.isInput) && !Number.isNaN(Number(oneLine));
  const isSegmented = sections.length > 0 && !isOwnNumber;
  if (isSegmented) await fillSections(input, place, sections, oneLine);
  else await fill(input, place, field, field.multiline ? lines : fieldValue(field.inputType, oneLine));
  if ((isSegmented || !field.multiline) && lines.endsWith('\n')) await input.page.keyboard.press('Enter');
}

async function setPicker(input: InputContext, target: ResolvedTarget, value: string): Promise<void> {
  // This scrolls to the field, and refuses one that a person could not reach.
  await input.observer.pointFor(target);
  await input.observer.run(target, 'setValue', value);
  await settleQuickly(input);
  const held = await input.observer.run(target, 'readField').catch(undefinedIfGone);
  if (held && held.text !== value)
    throw new ActionFailure('The field did not take that value; it may be out of range.');
}

async function fill(
  input: InputContext,
  place: ResolvedTarget,
  field: FieldInfo,
  text: string,
): Promise<void> {
  const outcome = await (field.editor ? fillEditor : fillTextField)(input, place, field, text);
  if (FAILURES[outcome]) throw new ActionFailure(FAILURES[outcome]);
  if (NOTICES[outcome]) input.notices.add(NOTICES[outcome]);
}
