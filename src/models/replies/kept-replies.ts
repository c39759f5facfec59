import { createHash } from 'node:crypto';
import { appendFileSync, existsSync } from 'node:fs';
import { z } from 'zod';
import type { Call, Model, Reply } from '../model.js';
import { type EpisodeKey, keyOf } from '../../records/episode.js';
import { readLog } from '../../records/folder.js';
import { replySchema } from '../../records/trace.js';

export const keptReplySchema = replySchema.extend({ ms: z.number(), waitMs: z.number() });
const keptSchema = z.object({ call: z.string(), reply: keptReplySchema });

/** Replies that were paid for, by a digest of the call. */
export interface KeptReplies {
  find(call: string, episode: EpisodeKey): Reply | undefined | Promise<Reply | undefined>;
  keep(call: string, episode: EpisodeKey, reply: Reply): void | Promise<void>;
}

/** Finds what earlier attempts at the run left in `file`, and adds to it. */
export function repliesIn(file: string): KeptReplies {
  const kept = new Map(
    (existsSync(file) ? readLog(keptSchema, file) : []).map(({ call, reply }) => [call, reply]),
  );
  return {
    find: (call) => kept.get(call),
    keep: (call, _, reply) => appendFileSync(file, `\n${JSON.stringify({ call, reply })}`),
  };
}

function digestOf({ episode, step, prompt: { instructions, text, image } }: Call): string {
  const hash = createHash('sha256').update(JSON.stringify([keyOf(episode), step, instructions, text]));
  return hash.update(image?.data ?? '').digest('base64');
}

/**
 * Keeps each reply as it arrives. When an episode that was cut short is played again, the steps that are asked
 * just as before are answered from there, and are not paid for twice.
 */
export function keepingReplies(models: Model[], kept: KeptReplies): Model[] {
  return models.map((model) => ({
    ...model,
    async complete(given) {
      const call = digestOf(given);
      const earlier = await kept.find(call, given.episode);
      if (earlier) return earlier;
      const reply = await model.complete(given);
      await kept.keep(call, given.episode, reply);
      return reply;
    },
  }));
}
