// Selectors across frames: each frame answers for its own elements, and the answers are joined here.
import type { Binding } from './capture.js';
import { ActionFailure } from '../driver-types.js';
import { PIERCE } from './frame-types.js';
import type { Control } from '../snapshot-types.js';
import type { World } from '../world.js';
import { groupBy } from '../../base/values.js';

const LONGEST_SELECTOR = 2000;

/** For each host and frame on the way to an element, and then for itself: which parts of a selector match it. */
type Fits = boolean[][];

/** The selectors between the steps. A `>>>` in quotes, or after a backslash, is no step. */
function splitAtSteps(selector: string): string[] {
  const parts = [''];
  for (const [token] of selector.matchAll(/>>>|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\\?./gs)) {
    if (token === '>>>') parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

function chainOf(binding: Binding | undefined): Binding[] {
  return binding ? [...chainOf(binding.owner), binding] : [];
}

function fitsExactly(fits: Fits): boolean {
  return fits.length === fits[0]?.length && fits.every((parts, level) => parts[level]);
}

/** With some of the hosts and frames on the way left unnamed. */
function fitsLoosely(fits: Fits): boolean {
  const own = fits.at(-1) ?? [];
  const named = fits.slice(0, -1).reduce((count, parts) => count + Number(parts[count] ?? false), 0);
  return own.at(-1) === true && named >= own.length - 1;
}

/** Matches as CSS does, and only if that finds nothing looks into shadow roots and frames unasked. */
export async function matchSelector(
  selector: string,
  controls: Control[],
  bindings: WeakMap<Control, Binding>,
): Promise<Control[]> {
  if (selector.length > LONGEST_SELECTOR)
    throw new ActionFailure(`A selector can have at most ${LONGEST_SELECTOR} characters.`);
  const parts = splitAtSteps(selector);
  const chains = controls.map((control) => chainOf(bindings.get(control)));

  const answers = new Map<World, Record<number, Fits>>();
  for (const [world, own] of groupBy(chains.flat(), ({ world }) => world)) {
    const answer = await world.call('fitsOf', [...new Set(own.map(({ key }) => key))], parts);
    if (answer === 'invalid')
      throw new ActionFailure('That is not a valid CSS selector; copy one from the description.');
    answers.set(world, answer);
  }
  const fits = chains.map((chain) => chain.flatMap(({ world, key }) => answers.get(world)![key]!));
  const exact = controls.filter((_, index) => fitsExactly(fits[index]!));
  return exact.length > 0 ? exact : controls.filter((_, index) => fitsLoosely(fits[index]!));
}

export async function pathTo(binding: Binding): Promise<string> {
  const paths = await Promise.all(chainOf(binding).map(({ world, key }) => world.call('pathOf', key)));
  return paths.join(PIERCE);
}
