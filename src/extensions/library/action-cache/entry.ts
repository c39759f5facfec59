// The action cache keeps the steps by which a model reached a goal, so that the next call needs no model. For
// "Add ${product} to the cart", an entry says: on this path, click the "Add to cart" in the row of ${product}; the page
// then gains "In your cart: ${product}". recorder.ts writes entries, replay.ts verifies and takes their steps, and
// this file is their stored form.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { type PageAction, pageActionSchema } from '../../../actions/index.js';

export const CACHE_FORMAT = 1;

/** What tells a control from all others. */
const locatorSchema = z.object({
  role: z.string(),
  name: z.string(),
  /** Its kind and its state before the action, so that a ticked box is not unticked. */
  state: z.string(),
  /**
   * What `context` holds. `place`: the words round a control whose role and name are unique. For one of several alike,
   * `goal`: the words of the goal that are in its row, or else `list`: its whole row.
   */
  by: z.enum(['goal', 'place', 'list']),
  context: z.array(z.string()),
  at: z.object({ x: z.number(), y: z.number() }).optional(),
});
export type Locator = z.infer<typeof locatorSchema>;

/** An action with locators for targets. A key press also notes what had the focus. */
export type CachedAction = PageAction<Locator> & { focus?: string };

/** Format 1 first called every target `mark` and every string `text`. */
function withCurrentKeys(stored: unknown): unknown {
  if (typeof stored !== 'object' || stored === null) return stored;
  const { mark, text, ...action } = stored as Record<string, unknown>;
  const textKey = { select: 'option', press: 'key', goto: 'url' }[String(action.verb)] ?? 'text';
  return { [action.verb === 'drag' ? 'from' : 'target']: mark, [textKey]: text, ...action };
}

const actionSchema = z.preprocess(
  withCurrentKeys,
  pageActionSchema(locatorSchema).and(z.object({ focus: z.string().optional() })),
);

/** What an action types, chooses, presses, opens or waits for, or how far it drags. */
export const argumentOf = (action: CachedAction): string =>
  action.verb === 'drag_by'
    ? `${action.dx}, ${action.dy}`
    : ((Object.entries(action).find(
        ([key, value]) => typeof value === 'string' && !/^(verb|focus|direction)$/.test(key),
      )?.[1] as string) ?? '');

/** The page before a step, or at the end. */
const pageStateSchema = z.object({
  address: z.string(),
  /** All of its text and state, and the screenshot if the model was shown one. */
  whole: z.string(),
  picture: z.string().optional(),
  /** Whether what the model did here may depend on the page, so that every page so far must be exactly as it was. */
  isDerived: z.boolean().optional(),
});
export type PageState = z.infer<typeof pageStateSchema>;

const stepSchema = pageStateSchema.extend({
  /** Absent if its target could not be found again, so that the model takes this step each time. */
  move: actionSchema.optional(),
  /** What the step did to the page. The first release did not keep it, so its entries serve only unchanged pages. */
  change: z.string().optional(),
});

export const entrySchema = z.object({
  steps: z.array(stepSchema),
  end: pageStateSchema.extend({ answer: z.string() }),
});
export type CacheEntry = z.infer<typeof entrySchema>;

export function digest(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, 16);
}

export const pictureDigest = (screenshot: Buffer): string => digest(screenshot.toString('base64'));
