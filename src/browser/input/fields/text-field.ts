// Fills an input or a text area. Keys suit most; a mask that they confuse gets a paste, and then slow keys.
import type { ResolvedTarget } from '../../driver-types.js';
import type { FieldContent, FieldInfo } from '../../in-page/input/fields.js';
import type { InputContext } from '../context.js';
import { compareField, type Match } from './comparison.js';
import {
  MAX_KEYSTROKES,
  paste,
  selectAll,
  settleQuickly,
  typeKeys,
  typeSlowly,
  undefinedIfGone,
} from './keystrokes.js';

/**
 * `unreadable`: the field is invisible and empty, as in a terminal. `tags`: the text became chips beside it. `gone`:
 * the page removed the field before the text had been seen in it.
 */
export type Outcome = Match | 'unreadable' | 'tags' | 'gone';

export async function fillTextField(
  input: InputContext,
  place: ResolvedTarget,
  field: FieldInfo,
  given: string,
): Promise<Outcome> {
  const { observer, page } = input;
  const read = (): Promise<FieldContent | undefined> =>
    observer.run(place, 'readField').catch(undefinedIfGone);
  // A box for one character has no room for the space or dash that a code is printed with.
  const text = field.maxLength === 1 && given.length > 1 ? given.replace(/[\s-]/g, '') : given;
  const before = await read();
  let held: FieldContent | undefined;
  const check = async (fixed?: string): Promise<Outcome> => {
    await settleQuickly(input);
    held = await read();
    return held && before ? judge(text, held, before, fixed) : 'gone';
  };

  const isShort = text.length <= MAX_KEYSTROKES;
  const maySpill = isShort && (field.isBox || text.length > (field.maxLength ?? Infinity));
  if (text === '') {
    if (!field.empty) await page.keyboard.press('Backspace');
    // An emptied mask may hold its own pattern, such as "hh:mm".
    return check(before?.placeholder);
  }
  await (maySpill ? typeSlowly(input, place, text) : typeKeys(input, text));
  const wasKept = (await read())?.text === text;
  let outcome = await check();
  if (outcome === 'gone' && wasKept) return 'same';
  const isWrong = (): boolean => outcome === 'different' || outcome === 'cut';
  // A page that empties the field may have acted on the text, which must then not be given twice.
  if (held?.text === '') return wasKept && isWrong() ? 'unreadable' : outcome;
  if (!isWrong() || maySpill) return outcome;

  await observer.run(place, 'restartField');
  await selectAll(input);
  await paste(input, place, text);
  outcome = await check();
  if (!isWrong() || !isShort || held?.text === '') return outcome;

  await selectAll(input);
  await page.keyboard.press('Backspace');
  await settleQuickly(input);
  const fixed = (await read())?.text;
  await typeSlowly(input, place, text);
  return check(fixed);
}

function judge(typed: string, held: FieldContent, before: FieldContent, fixed?: string): Outcome {
  const match = compareField(typed, held.text, fixed);
  if (match === 'same' || match === 'reformatted') return match;
  if (typed !== '' && held.beforeSelection.toLowerCase() === typed.toLowerCase()) return 'reformatted';
  if (held.invisible && held.text === '') return 'unreadable';
  const pieces = (separators: RegExp): string[] => typed.split(separators).map((it) => it.trim());
  const becameTags = (tags: string[]): boolean =>
    tags.length > 1 &&
    tags.some((tag) => held.nearby.includes(tag) && !before.nearby.includes(tag)) &&
    tags.every((tag) => tag === '' || tag === held.text.trim() || held.nearby.includes(tag));
  return [/[,;|]/, /[,;|\s]/].map(pieces).some(becameTags) ? 'tags' : match;
}
