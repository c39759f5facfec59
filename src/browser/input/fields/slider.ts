// Sets a slider: a range input directly, and one that a script draws with the keys that ARIA gives it.
import { ActionFailure, type ResolvedTarget } from '../../driver-types.js';
import type { Handle } from '../../in-page/input/sliders.js';
import type { InputContext } from '../context.js';
import { normaliseLabel } from '../labels.js';
import { amountsIn } from './comparison.js';
import { settleQuickly } from './keystrokes.js';

const NOT_A_STOP = 'The slider does not stop at that value; check where it is now.';
const NO_VALUE = 'That slider does not tell its value; drag it instead.';
/** Keys are pressed in runs of at most this many between readings, in case the steps are uneven. */
const LONGEST_RUN = 50;

/** `text` is one value, or one for each handle, as in "20, 80". */
export async function setSlider(
  input: InputContext,
  place: ResolvedTarget,
  { count, target }: { count: number; target?: number },
  text: string,
): Promise<void> {
  const handles = Array.from({ length: count }, (_, index) => new SliderHandle(input, place, index));
  const parts = text
    .trim()
    .replace(/^\[|\]$/g, '')
    .split(/\s*(?:,\s|;|–|\bto\b|(?<=\S)\s?-\s?|,(?!\d{3}\b))\s*/);
  if (count === 1 || parts.length !== count) {
    if (target === undefined)
      throw new ActionFailure(
        'That slider has several handles; choose one, or give each a value, as in "20, 80".',
      );
    return handles[target]!.set(text);
  }
  // A handle cannot pass its neighbour, so when the first moves up the last goes first.
  const movesUp = (amountsIn(parts[0]!)[0] ?? 0) > (await handles[0]!.read(NO_VALUE)).value;
  for (const handle of movesUp ? handles.toReversed() : handles) await handle.set(parts[handle.index]!);
}

const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(a));

class SliderHandle {
  constructor(
    private readonly input: InputContext,
    private readonly place: ResolvedTarget,
    readonly index: number,
  ) {}

  async read(failure = 'The slider went away as it moved; check the page.'): Promise<Handle> {
    const handle = await this.input.observer.run(this.place, 'readHandle', this.index);
    if (!handle) throw new ActionFailure(failure);
    return handle;
  }

  async set(text: string): Promise<void> {
    const start = await this.read(NO_VALUE);
    if (start.disabled) throw new ActionFailure('That slider is disabled.');
    await this.input.observer.run(this.place, 'focusHandle', this.index);
    // A slider with a scale may give its value in megabytes, and its range in stops.
    const isScaled = start.value < (start.min ?? -Infinity) || start.value > (start.max ?? Infinity);
    const { min = -Infinity, max = Infinity } = isScaled ? {} : start;
    const amounts = amountsIn(text);
    const value = amounts.find((amount) => amount >= min && amount <= max);
    // A slider may show "Medium" or "$500" for its third stop.
    const hasOwnWords = start.text !== undefined && !amountsIn(start.text).includes(start.value);
    if (hasOwnWords && (value === undefined || Number.isNaN(Number(text))))
      return this.findWords(start, text);
    if (amounts.length === 0) throw new ActionFailure('That slider takes a number.');
    if (value === undefined) throw new ActionFailure('That value is out of range for the slider.');
    await (start.isNative ? this.assign(start, value) : this.stepTo(start, value));
  }

  /** A slider with uneven stops takes a new value as one step towards it, so it is given until it stops moving. */
  private async assign(start: Handle, value: number): Promise<void> {
    const visited = new Set<number>();
    for (let now = start; !isClose(now.value, value); now = await this.read()) {
      if (visited.has(now.value) || this.input.timeLeft() === 0) throw new ActionFailure(NOT_A_STOP);
      visited.add(now.value);
      await this.input.observer.run(this.place, 'setHandle', this.index, value);
      await settleQuickly(this.input);
    }
  }

  private async stepTo(start: Handle, value: number): Promise<void> {
    const arrows = start.vertical ? ['ArrowUp', 'ArrowDown'] : ['ArrowRight', 'ArrowLeft'];
    let now = start;
    // Many sliders take larger steps for the page keys.
    for (const keys of [['PageUp', 'PageDown'], arrows]) {
      if (keys !== arrows && Math.abs(value - now.value) <= LONGEST_RUN) continue;
      now = await this.approach(now, value, keys);
    }
    // A slider that runs from right to left may have started at the end that the first key pushed against.
    if (now.value === start.value) now = await this.approach(now, value, arrows.toReversed());
    if (isClose(now.value, value)) return;
    throw new ActionFailure(
      now.value === start.value ? 'The slider did not move to that value; try dragging it.' : NOT_A_STOP,
    );
  }

  /** Presses one of two opposite keys, learning how far a press goes, until no press would bring the handle nearer. */
  private async approach(start: Handle, value: number, [up, down]: string[]): Promise<Handle> {
    const visited = new Set<number>();
    let [now, step] = [start, Infinity];
    while (!isClose(now.value, value) && !visited.has(now.value)) {
      visited.add(now.value);
      const steps = (value - now.value) / step;
      const rises = value > now.value === step > 0;
      const presses = Math.min(LONGEST_RUN, Math.max(1, Math.floor(Math.abs(steps) + 1e-6)));
      const next = await this.press(rises ? up! : down!, presses);
      step = (next.value - now.value) / (rises ? presses : -presses);
      now = next;
    }
    return now;
  }

  /** Goes through every stop, down and then up, and comes back if none has these words. */
  private async findWords(start: Handle, text: string): Promise<void> {
    const amounts = amountsIn(text);
    const isIt = (words = ''): boolean =>
      normaliseLabel(words) === normaliseLabel(text) ||
      (!/\p{L}/u.test(text) && amountsIn(words).some((it) => amounts.includes(it)));
    let now = start;
    for (const key of start.vertical ? ['ArrowDown', 'ArrowUp'] : ['ArrowLeft', 'ArrowRight']) {
      for (let last; !isIt(now.text) && now.value !== last; now = await this.press(key, 1)) last = now.value;
    }
    if (isIt(now.text)) return;
    await (start.isNative ? this.assign(now, start.value) : this.stepTo(now, start.value));
    throw new ActionFailure('The slider has no such value.');
  }

  private async press(key: string, times: number): Promise<Handle> {
    if (this.input.timeLeft() === 0)
      throw new ActionFailure('The slider is not there yet; give the value again, or drag it.');
    for (let count = 0; count < times; count++) {
      // A slider that is drawn anew loses the focus.
      await this.input.observer.run(this.place, 'focusHandle', this.index);
      await this.input.page.keyboard.press(key);
    }
    await settleQuickly(this.input);
    return this.read();
  }
}
