import { z } from 'zod';

const count = z.number().int().nonnegative();
const ms = z.number().nonnegative();

export const moneySchema = z.object({ amount: z.number().nonnegative(), currency: z.string() });
export type Money = z.infer<typeof moneySchema>;

/** `input` includes `cached` and `cacheWrites`, and `output` includes `reasoning`. */
export const usageSchema = z.object({
  input: count,
  output: count,
  cached: count,
  /** Input that was written to the provider's cache, which some charge more for. */
  cacheWrites: count.optional(),
  reasoning: count,
  /** Whether any of it is an estimate, not a provider's count. */
  estimated: z.boolean(),
});
export type Usage = z.infer<typeof usageSchema>;
export const NO_USAGE: Readonly<Usage> = { input: 0, output: 0, cached: 0, reasoning: 0, estimated: false };

/**
 * `wait` is the time before the successful attempt was sent: preparing it, rate limits and failed attempts. `queue` is
 * waiting for this machine's CPU. Neither is latency. On a mock run, `model` is the reader's time.
 */
export const phasesSchema = z.object({
  observe: ms,
  model: ms,
  act: ms,
  settle: ms,
  wait: ms,
  queue: ms.optional(),
});
export type Phases = z.infer<typeof phasesSchema>;

/** Why hybrid sent an image. */
export const escalationCauseSchema = z.enum([
  'look',
  'no-change',
  'repeat',
  'failed-target',
  'give-up',
  'unreadable',
]);
export type EscalationCause = z.infer<typeof escalationCauseSchema>;

/** Where a click by coordinates fell. */
export const aimSchema = z.object({
  /** CSS pixels from the model's point to the control that it described, or else to the nearest. 0 is a hit; null means that none was in view. */
  miss: z.number().nonnegative().nullable(),
  /** Whether the route moved it. */
  corrected: z.boolean(),
});
export type Aim = z.infer<typeof aimSchema>;

const failReasonSchema = z.enum([
  'wrong-answer',
  'wrong-state',
  'gave-up',
  'step-limit',
  'loop',
  'bad-replies',
  'prompt-too-long',
  // With `--match targets`: the recorded actions no longer work.
  'replay-diverged',
  // Only an external agent can end in these ways.
  'crash',
  'time-limit',
  'flood',
]);
export type FailReason = z.infer<typeof failReasonSchema>;

const errorReasonSchema = z.enum(['provider', 'browser', 'site', 'harness', 'budget']);

/** `seed` and `repeat` count from 1. */
export const episodeKeySchema = z.object({
  task: z.string(),
  seed: count,
  repeat: count,
  route: z.string(),
  model: z.string(),
});
export type EpisodeKey = z.infer<typeof episodeKeySchema>;

/** One line of `episodes.jsonl`. */
export const episodeSchema = episodeKeySchema.extend({
  outcome: z.enum(['pass', 'fail', 'error']),
  reason: z.union([failReasonSchema, errorReasonSchema]).optional(),
  /** Why it passed, failed or broke, in a sentence. */
  detail: z.string(),
  /** On a suite that other tools score by a looser rule: whether it passes by that rule. */
  lenient: z.boolean().optional(),
  goal: z.string(),
  answer: z.string().optional(),
  /** Model calls. */
  steps: count,
  /** What the step limit counted. When absent, it is `steps`. */
  actions: count.optional(),
  images: count,
  /** `observation` is the estimated part of `input` that was the page's text and images. */
  tokens: usageSchema.extend({ observation: count }),
  /** Null when unknown. */
  cost: moneySchema.nullable(),
  ms: phasesSchema,
  escalations: z.array(z.object({ step: count, cause: escalationCauseSchema })),
  /** On routes that name targets by coordinates: each point that was clicked, typed at or chosen from. */
  aims: z.array(aimSchema.extend({ step: count })).optional(),
  /** Counts of replies with no usable action, with repaired syntax, and cut off at the output limit. */
  replies: z.object({ bad: count, repaired: count, cutOff: count }),
  /** Whether the provider seems to have cut a prompt. */
  promptCut: z.boolean(),
  /** Set if an external agent sent an image as base64 text. */
  imageAsText: z.boolean().optional(),
  answeredBy: z.array(z.string()),
  /** The companies that ran the model, when the provider passes calls on to others. */
  hosts: z.array(z.string()).optional(),
  /** The folder of its trace, relative to the run folder, with forward slashes. */
  trace: z.string(),
});
export type Episode = z.infer<typeof episodeSchema>;

export function keyOf({ task, seed, repeat, route, model }: EpisodeKey): string {
  return JSON.stringify([task, seed, repeat, route, model]);
}
