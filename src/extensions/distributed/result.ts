import { z } from 'zod';
import { type Image, ModelError } from '../../models/model.js';
import { episodeSchema } from '../../records/episode.js';
import { stepSchema } from '../../records/trace.js';
import type { Played } from '../../runner/episode.js';
import type { Result } from '../../runner/pool.js';
import { readMessage } from './protocol.js';

const imageSchema = z.object({
  width: z.number(),
  height: z.number(),
  // It becomes the ending of a file's name.
  type: z.templateLiteral(['image/', z.string().regex(/^[\w.+-]{1,40}$/)]),
  data: z.string().transform((text) => Buffer.from(text, 'base64')),
});

const resultSchema = z.object({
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

/** An episode with its trace and images, as text. Of an error only the sentence goes: the rest may hold a request. */
export function packResult({ episode, steps, output, error }: Played): string {
  const pack = ({ width, height, type, data }: Image): object => ({
    width,
    height,
    type,
    data: data.toString('base64'),
  });
  return JSON.stringify({
    episode,
    steps: steps.map((step) => ({
      ...step,
      image: step.image && pack(step.image),
      earlierImages: step.earlierImages?.map(pack),
    })),
    output,
    error: error instanceof ModelError ? { kind: error.kind, message: error.message } : undefined,
  });
}

export function unpackResult(text: string): Result | undefined {
  return readMessage(resultSchema, text);
}
