// What a worker and its coordinator send each other. None of it is a key, or tells a worker what to load or call.
import { z } from 'zod';
import { type Image, ModelError } from '../../models/model.js';
import { replyKeySchema, savedReplySchema } from '../../models/replies/reply-store.js';
import { CALL_OUTCOMES } from '../../models/spending/call-limiter.js';
import { billSchema, chargeSchema } from '../../models/spending/ledger.js';
import { episodeSchema } from '../../records/episode.js';
import { stepSchema } from '../../records/trace.js';
import type { Played } from '../../runner/episode.js';

const text = z.string();

/** A worker repeats a request until it is answered, so each must be safe to serve twice. */
export const requestSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('join'), name: text, slots: z.number().int().positive(), browser: text }),
  z.object({ kind: z.literal('refuse'), name: text, cause: text }),
  z.object({ kind: z.literal('leave') }),
  z.object({ kind: z.literal('start-episode'), jobId: text }),
  z.object({
    kind: z.literal('open-call'),
    call: text,
    model: text,
    likely: chargeSchema,
    ceiling: chargeSchema,
  }),
  z.object({ kind: z.literal('end-call'), call: text, bill: billSchema, outcome: z.enum(CALL_OUTCOMES) }),
  z.object({ kind: z.literal('find-replies'), key: replyKeySchema }),
  z.object({ kind: z.literal('save-reply'), key: replyKeySchema, saved: savedReplySchema }),
]);
export type WorkerRequest<Kind = string> = z.infer<typeof requestSchema> & { kind: Kind };

/** The coordinator answers null instead when the worker should ask again. */
export const answerSchema = z.object({
  /** The coordinator has given this worker up, so it must stop and join afresh. */
  dropped: z.boolean().optional(),
  /** `again` means that an earlier play was cut short, and `cancelled` that the episode is no longer wanted. */
  play: z.enum(['first', 'again', 'cancelled']).optional(),
  /** Why the budget does not cover a call. */
  refusal: text.optional(),
  replies: z.array(savedReplySchema).optional(),
});
export type Answer = z.infer<typeof answerSchema>;

const imageSchema = z.object({
  width: z.number(),
  height: z.number(),
  // It becomes a file's extension.
  type: z.templateLiteral(['image/', z.string().regex(/^[\w.+-]{1,40}$/)]),
  data: z.string().transform((base64) => Buffer.from(base64, 'base64')),
});

/** Reads what `encodeResult` wrote. */
export const resultSchema = z.object({
  episode: episodeSchema.omit({ trace: true }),
  steps: z.array(
    stepSchema.extend({ image: imageSchema.optional(), earlierImages: z.array(imageSchema).optional() }),
  ),
  output: z.string().optional(),
  error: z
    .object({ kind: z.enum(['fatal', 'budget', 'too-long', 'failed']), message: z.string() })
    .transform(({ kind, message }) => new ModelError(kind, message))
    .optional(),
});

/** An episode job's return value. Only the message of an error is sent, since the rest may hold a request's headers. */
export function encodeResult({ episode, steps, output, error }: Played): object {
  const encode = (image: Image): object => ({ ...image, data: image.data.toString('base64') });
  return {
    episode,
    steps: steps.map((step) => ({
      ...step,
      image: step.image && encode(step.image),
      earlierImages: step.earlierImages?.map(encode),
    })),
    output,
    error: error instanceof ModelError ? { kind: error.kind, message: error.message } : undefined,
  };
}
