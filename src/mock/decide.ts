import { z } from 'zod';
import { pixelReader } from './readers/pixel-reader.js';
import { pointReader } from './readers/point-reader.js';
import type { Move, Reader } from './readers/reader.js';
import { writeReply } from './reply.js';
import type { Request } from './request.js';
import { anySees, scroll, search } from './search.js';
import type { Script, Step, Thing } from './solution.js';
import { fillIn, planFor } from './template.js';
import { textReader } from './readers/text-reader.js';

/** All that the mock remembers. It travels in the `Note:` line, so the server keeps nothing. */
const noteSchema = z.object({
  step: z.number(),
  /** Whether the last action was this step's own, as against a search for it. */
  acted: z.boolean().optional(),
  /** How many of the targets that fit have failed. */
  misses: z.number().optional(),
  waits: z.number().optional(),
  /** The scrolls that are left to try. */
  sweep: z.enum(['down', 'down-up', 'up']).optional(),
  kept: z.record(z.string(), z.string()).optional(),
});
export type Note = z.infer<typeof noteSchema>;

/** Where the solution stands: it moves on only if its last action succeeded. */
function resume({ note: text, lastActionFailed }: Request): Note {
  const { acted, ...note } =
    text === undefined ? noteSchema.parse({ step: 0 }) : noteSchema.parse(JSON.parse(text));
  if (!acted) return note;
  return lastActionFailed
    ? { ...note, misses: (note.misses ?? 0) + 1 }
    : { step: note.step + 1, kept: note.kept };
}

/** What a person would call a thing. */
const wordsFor = ({ text, icon, colour, role }: Thing): string =>
  text ?? (icon === undefined ? [colour, role].filter(Boolean).join(' ') : `${icon} icon`);

/** The step's action, or its value if it only reads. Nothing, when the reader cannot find what it names. */
async function attempt(
  step: Exclude<Step, { scroll: string }>,
  reader: Reader,
  misses: number,
): Promise<Move | string | undefined> {
  const on = async (verb: string, thing: Thing, text?: string): Promise<Move | undefined> => {
    const fits = await reader.locate(thing, text === undefined ? 'any' : 'field');
    const target = (thing.nth ? [fits[parseInt(thing.nth) - 1]] : fits)[misses];
    return target === undefined ? undefined : { verb, targets: [target], called: [wordsFor(thing)], text };
  };
  if ('click' in step) return on('click', step.click);
  if ('hover' in step) return on('hover', step.hover);
  if ('type' in step) return on('type', step.into, step.type);
  if ('select' in step) return on('select', step.in, step.select);
  if ('drag' in step) {
    const [start, [end]] = [await on('drag', step.drag), await reader.locate(step.to, 'place')];
    if (!start?.targets || end === undefined) return undefined;
    return { ...start, targets: [...start.targets, end], called: [step.drag, step.to].map(wordsFor) };
  }
  if ('slide' in step) {
    const move = misses > 0 ? undefined : await reader.slide?.(step.slide, step.to);
    return move && { called: move.targets?.map(() => wordsFor(step.slide)), ...move };
  }
  if ('press' in step) return misses > 0 ? undefined : { verb: 'press', text: step.press };
  if ('see' in step) return (await reader.sees(step.see)) ? step.see : undefined;
  if ('remember' in step) return reader.read(step.remember);
  if ('giveUp' in step) return { verb: 'fail', text: step.giveUp };
  const text = typeof step.answer === 'string' ? step.answer : await reader.read(step.answer);
  return text === undefined ? undefined : { verb: 'finish', text };
}

/** The mock's reply: a function of the script and the request, and of nothing else. */
export async function decide(script: Script, request: Request): Promise<string> {
  const plan = planFor(script, request.goal);
  const readers = [
    ...(request.lines ? [textReader(request.lines)] : []),
    ...(request.image ? [(request.space ? pointReader : pixelReader)(request.image)] : []),
  ];
  let note = resume(request);
  const reply = (move: Move): Promise<string> => writeReply(JSON.stringify(note), move, request);
  if (!plan) return reply({ verb: 'fail', text: 'This is not the goal that I have a solution for.' });

  for (let planned = plan.steps[note.step]; planned; planned = plan.steps[note.step]) {
    const step = fillIn(planned, { ...plan.parameters, ...note.kept });
    if ('scroll' in step) {
      const further = scroll(request, step.scroll);
      if (further) return reply(further);
    }
    if ('scroll' in step || (step.until !== undefined && (await anySees(readers, step.until)))) {
      note = { step: note.step + 1, kept: note.kept };
      continue;
    }
    let found: Move | string | undefined;
    for (const reader of readers) found ??= await attempt(step, reader, note.misses ?? 0);

    if (found === undefined && !step.optional) {
      const next = await search(step, note, request, readers);
      note = next.note;
      return reply(next.action);
    }
    if (typeof found === 'object') {
      // An ending stays on its step, in case the route overrules it.
      if (!('answer' in step || 'giveUp' in step || step.until)) note = { ...note, acted: true };
      return reply(found);
    }
    const kept = found !== undefined && 'remember' in step ? { ...note.kept, [step.as]: found } : note.kept;
    note = { step: note.step + 1, kept };
  }
  return reply({ verb: 'finish', text: '' });
}
