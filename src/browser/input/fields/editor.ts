// Replaces the content of a code editor or a rich editor, through what all of them support: select all, paste and copy.
import type { ResolvedTarget } from '../../driver-types.js';
import type { FieldInfo } from '../../in-page/input/fields.js';
import type { InputContext } from '../context.js';
import { compareDocument } from './comparison.js';
import { paste, selectAll, settleQuickly, typeKeys, undefinedIfGone } from './keystrokes.js';
import type { Outcome } from './text-field.js';

export async function fillEditor(
  input: InputContext,
  place: ResolvedTarget,
  field: FieldInfo,
  text: string,
): Promise<Outcome> {
  const { keyboard } = input.page;
  const isEditable = field.editor === 'editable';
  const byPaste = (): Promise<void> => paste(input, place, text);
  const byParagraphs = (): Promise<void> => paste(input, place, text, true);
  async function byKeys(): Promise<void> {
    if (text === '') return keyboard.press('Backspace');
    await typeKeys(input, text.replace(/\n$/, ''));
    // Only a closing line break is a key press, which approvals judge. In a chat box, Enter alone would send.
    if (text.endsWith('\n')) await keyboard.press(isEditable ? 'Shift+Enter' : 'Enter');
  }
  // One line goes in by keys, which mentions and terminals need. An editor would indent any further lines.
  const ways =
    text === ''
      ? [byKeys]
      : text.trimEnd().includes('\n')
        ? [byPaste, byParagraphs, byKeys]
        : [byKeys, byPaste];

  let outcome: Outcome = 'same';
  for (const way of ways) {
    // In an empty block of a page made of blocks, Control+A selects the whole page, and Backspace removes the block.
    if (isEditable && (await input.observer.run(place, 'restartField')).empty) {
      if (text === '') break;
    } else await selectEverything(input, place);
    await way();
    await settleQuickly(input);
    const held = await readEditor(input, place, field, text).catch(undefinedIfGone);
    if (held === undefined) return 'gone';
    outcome = compareDocument(text, held);
    // A terminal has taken the keys, and must not get them twice.
    if (outcome === 'different' && held === '' && way === byKeys && !isEditable) return 'unreadable';
    // Some rich editors drop the blank lines of a plain paste, and keep those of paragraphs.
    if (way === byPaste && outcome !== 'same' && text.trim().includes('\n\n') && !held.includes('\n\n'))
      continue;
    // Code must be exact, while a rich editor may turn marks into formatting.
    if (outcome === 'same' || (outcome === 'reformatted' && isEditable)) break;
  }
  return outcome;
}

/** Editors learn of a new selection from an event that comes later than the key. */
async function selectEverything(input: InputContext, place: ResolvedTarget): Promise<void> {
  await selectAll(input);
  await input.observer.run(place, 'painted');
}

async function readEditor(
  input: InputContext,
  place: ResolvedTarget,
  field: FieldInfo,
  wanted: string,
): Promise<string | undefined> {
  if (field.editor === 'editable') {
    // Selecting would close a list of suggestions, so it is left for when lines may be missing from what is drawn.
    const drawn = (await input.observer.run(place, 'readField'))?.text;
    if (!drawn || ['same', 'reformatted'].includes(compareDocument(wanted, drawn))) return drawn;
  }
  await selectEverything(input, place);
  const whole = await input.observer.run(place, 'copyFromEditor');
  // Left selected, the text would be lost at the next key. In a terminal, Control+A went to the start of the line.
  await input.page.keyboard.press(whole ? 'ArrowRight' : 'End');
  return whole;
}
