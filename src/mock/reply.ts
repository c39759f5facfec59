// The mock's reply: its actions, in the form that the prompt asks for, and a note that holds all of the mock's state.
//
//   Note: {"step":2,"acted":true}
//   Action: click(14)
import sharp from 'sharp';
import { z } from 'zod';
import { toSpace } from '../models/providers/points.js';
import type { ParsedPrompt } from './prompt.js';
import type { PlannedAction } from './readers/reader.js';

const clickedSchema = z.object({ count: z.number(), of: z.number() });

const noteSchema = z.object({
  /** The index of the solution's current step. */
  step: z.number(),
  /** Whether the last action carried out the step, as against searching for its element. */
  acted: z.boolean().optional(),
  /** How many of the targets that fit the step have failed. */
  misses: z.number().optional(),
  /** In a step with `every`: how many elements have been clicked, and how many there are. */
  clicked: clickedSchema.optional(),
  waits: z.number().optional(),
  /** The directions in which the search has yet to scroll. */
  sweep: z.enum(['down', 'down-up', 'up']).optional(),
  /** As much as has been read of a value that is cut off. */
  cutOff: z.string().optional(),
  /** Identical icons that are left to hover over. The mouse is on the first. */
  hovering: z.array(z.string()).optional(),
  /** The place in the solution of each further action in the reply. */
  further: z.array(z.object({ step: z.number(), clicked: clickedSchema.optional() })).optional(),
  /** Remembered values, by name. */
  kept: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
});
/** All that the mock remembers. It travels in the prompt, so the server keeps nothing between requests. */
export type Note = z.infer<typeof noteSchema>;

export interface Decision {
  action: PlannedAction;
  note: Note;
}

export function parseNote(text: string | undefined): Note {
  return text === undefined ? { step: 0 } : noteSchema.parse(JSON.parse(text));
}

/** In a JSON reply, the field for an action's text, where it is not `text`. */
const TEXT_FIELDS: Record<string, string> = {
  select: 'option',
  press: 'key',
  finish: 'answer',
  fail: 'reason',
};

async function writeTargets(action: PlannedAction, prompt: ParsedPrompt): Promise<string[]> {
  const { targets = [], descriptions = [], direction } = action;
  const { space, image, wantsDescription } = prompt;
  // Only panes are scrolled up or down. Their points are copied from the prompt, already written as asked.
  const isPane = direction === 'up' || direction === 'down';
  if (!space || !image || isPane || targets.length === 0) return targets;
  const size = await sharp(image).metadata();
  return targets.map((target, index) => {
    const [across = 0, down = 0] = target.split(',').map(Number);
    const { x, y } = toSpace({ x: across, y: down }, space, size);
    const description = wantsDescription && descriptions[index];
    return `${x}, ${y}${description ? `, ${JSON.stringify(description)}` : ''}`;
  });
}

/** An assistant message of the chat-completions protocol. */
export interface MockReply {
  content: string | null;
  tool_calls?: object[];
}

interface WrittenAction extends PlannedAction {
  targets: string[];
}

function asLine({ verb, direction, targets, text }: WrittenAction): string {
  const args = [direction ?? [], targets, text === undefined ? [] : JSON.stringify(text)].flat();
  return `Action: ${verb}(${args.join(', ')})`;
}

/** `targetField` is the name for an action's target when it has only one. */
function asFields(
  { verb, direction, targets: [one, other], text }: WrittenAction,
  targetField: string,
): object {
  const named = other === undefined ? { [targetField]: one } : { from: one, to: other };
  return { direction, ...named, [TEXT_FIELDS[verb] ?? 'text']: text };
}

export async function writeReply(
  [first, ...rest]: [Decision, ...Decision[]],
  prompt: ParsedPrompt,
): Promise<MockReply> {
  const further = rest.map(({ note: { step, clicked } }) => ({ step, clicked }));
  const note = JSON.stringify({ ...first.note, ...(rest.length > 0 && { further }) });
  const noteAt = (index: number): object => (index === 0 ? { note } : {});
  const actions = await Promise.all(
    [first, ...rest].map(async ({ action }) => ({ ...action, targets: await writeTargets(action, prompt) })),
  );
  if (prompt.tools) {
    const calls = actions.map((action, index) => ({
      id: `call_${prompt.turn}_${index}`,
      type: 'function',
      function: {
        name: action.verb,
        arguments: JSON.stringify({ ...noteAt(index), ...asFields(action, 'target') }),
      },
    }));
    return { content: null, tool_calls: calls };
  }
  if (!prompt.wantsJson) return { content: [`Note: ${note}`, ...actions.map(asLine)].join('\n') };
  const objects = actions.map((action, index) => ({
    ...noteAt(index),
    action: action.verb,
    ...asFields(action, 'selector'),
  }));
  return { content: JSON.stringify(rest.length > 0 ? objects : objects[0]) };
}
