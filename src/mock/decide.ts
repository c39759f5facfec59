// Chooses the mock's next actions, from the script and the request and nothing else.
//
// The note says which step of the solution is next. Steps that only read (`see`, `remember`) take no action, so
// several may be done for one request. A step that cannot be done with what is shown starts a search.
// Where a reply may hold several actions, the steps that follow are added for as long as their elements are in view.
import { isDeepStrictEqual } from 'node:util';
import { describeBriefly } from './explain.js';
import { planSteps } from './plan.js';
import type { ParsedPrompt } from './prompt.js';
import { markedImageReader, plainImageReader } from './readers/image-targets.js';
import { combineReaders, type PlannedAction, type Purpose, type Reader } from './readers/reader.js';
import { textReader } from './readers/text-reader.js';
import { type Decision, type MockReply, type Note, parseNote, writeReply } from './reply.js';
import { hoverOverTwins, readWholeValue } from './reveal.js';
import { scroll, search } from './search.js';
import {
  type ElementQuery,
  elementOf,
  PLACEHOLDER,
  type Script,
  type SolutionStep,
  valueOf,
} from './solution.js';

/** Where the solution stands. It moves on only if its last action succeeded. */
function resume(prompt: ParsedPrompt): Note {
  const { acted, further = [], ...first } = parseNote(prompt.note);
  if (!acted) return first;
  const lastTried = further[further.length - prompt.skipped - 1];
  const note: Note = lastTried ? { ...lastTried, kept: first.kept } : first;
  return prompt.lastActionFailed ? { ...note, misses: (note.misses ?? 0) + 1 } : afterAction(note);
}

function afterAction(note: Note): Note {
  const { step, kept, clicked } = note;
  if (!clicked || clicked.count + 1 >= clicked.of) return nextStep(note);
  return { step, kept, clicked: { ...clicked, count: clicked.count + 1 } };
}

function nextStep({ step, kept }: Note): Note {
  return { step: step + 1, kept };
}

/** Text is asked first, since it is exact and cheap to read. */
function readerFor({ lines, image, space }: ParsedPrompt): Reader {
  const imageReader = space ? plainImageReader : markedImageReader;
  return combineReaders([...(lines ? [textReader(lines)] : []), ...(image ? [imageReader(image)] : [])]);
}

function verbOf(step: SolutionStep): Pick<PlannedAction, 'verb' | 'text'> {
  if ('type' in step) return { verb: 'type', text: step.type };
  if ('select' in step) return { verb: 'select', text: step.select };
  if ('drag' in step) return { verb: 'drag' };
  return { verb: 'hover' in step ? 'hover' : 'click' };
}

/** The decision that carries out a step. A step with `until` stays current, to be done again. */
function carryOut(step: SolutionStep, action: PlannedAction, note: Note): Decision {
  return { action, note: step.until === undefined ? { ...note, acted: true } : note };
}

async function actOnElement(
  step: SolutionStep,
  element: ElementQuery,
  earlier: SolutionStep[],
  note: Note,
  reader: Reader,
): Promise<Decision | undefined> {
  const { misses = 0 } = note;
  const descriptions = [describeBriefly(element)];
  if ('slide' in step) {
    const action = misses > 0 ? undefined : await reader.slide(element, step.to);
    return action && carryOut(step, { descriptions, ...action }, note);
  }
  const action = { ...verbOf(step), descriptions };
  if ('every' in step && step.every) {
    const all = misses > 0 ? [] : await reader.locate(element, 'every');
    const { clicked = { count: 0, of: all.length } } = note;
    // If a click removes its row, the next one has moved up.
    const target = all[clicked.count - (clicked.of - all.length)];
    return target === undefined
      ? undefined
      : carryOut(step, { ...action, targets: [target] }, { ...note, clicked });
  }
  // A file's name is typed into a button.
  const purpose: Purpose = action.text === undefined || element.role === 'button' ? 'any' : 'field';
  let fits = await reader.locate(element, purpose);
  // Typing hides a placeholder, but then the field can be known by what was typed.
  const typed = earlier.findLast((each) => 'into' in each && isDeepStrictEqual(each.into, element));
  if (fits.length === 0 && typed && 'type' in typed)
    fits = await reader.locate({ ...element, text: typed.type }, purpose);
  const target =
    (element.nth ? [fits[parseInt(element.nth) - 1]] : fits)[misses] ??
    (misses > 0 ? undefined : await hoverOverTwins(element, note, reader));
  if (typeof target !== 'string') return target;
  if (!('drag' in step)) return carryOut(step, { ...action, targets: [target] }, note);
  const [end] = await reader.locate(step.to, 'drop');
  if (end === undefined) return undefined;
  descriptions.push(describeBriefly(step.to));
  return carryOut(step, { ...action, targets: [target, end] }, note);
}

