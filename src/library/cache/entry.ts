import { createHash } from 'node:crypto';
import { z } from 'zod';

export const FORMAT = 1;

const point = z.object({ x: z.number(), y: z.number() });
const digests = z.array(z.string());

/** What tells a control from all others, with no position in it. */
const markSchema = z.object({
  role: z.string(),
  name: z.string(),
  /** Its kind and its state before the action, so that a ticked box is not unticked. */
  state: z.string(),
  /** `goal`: by the words of its row that the goal names. `place`: by the words round it. `list`: by the whole list. */
  by: z.enum(['goal', 'place', 'list']),
  context: digests,
  at: point.optional(),
});
export type Mark = z.infer<typeof markSchema>;

const moveSchema = z.discriminatedUnion('verb', [
  z.object({ verb: z.enum(['click', 'double_click', 'hover']), mark: markSchema }),
  z.object({ verb: z.enum(['type', 'select']), mark: markSchema, text: z.string() }),
  z.object({ verb: z.literal('drag'), mark: markSchema, to: markSchema }),
  z.object({ verb: z.literal('press'), text: z.string(), focus: z.string() }),
  z.object({ verb: z.enum(['goto', 'wait']), text: z.string() }),
  z.object({
    verb: z.literal('scroll'),
    direction: z.enum(['up', 'down', 'left', 'right']),
    mark: markSchema.optional(),
  }),
  z.object({ verb: z.literal('back') }),
]);
export type Move = z.infer<typeof moveSchema>;

/** The page before a step, or at the end. */
const sightSchema = z.object({
  address: z.string(),
  /** What the page said of things that the goal names. All of it must hold again. */
  facts: digests,
  /** All of its text and state. Absent once the model had seen a picture, which this does not cover. */
  whole: z.string().optional(),
  /** Whether what the model did here may depend on all that it had read so far. */
  isDerived: z.boolean().optional(),
});
export type Sight = z.infer<typeof sightSchema>;

export const entrySchema = z.object({
  /** A step with no move could not be verified, so the model makes it each time. */
  steps: z.array(sightSchema.extend({ move: moveSchema.optional() })),
  end: sightSchema.extend({
    answer: z.string(),
    /** The lines that the last step brought, and those of them that show a value of `data`. */
    gained: digests,
    echoes: digests,
    changed: z.boolean(),
  }),
});
export type Entry = z.infer<typeof entrySchema>;

export function digest(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, 16);
}

/** The names of `data` count, and its values do not. */
export function keyOf(address: string, goal: string, names: string[]): string {
  return digest(address, goal, names);
}
