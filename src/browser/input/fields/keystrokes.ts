// The ways of putting text into the field that has the focus.
import { ActionFailure, type ResolvedTarget } from '../../driver-types.js';
import type { InputContext } from '../context.js';

/** Of a longer text only the end goes in key by key; the rest is inserted at once. */
export const MAX_KEYSTROKES = 64;

export const settleQuickly = (input: InputContext): Promise<void> => input.settle({ skipAnimations: true });

export const selectAll = ({ page }: InputContext): Promise<void> => page.keyboard.press('ControlOrMeta+a');

/** Types a text. A line break is inserted and not pressed, since Enter may send a half-written message. */
export async function typeKeys(input: InputContext, text: string): Promise<void> {
  const { keyboard } = input.page;
  const characters = [...text];
  const inserted = characters.slice(0, -MAX_KEYSTROKES).join('');
  if (inserted) await keyboard.insertText(inserted);
  for (const key of characters.slice(-MAX_KEYSTROKES)) {
    if (key < ' ') await keyboard.insertText(key);
    else if (key <= '~') await keyboard.press(key);
    else {
      // Playwright knows only a US keyboard, and sends no key events for any other character.
      await input.observer.session.send('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key });
      await input.observer.session.send('Input.dispatchKeyEvent', { type: 'keyUp', key });
    }
  }
}

/** Lets the page answer each key before the next, since it may move the caret or the focus a moment later. */
export async function typeSlowly(input: InputContext, place: ResolvedTarget, text: string): Promise<void> {
  for (const [index, key] of [...text].entries()) {
    if (input.timeLeft() === 0) throw new ActionFailure('The page was too slow to take all of that text.');
    if (index > 0) {
      await settleQuickly(input);
      await input.observer.run(place, 'followFocus');
    }
    await typeKeys(input, key);
  }
}

/** Pastes without the system's clipboard. Editors neither indent nor close brackets in what is pasted. */
export async function paste(
  input: InputContext,
  place: ResolvedTarget,
  text: string,
  asParagraphs = false,
): Promise<void> {
  if (!(await input.observer.run(place, 'offerPaste', text, asParagraphs)))
    await input.page.keyboard.insertText(text);
}

/** A page may move on as soon as it has its text, as after the last digit of a code. */
export function undefinedIfGone(error: unknown): undefined {
  if (error instanceof ActionFailure) return undefined;
  throw error;
}
