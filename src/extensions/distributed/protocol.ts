// What a worker and its coordinator say to each other. None of it is a key, or tells a worker what to load or call.
import { z } from 'zod';
import { billSchema, chargeSchema } from '../../models/spending/ledger.js';
import { CALL_OUTCOMES } from '../../models/spending/call-gate.js';
import { episodeKeySchema } from '../../records/episode.js';
import { replyKeySchema, savedReplySchema } from '../../models/replies/reply-store.js';

/** Of every key and channel. A run's BullMQ queue is named by the run's id, so all its keys begin alike. */
export const PREFIX = 'routebench';

export const idSchema = z.string().regex(/^[\w-]{1,80}$/);

export const names = {
  runs: `${PREFIX}:runs`,
  everythingOf: (run: string): string => `${PREFIX}:${run}:*`,
  offer: (run: string): string => `${PREFIX}:${run}:offer`,
  result: (run: string, ticket: string): string => `${PREFIX}:${run}:result:${ticket}`,
  requests: (run: string): string => `${PREFIX}:${run}:requests`,
  answers: (run: string, worker: string): string => `${PREFIX}:${run}:answers:${worker}`,
  over: (run: string): string => `${PREFIX}:${run}:over`,
};

/** How often to show signs of life, and to repeat what has had no answer. */
export const pulseMs = (timeoutMs: number): number => Math.min(1000, timeoutMs / 8);

const nothing = z.object({});
const line = z.string().max(2000);

/** What a worker may ask, and the answer. Each is repeated until it is answered, so each is safe to serve twice. */
export const REQUESTS = {
  refuse: { ask: z.object({ name: line, cause: line }), answer: nothing },
  join: { ask: z.object({ name: line, slots: z.number().int().positive(), browser: line }), answer: nothing },
  beat: { ask: nothing, answer: nothing },
  leave: { ask: nothing, answer: nothing },
  /** No key: the ticket is spent, or another's. `again`: the episode was cut short elsewhere. */
  claim: {
    ask: z.object({ ticket: idSchema }),
    answer: z.object({ key: episodeKeySchema.optional(), again: z.boolean().optional() }),
  },
  /** `refusal` says why the budget does not cover the call. */
  open: {
    ask: z.object({ call: idSchema, model: z.string(), likely: chargeSchema, ceiling: chargeSchema }),
    answer: z.object({ refusal: line.optional() }),
  },
  end: {
    ask: z.object({ call: idSchema, bill: billSchema, ending: z.enum(CALL_OUTCOMES) }),
    answer: nothing,
  },
  find: { ask: z.object({ key: replyKeySchema }), answer: z.object({ found: z.array(savedReplySchema) }) },
  keep: { ask: z.object({ key: replyKeySchema, saved: savedReplySchema }), answer: nothing },
  /** `missing`: Redis lost the result, so it must be stored again. */
  done: { ask: z.object({ ticket: idSchema }), answer: z.object({ missing: z.boolean().optional() }) },
};

export type Kind = keyof typeof REQUESTS;
export type Ask<K extends Kind> = z.infer<(typeof REQUESTS)[K]['ask']>;
export type Answer<K extends Kind> = z.infer<(typeof REQUESTS)[K]['answer']>;

export const requestSchema = z.object({
  id: z.number(),
  worker: idSchema,
  kind: z.enum(Object.keys(REQUESTS) as Kind[]),
  ask: z.unknown(),
});

/** With no `answer`, the coordinator has given the worker up. */
export const responseSchema = z.object({ id: z.number(), answer: z.unknown().optional() });

/** Nothing, for text that is not what it should be. */
export function readMessage<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
