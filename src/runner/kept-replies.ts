import { createHash } from 'node:crypto';
import { appendFileSync, existsSync } from 'node:fs';
import { z } from 'zod';
import type { Call, Model } from '../models/model.js';
import { keyOf } from '../records/episode.js';
import { readLog } from '../records/folder.js';
import { replySchema } from '../records/trace.js';

const keptSchema = z.object({
  call: z.string(),
  reply: replySchema.extend({ ms: z.number(), waitMs: z.number() }),
});

function digestOf({ episode, step, prompt: { instructions, text, image } }: Call): string {
  const hash = createHash('sha256').update(JSON.stringify([keyOf(episode), step, instructions, text]));
  return hash.update(image?.data ?? '').digest('base64');
}

/**
 * Writes each reply to `file` as it arrives. When an episode that was cut short is played again, the steps
 * that are asked just as before are answered from there, and are not paid for twice.
 */
export function keepingReplies(models: Model[], file: string): Model[] {
  const kept = new Map(
    (existsSync(file) ? readLog(keptSchema, file) : []).map(({ call, reply }) => [call, reply]),
  );
  return models.map((model) => ({
    ...model,
    async complete(given) {
      const call = digestOf(given);
      const earlier = kept.get(call);
      if (earlier) return earlier;
      const reply = await model.complete(given);
      appendFileSync(file, `\n${JSON.stringify({ call, reply })}`);
      return reply;
    },
  }));
}
