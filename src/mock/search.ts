// What the reader does when a step's thing is not in what it was shown.
import type { Note } from './decide.js';
import type { Move, Reader } from './readers/reader.js';
import type { Request } from './request.js';
import type { Step, Thing } from './solution.js';

const MOST_WAITS = 2;

function thingOf(step: Step): Thing | undefined {
  if ('click' in step) return step.click;
  if ('hover' in step) return step.hover;
  if ('drag' in step) return step.drag;
  if ('slide' in step) return step.slide;
  if ('into' in step) return step.into;
  return 'in' in step ? step.in : undefined;
}

export async function anySees(readers: Reader[], words: string): Promise<boolean> {
  for (const reader of readers) if (await reader.sees(words)) return true;
  return false;
}

/** Whether the step names an icon or a colour, and nothing in the text says that it is elsewhere. */
async function needsEyes(step: Step, readers: Reader[]): Promise<boolean> {
  const { near, ...thing } = thingOf(step) ?? {};
  if (typeof near === 'string' && !(await anySees(readers, near))) return false;
  return /"(icon|colour)":/.test(JSON.stringify([thing, near, step]));
}

async function look(step: Step, request: Request, readers: Reader[]): Promise<Move | undefined> {
  if (!request.canLook || (request.image && !request.isCrop)) return undefined;
  if (await needsEyes(step, readers)) return { verb: 'look' };
  const pictures = (request.lines ?? []).flatMap(({ control }) =>
    control && /^(canvas|image)$/.test(control.role) ? control.id : [],
  );
  if (pictures.length === 0) return undefined;
  if (pictures.length > 1) return { verb: 'look' };
  return request.image ? undefined : { verb: 'look', targets: pictures };
}

export function scroll(request: Request, direction: 'down' | 'up'): Move | undefined {
  const side = direction === 'down' ? 'below' : 'above';
  const pane = request.panes.find((candidate) => candidate[side]);
  if (pane) return { verb: 'scroll', direction, targets: [pane.id] };
  return request[side] ? { verb: 'scroll', direction } : undefined;
}

/** Waits for a page that says it is loading, looks, scrolls to the end and then back to the top, or gives up. */
export async function search(
  step: Step,
  note: Note,
  request: Request,
  readers: Reader[],
): Promise<{ action: Move; note: Note }> {
  const { waits = 0, sweep = scroll(request, 'up') ? 'down-up' : 'down' } = note;
  if (waits < MOST_WAITS && (await anySees(readers, 'Loading')))
    return { action: { verb: 'wait' }, note: { ...note, waits: waits + 1 } };
  const glance = await look(step, request, readers);
  if (glance) return { action: glance, note };
  const down = sweep !== 'up' && scroll(request, 'down');
  if (down) return { action: down, note: { ...note, sweep } };
  const up = sweep !== 'down' && scroll(request, 'up');
  if (up) return { action: up, note: { ...note, sweep: 'up' } };
  return {
    action: {
      verb: 'fail',
      text: `I cannot find what I need for ${JSON.stringify(step).replaceAll('"', '')}`,
    },
    note,
  };
}
