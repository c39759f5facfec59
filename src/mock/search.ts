// What the mock does when a step's element or value is not in what it was shown. In order, it waits for a page
// that is loading, asks for a screenshot, scrolls to the end, scrolls back to the top, and gives up.
import { explainFailure } from './explain.js';
import type { ParsedPrompt } from './prompt.js';
import type { PlannedAction, Reader } from './readers/reader.js';
import type { Decision, Note } from './reply.js';
import { elementOf, type SolutionStep } from './solution.js';

const MOST_WAITS = 2;

/** Whether the step names an icon or a colour, and the text does not show that it is out of view. */
async function needsImage(step: SolutionStep, reader: Reader): Promise<boolean> {
  const near = elementOf(step)?.near;
  if (typeof near === 'string' && !(await reader.sees(near))) return false;
  return /"(icon|colour)":/.test(JSON.stringify(step));
}

async function look(
  step: SolutionStep,
  prompt: ParsedPrompt,
  reader: Reader,
): Promise<PlannedAction | undefined> {
  if (!prompt.canLook || (prompt.image && !prompt.isCrop)) return undefined;
  if (await needsImage(step, reader)) return { verb: 'look' };
  const pictures = (prompt.lines ?? []).flatMap(({ control }) =>
    control && /^(canvas|image)$/.test(control.role) ? control.id : [],
  );
  if (pictures.length === 0) return undefined;
  if (pictures.length > 1) return { verb: 'look' };
  return prompt.image ? undefined : { verb: 'look', targets: pictures };
}

async function wait(step: SolutionStep, reader: Reader): Promise<PlannedAction | undefined> {
  if ('wait' in step) return { verb: 'wait', text: step.wait };
  return (await reader.sees('Loading')) ? { verb: 'wait' } : undefined;
}

/** Scrolls a pane that has more in that direction, or else the page. Nothing, at the end. */
export function scroll(prompt: ParsedPrompt, direction: 'down' | 'up'): PlannedAction | undefined {
  const side = direction === 'down' ? 'below' : 'above';
  const pane = prompt.panes.find((candidate) => candidate[side]);
  if (pane) return { verb: 'scroll', direction, targets: [pane.id] };
  return prompt[side] ? { verb: 'scroll', direction } : undefined;
}

export async function search(
  step: SolutionStep,
  note: Note,
  prompt: ParsedPrompt,
  reader: Reader,
): Promise<Decision> {
  const { waits = 0, misses = 0, sweep = scroll(prompt, 'up') ? 'down-up' : 'down' } = note;
  const waiting = waits < MOST_WAITS && (await wait(step, reader));
  if (waiting) return { action: waiting, note: { ...note, waits: waits + 1 } };
  const looking = await look(step, prompt, reader);
  if (looking) return { action: looking, note };
  const down = sweep !== 'up' && scroll(prompt, 'down');
  if (down) return { action: down, note: { ...note, sweep } };
  const up = sweep !== 'down' && scroll(prompt, 'up');
  if (up) return { action: up, note: { ...note, sweep: 'up' } };
  return { action: { verb: 'fail', text: explainFailure(step, misses, prompt) }, note };
}
