// Presses keys, however a model names them.
import type { Page } from 'playwright';
import { ActionFailure } from '../driver-types.js';
import type { CopiedData } from '../in-page/settle/types.js';
import { lastCopied, liveFrames, waitForIdleFrame } from '../settle/tracker.js';
import type { Tab } from '../tabs.js';

const MODIFIERS = ['ControlOrMeta', 'Alt', 'Shift'];

const NAMED = [
  ...'Enter Tab Escape Backspace Delete Insert Home End PageUp PageDown Space ContextMenu CapsLock'.split(
    ' ',
  ),
  ...'ArrowUp ArrowDown ArrowLeft ArrowRight Alt Shift'.split(' '),
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
];

const ALIASES: Record<string, string> = {
  // A model cannot know the browser's platform, so Control and Command both mean its shortcut key.
  ControlOrMeta: 'controlormeta ctrl ctl control cmd command meta super win mod ⌘',
  Alt: 'option opt',
  Enter: 'return ret cr kpenter numpadenter',
  Escape: 'esc',
  Backspace: 'bksp bs',
  Delete: 'del',
  Insert: 'ins',
  PageUp: 'pgup prior',
  PageDown: 'pgdn pgdown pagedn',
  Space: 'spacebar',
  ArrowUp: 'up uparrow ↑',
  ArrowDown: 'down downarrow ↓',
  ArrowLeft: 'left leftarrow ←',
  ArrowRight: 'right rightarrow →',
  '+': 'plus',
  '-': 'minus',
  ',': 'comma',
};

const KEYS = new Map([
  ...NAMED.map((key) => [key.toLowerCase(), key] as const),
  ...Object.entries(ALIASES).flatMap(([key, names]) => names.split(' ').map((name) => [name, key] as const)),
]);

const MAX_CHORDS = 50;

/** Reads `Ctrl+A`, `ctrl-a`, `CTRL, A` or `Tab Tab Enter` as chords: the keys to hold, then the key to press. */
export function parseKeys(text: string, times = 1): string[][] {
  const chords = readChords(text);
  if (chords.length * times > MAX_CHORDS)
    throw new ActionFailure(`Press at most ${MAX_CHORDS} keys at a time.`);
  return Array.from({ length: times }, () => chords).flat();
}

function readChords(text: string): string[][] {
  const whole = keyNamed(text.replace('\n', 'Enter').replace('\t', 'Tab')) ?? keyNamed(text.trim());
  if (whole) return [[whole]];
  const joined = text.replace(/\b(page|arrow)[\s_-]+(up|down|left|right)\b/gi, '$1$2').trim();
  const chords: string[][] = [];
  let held: string[] = [];
  // Where a key is expected, a separator is that key, as in `Ctrl++`.
  for (const [, name = ''] of joined.matchAll(/([^\s+,-]+|[+,-])\s*[+,-]?\s*/g)) {
    const key = keyNamed(name);
    if (!key) throw unknownKey();
    if (MODIFIERS.includes(key)) {
      held.push(key);
      continue;
    }
    chords.push([...held, key.length === 1 && held.length > 0 ? inChord(key, held) : key]);
    held = [];
  }
  if (held.length > 0) chords.push(held);
  if (chords.length === 0) throw unknownKey();
  return chords;
}

/** Every name is checked before any key goes down, so a bad one leaves nothing held. */
export async function pressKeys({ page, network }: Tab, text: string, times?: number): Promise<void> {
  for (const chord of parseKeys(text, times).map((keys) => keys.join('+'))) {
    if (/\+(Enter|Space)$/.test(chord)) network.mayOpenTabWithoutOpener = true;
    await (PASTE.test(chord) ? paste(page) : page.keyboard.press(chord));
  }
}

/** Does `work` with some keys held, such as `Control+Shift`. */
export async function whileHolding(
  page: Page,
  text: string | undefined,
  work: () => Promise<void>,
): Promise<void> {
  const keys = text ? parseKeys(text).flat() : [];
  try {
    for (const key of keys) await page.keyboard.down(key);
    await work();
  } finally {
    for (const key of keys.reverse()) await page.keyboard.up(key);
  }
}

function keyNamed(name: string): string | undefined {
  if (/^[ -~]$/.test(name)) return name;
  const plain = name.toLowerCase().replace(/[\s_]/g, '');
  return KEYS.get(plain) ?? /^(?:key(?=[a-z]$)|digit(?=\d$))(.)$/.exec(plain)?.[1];
}

/** `Ctrl+A` is written with a capital, but means the unshifted key. */
function inChord(character: string, held: string[]): string {
  return held.includes('Shift') ? character.toUpperCase() : character.toLowerCase();
}

function unknownKey(): ActionFailure {
  return new ActionFailure(
    'That is not a key name. Use one like Enter, Tab, Escape, ArrowDown or Control+A; use type for text.',
  );
}

const PASTE = /^(ControlOrMeta\+v|ControlOrMeta\+Shift\+V|Shift\+Insert)$/;
/** For a copy that came just before, in the same action. */
const COPY_WAIT_MS = 1000;

/** Runs in each frame. The one with the focus offers the paste to its page, and says whether the page took it. */
function dispatchPaste(copied: CopiedData): boolean {
  let target = document.activeElement;
  while (target?.shadowRoot?.activeElement) target = target.shadowRoot.activeElement;
  if (!target || target instanceof HTMLIFrameElement || !document.hasFocus()) return false;
  const clipboardData = new DataTransfer();
  for (const [type, data] of Object.entries(copied)) clipboardData.setData(type, data);
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  return !target.dispatchEvent(new ClipboardEvent('paste', init));
}

/**
 * All the contexts of a browser share one clipboard, and with a window it is the user's own. So a paste never reads
 * it: each context pastes only what was copied in it.
 */
async function paste(page: Page): Promise<void> {
  const frames = liveFrames(page);
  await Promise.allSettled(frames.map((frame) => waitForIdleFrame(frame, { limitMs: COPY_WAIT_MS })));
  const copied = lastCopied.get(page.context());
  if (!copied) throw new ActionFailure('Nothing has been copied; use type for text.');
  const taken = await Promise.all(
    frames.map((frame) => frame.evaluate(dispatchPaste, copied).catch(() => false)),
  );
  if (!taken.includes(true) && copied['text/plain']) await page.keyboard.insertText(copied['text/plain']);
}
