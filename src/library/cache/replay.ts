import { ActionFailure, type Spot } from '../../browser/driver-types.js';
import type { Snapshot } from '../../browser/snapshot-types.js';
import type { Call } from '../call.js';
import type { Entry, Mark, Move, Sight } from './entry.js';
import { GoalWords } from './goal-words.js';
import { Marks } from './marks.js';
import { fits, focusOf, hadEffect, wholeOf } from './sights.js';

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
  const wanted = [...('mark' in move && move.mark ? [move.mark] : []), ...('to' in move ? [move.to] : [])];
  const marks = new Marks(page, words);
  const spots = wanted.flatMap((mark: Mark) => {
    const control = marks.find(mark);
    return control ? [{ control, at: mark.at }] : [];
  });
  if (spots.length < wanted.length) return undefined;
  if (move.verb === 'press' && move.focus !== focusOf(await driver.purposeOf('focus'), words, secrets))
    return undefined;

  const [spot, to] = spots as Spot[] as [Spot, Spot];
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
  let isAllSame = true;
  const holds = (sight: Sight, page: Snapshot): boolean => {
    isAllSame &&= sight.whole === wholeOf(page);
    return fits(sight, page, words) && (isAllSame || !sight.isDerived);
  };

  let before: Snapshot | undefined;
  for (const { move, ...sight } of steps) {
    signal.throwIfAborted();
    if (!move || done.length === maxSteps) return { done };
    before = await driver.snapshot('page');
    const action = holds(sight, before) && (await prepare(call, move, before, words));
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
  }
  const after = await driver.snapshot('page');
  return {
    done,
    answer: before && holds(end, after) && hadEffect(end, before, after, words) ? end.answer : undefined,
  };
}
