import { createHash } from 'node:crypto';
import { z } from 'zod';
import { type PageAction, pageActionSchema, targetsOf } from '../../../actions/index.js';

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

/** An action with its targets as marks. A key press also notes what had the focus. */
export type Move = PageAction<Mark> & { focus?: string };

/** Format 1 first called every target `mark` and every string `text`. */
function withCurrentKeys(stored: unknown): unknown {
  if (typeof stored !== 'object' || stored === null) return stored;
  const { mark, text, ...move } = stored as Record<string, unknown>;
  const textKey = { select: 'option', press: 'key', goto: 'url' }[String(move.verb)] ?? 'text';
  return { [move.verb === 'drag' ? 'from' : 'target']: mark, [textKey]: text, ...move };
}

const moveSchema = z.preprocess(
  withCurrentKeys,
  pageActionSchema(markSchema).and(z.object({ focus: z.string().optional() })),
);

export const marksOf = (move: Move): Mark[] => targetsOf<Mark>(move);

/** What a move types, chooses, presses, opens or waits for. */
export const argumentOf = (move: Move): string =>
  (Object.entries(move).find(
    ([key, value]) => typeof value === 'string' && !/^(verb|focus|direction)$/.test(key),
  )?.[1] as string) ?? '';

/** The page before a step, or at the end. */
const sightSchema = z.object({
  address: z.string(),
  /** What the page said of things that the goal names. All of it must hold again. */
  facts: digests,
  /** All of its text and state, and the screenshot if the model was shown one. */
  whole: z.string(),
  picture: z.string().optional(),
  /** Whether what the model did here may depend on all that it had seen so far. */
  isDerived: z.boolean().optional(),
});
export type Sight = z.infer<typeof sightSchema>;

/** What a step did to the page. */
const effectSchema = z.object({
  /** The lines that it brought, and those of them that show a value of `data`. */
  gained: digests,
  echoes: digests,
  changed: z.boolean(),
});
export type Effect = z.infer<typeof effectSchema>;

export const entrySchema = z.object({
  /** A step with no move could not be verified, so the model makes it each time. */
  steps: z.array(sightSchema.extend({ move: moveSchema.optional(), effect: effectSchema })),
  end: sightSchema.extend({ answer: z.string() }),
});
export type Entry = z.infer<typeof entrySchema>;

export function digest(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, 16);
}

export const pictureOf = (screenshot: Buffer): string => digest(screenshot.toString('base64'));
