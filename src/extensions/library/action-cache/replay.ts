import { mapTargets } from '../../../actions/index.js';
import { ActionFailure, type ResolvedTarget } from '../../../browser/driver-types.js';
import type { Snapshot } from '../../../browser/snapshot-types.js';
import type { AgentCall } from '../call.js';
import { type Entry, type Mark, marksOf, type Move, pictureOf, type Sight, argumentOf } from './entry.js';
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
  { runtime, secrets }: AgentCall,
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
  if (move.verb === 'press' && move.focus !== focusOf(await runtime.purposeOf('focus'), words, secrets))
    return undefined;

  const action = await mapTargets<Mark, ResolvedTarget>(move, (mark) => spots[wanted.indexOf(mark)]!);
  const said = argumentOf(move);
  // A page that has grown shorter needs less scrolling.
  const run = (): Promise<void> =>
    move.verb === 'scroll' ? runtime.perform(action).catch(unlessFailure) : runtime.perform(action);
  const parts = [
    ...('direction' in move ? [move.direction] : []),
    ...spots.map(({ control }) => `${control.role} ${JSON.stringify(control.name)}`),
    ...(said ? [JSON.stringify(said)] : []),
  ];
  return { run, text: `${move.verb}(${parts.join(', ')})` };
}

function unlessFailure(error: unknown): undefined {
  if (!(error instanceof ActionFailure)) throw error;
}

/** Makes an entry's steps for as long as each can be verified. */
export async function replay(call: AgentCall, goal: string, { steps, end }: Entry): Promise<Replayed> {
  const { runtime, trace, signal, maxSteps } = call;
  const words = new GoalWords(goal);
  const done: string[] = [];
  const lastDerived = [...steps, end].findLastIndex(({ isDerived }) => isDerived);
  let isAllSame = true;
  async function holds(kept: Sight, page: Snapshot): Promise<boolean> {
    const now = sightOf(page, words);
    isAllSame &&= done.length <= lastDerived && kept.whole === now.whole;
    isAllSame &&= !kept.picture || kept.picture === pictureOf(await runtime.screenshot());
    return fits(kept, now) && (isAllSame || !kept.isDerived);
  }

  let page = await runtime.snapshot('page');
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
      await runtime.settle();
      return { done };
    }
    show('ok');
    done.push(action.text);
    await runtime.settle();
    const before = page;
    page = await runtime.snapshot('page');
    if (!wentWell(effect, before, page, words)) return { done };
    isAlike = done.length === steps.length && endsAlike(effect, effectOf(before, page, words));
  }
  return { done, answer: isAlike && (await holds(end, page)) ? end.answer : undefined };
}
