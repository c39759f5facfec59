// All the contexts of a browser share one clipboard, so an episode could paste what another has copied.
import type { BrowserContext, Page } from 'playwright';
import { ifInTime } from './patience.js';

const COPY = /^ControlOrMeta\+(c|x|Insert)$/;
const PASTE = /^(ControlOrMeta\+v|ControlOrMeta\+Shift\+V|Shift\+Insert)$/;
/** A hung page must not keep the clipboard from the others. */
const LONGEST_TURN_MS = 5000;

const copied = new WeakMap<BrowserContext, string>();
let lastCopier: WeakRef<BrowserContext> | undefined;
let turn: Promise<unknown> = Promise.resolve();

async function selectedText(page: Page): Promise<string> {
  const selection = (): string =>
    document.activeElement instanceof HTMLIFrameElement || !document.hasFocus() ? '' : String(getSelection());
  const texts = await Promise.all(page.frames().map((frame) => frame.evaluate(selection).catch(() => '')));
  return texts.find(Boolean) ?? '';
}

async function copy(page: Page, chord: string): Promise<void> {
  const [context, text] = [page.context(), await selectedText(page)];
  await page.keyboard.press(chord);
  if (text || !copied.has(context)) copied.set(context, text);
  if (text) lastCopier = new WeakRef(context);
}

/** Where another context has copied since, this one's own text goes in, as plain text. */
function paste(page: Page, chord: string): Promise<void> {
  const own = copied.get(page.context());
  const isTaken = own !== undefined && lastCopier !== undefined && lastCopier.deref() !== page.context();
  return isTaken ? page.keyboard.insertText(own) : page.keyboard.press(chord);
}

/** Presses a chord. Those that copy or paste take turns across episodes. */
export function pressChord(page: Page, chord: string): Promise<void> {
  const use = COPY.test(chord) ? copy : PASTE.test(chord) && paste;
  if (!use) return page.keyboard.press(chord);
  const done = turn.then(() => use(page, chord));
  turn = turn.then(() =>
    ifInTime(
      LONGEST_TURN_MS,
      done.catch(() => undefined),
    ),
  );
  return done;
}
