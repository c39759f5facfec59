// Puts a solution's steps into words, so that a run can say in a sentence why the mock gave up:
//
//   I cannot find the star icon near "Oscar Castro" in the page's text.
import type { ParsedPrompt } from './prompt.js';
import {
  type ElementQuery,
  elementOf,
  type Landmark,
  type ListQuery,
  type SolutionStep,
  valueOf,
  type ValueQuery,
} from './solution.js';

/** What a person would call an element, on a route that asks for a description with each point. */
export function describeBriefly({ text, icon, colour, role }: ElementQuery): string {
  return text ?? (icon === undefined ? [colour, role].filter(Boolean).join(' ') : `${icon} icon`);
}

function describeLandmark(landmark: Landmark): string {
  return typeof landmark === 'string' ? `"${landmark}"` : `something ${landmark.colour}`;
}

function describeElement({ text, icon, colour, role, near, nth }: ElementQuery, noun: string): string {
  return [
    'the',
    nth,
    colour,
    icon === undefined ? (role ?? noun) : `${icon} icon`,
    text && `"${text}"`,
    near && `near ${describeLandmark(near)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describeValue(query: ValueQuery | ListQuery): string {
  if ('after' in query) return `a value after "${query.after}"`;
  if ('row' in query) return `the "${query.column}" cell of the row with ${describeLandmark(query.row)}`;
  if ('rows' in query) return `the "${query.column}" cells of rows with ${describeLandmark(query.rows)}`;
  if ('bar' in query) return `the label of the ${query.bar} bar`;
  return `a value above the "${query.aboveBar}" bar`;
}

/** What a step needs to find on the page. */
function describeNeed(step: SolutionStep): string | undefined {
  const [element, value] = [elementOf(step), valueOf(step)];
  if ('drag' in step) return `${describeElement(step.drag, 'item')} or ${describeElement(step.to, 'place')}`;
  if ('slide' in step) return `where ${step.to} lies on ${describeElement(step.slide, 'slider')}`;
  if (element) return describeElement(element, 'into' in step || 'in' in step ? 'field' : 'control');
  if (value) return describeValue(value);
  if ('see' in step) return `the words "${step.see}"`;
  return 'wait' in step ? `the words "${step.wait}"` : undefined;
}

/** Why the mock gives up on a step. `misses` counts the step's actions that failed. */
export function explainFailure(step: SolutionStep, misses: number, { lines, image }: ParsedPrompt): string {
  if ('press' in step) return `Pressing ${step.press} failed.`;
  const need = describeNeed(step);
  if (need === undefined) return 'I have not read every value that the answer needs.';
  if (misses > 0) return `I found ${need}, but acting on it failed.`;
  const shown = [lines && "the page's text", image && 'the screenshot'].filter(Boolean).join(' or ');
  return `I cannot find ${need} in ${shown || 'what I was shown'}.`;
}
