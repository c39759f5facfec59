import { ActionFailure, type ResolvedTarget } from '../../../browser/driver-types.js';
import type { Snapshot } from '../../../browser/snapshot-types.js';
import type { Call } from '../call.js';
import { type Entry, marksOf, type Move, pictureOf, type Sight } from './entry.js';
import { GoalWords } from './goal-words.js';
import { Marks } from './marks.js';
import { effectOf, endsAlike, fits, focusOf, sightOf, wentWell } from './sights.js';

export interface Replayed {
  /** Each step that was made, in words for the model. */
  done: string[];
  /** Present if nothing is left for the model. */
  answer?: string;
}

/** Finds a move's targets, and gives the action and its description; or nothing, if a target cannot be verified. */
async function prepare(
  { driver, secrets }: Call,
  move: Move,
  page: Snapshot,
  words: GoalWords,
): Promise<{ run: () => Promise<void>; text: string } | undefined> {
  const wanted = marksOf(move);
  const marks = new Marks(page, words);
  const spots = wanted.flatMap((mark) => {
    const control = marks.find(mark);
    return control ? [{ control, at: mark.at }] : [];
  });
  if (spots.length < wanted.length) return undefined;
  if (move.verb === 'press' && move.focus !== focusOf(await driver.purposeOf('focus'), words, secrets))
    return undefined;

  const [spot, to] = spots as ResolvedTarget[] as [ResolvedTarget, ResolvedTarget];
  const said = 'text' in move ? move.text : '';
  const runs: Record<Move['verb'], () => Promise<void>> = {
    click: () => driver.click(spot),
    double_click: () => driver.click(spot, 2),
    hover: () => driver.hover(spot),
    type: () => driver.type(spot, said),
    select: () => driver.select(spot, said),
    drag: () => driver.drag(spot, to),
    press: () => driver.press(said),
    goto: () => driver.goto(said),
    wait: () => driver.wait(said || undefined),
    back: () => driver.back(),
    // A page that has grown shorter needs less scrolling.
    scroll: () =>
      driver.scroll((move as Extract<Move, { verb: 'scroll' }>).direction, spot).catch(unlessFailure),
  };
  const parts = [
    ...('direction' in move ? [move.direction] : []),
    ...spots.map(({ control }) => `${control.role} ${JSON.stringify(control.name)}`),
    ...(said ? [JSON.stringify(said)] : []),
  ];
  return { run: runs[move.verb], text: `${move.verb}(${parts.join(', ')})` };
}

function unlessFailure(error: unknown): undefined {
  if (!(error instanceof ActionFailure)) throw error;
}

/** Makes an entry's steps for as long as each can be verified. */
export async function replay(call: Call, goal: string, { steps, end }: Entry): Promise<Replayed> {
  const { driver, trace, signal, maxSteps } = call;
  const words = new GoalWords(goal);
  const done: string[] = [];
  const lastDerived = [...steps, end].findLastIndex(({ isDerived }) => isDerived);
  let isAllSame = true;
  async function holds(kept: Sight, page: Snapshot): Promise<boolean> {
    const now = sightOf(page, words);
    isAllSame &&= done.length <= lastDerived && kept.whole === now.whole;
    isAllSame &&= !kept.picture || kept.picture === pictureOf(await driver.screenshot());
    return fits(kept, now) && (isAllSame || !kept.isDerived);
  }

  let page = await driver.snapshot('page');
  let isAlike = false;
  for (const { move, effect, ...sight } of steps) {
    signal.throwIfAborted();
    if (!move || done.length === maxSteps) return { done };
    const action = (await holds(sight, page)) && (await prepare(call, move, page, words));
    if (!action) return { done };
    const show = (result: string): void => trace.show({ action: action.text, result, replayed: true });
    try {
      await action.run();
    } catch (error) {
      show(error instanceof ActionFailure ? `failed: ${error.message}` : 'stopped');
      unlessFailure(error);
      await driver.settle();
      return { done };
    }
    show('ok');
    done.push(action.text);
    await driver.settle();
    const before = page;
    page = await driver.snapshot('page');
    if (!wentWell(effect, before, page, words)) return { done };
    isAlike = done.length === steps.length && endsAlike(effect, effectOf(before, page, words));
  }
  return { done, answer: isAlike && (await holds(end, page)) ? end.answer : undefined };
}