/**
 * Tries a step on what is shown. The result is a decision if an action is needed, the note for the next step if this
 * one is done, and nothing if what it needs is not there.
 */
async function attempt(
  step: SolutionStep,
  earlier: SolutionStep[],
  note: Note,
  prompt: ParsedPrompt,
  reader: Reader,
): Promise<Decision | Note | undefined> {
  if (step.until !== undefined && (await reader.sees(step.until))) return nextStep(note);
  const element = elementOf(step);
  if (element) return actOnElement(step, element, earlier, note, reader);
  if ('press' in step)
    return note.misses ? undefined : carryOut(step, { verb: 'press', text: step.press }, note);
  if ('scroll' in step) {
    const action = scroll(prompt, step.scroll);
    return action ? { action, note } : nextStep(note);
  }
  if ('see' in step || 'wait' in step)
    return (await reader.sees('see' in step ? step.see : step.wait)) ? nextStep(note) : undefined;

  // An ending leaves the note on its step, in case the route overrules it.
  if ('giveUp' in step) return { action: { verb: 'fail', text: step.giveUp }, note };
  const query = valueOf(step);
  const value = query && (await ('rows' in query ? reader.list(query) : readWholeValue(query, note, reader)));
  if (typeof value === 'object' && 'action' in value) return value;
  if ('remember' in step)
    return value === undefined ? undefined : nextStep({ ...note, kept: { ...note.kept, [step.as]: value } });
  const answer = 'answer' in step && typeof step.answer === 'string' ? step.answer : value;
  // A placeholder is left unfilled when the optional step that would have remembered it was skipped.
  const isKnown = typeof answer === 'string' && (query !== undefined || !answer.match(PLACEHOLDER));
  return isKnown ? { action: { verb: 'finish', text: answer }, note } : undefined;
}

async function choose(script: Script, prompt: ParsedPrompt, reader: Reader): Promise<Decision> {
  for (let note = resume(prompt); ;) {
    const steps = planSteps(script, prompt.goal, note.kept);
    if (!steps)
      return { action: { verb: 'fail', text: 'This is not the goal that I have a solution for.' }, note };
    const step = steps[note.step];
    if (!step) return { action: { verb: 'finish', text: '' }, note };
    const result = await attempt(step, steps.slice(0, note.step), note, prompt, reader);
    if (result && 'action' in result) return result;
    if (!result && !step.optional) return search(step, note, prompt, reader);
    note = result ?? nextStep(note);
  }
}

/**
 * The action to add after `last`, if it can be chosen before seeing what `last` does. A step that reads, repeats,
 * may be skipped or counts places depends on that, so it waits for the next page.
 */
async function chooseAhead(
  script: Script,
  last: Decision,
  prompt: ParsedPrompt,
  reader: Reader,
): Promise<Decision | undefined> {
  if (!last.note.acted) return undefined;
  const note = afterAction(last.note);
  const steps = planSteps(script, prompt.goal, note.kept) ?? [];
  const step = steps[note.step];
  if (!step || step.optional || step.until !== undefined) return undefined;
  const element = elementOf(step);
  const isPlain = element
    ? !element.nth && !('slide' in step) && (note.clicked || !('every' in step))
    : 'press' in step;
  const locate: Reader['locate'] = (query, purpose) => reader.locate(query, purpose, true);
  const next =
    isPlain && (await attempt(step, steps.slice(0, note.step), note, prompt, { ...reader, locate }));
  return next && 'action' in next && next.note.acted ? next : undefined;
}

export async function decide(script: Script, prompt: ParsedPrompt): Promise<MockReply> {
  const reader = readerFor(prompt);
  const decisions: [Decision, ...Decision[]] = [await choose(script, prompt, reader)];
  while (decisions.length < prompt.maxActions) {
    const next = await chooseAhead(script, decisions.at(-1)!, prompt, reader);
    if (!next) break;
    decisions.push(next);
  }
  return writeReply(decisions, prompt);
}
