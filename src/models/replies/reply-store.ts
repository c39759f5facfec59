// An episode that was cut short (by Ctrl-C, a crash, a lost browser or a lost worker) is played again from its start.
// Each reply is saved as it arrives, so the steps that ask the same again are not paid for twice.
//
//   const model = reusingReplies(paidModel, fileReplyStore('run/replies.jsonl'));
//
// A store only saves and finds plain data. `reusingReplies` decides what matches, by the rule in request-difference.ts.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { type EpisodeKey, episodeKeySchema, keyOf } from '../../records/episode.js';
import { FILES } from '../../records/files.js';
import { readLog } from '../../records/folder.js';
import { replySchema } from '../../records/trace.js';
import type { Model, ModelCall } from '../model.js';
import { allTexts, base64Of, hasBytes, imagesOf } from '../request.js';
import { imagesDifference } from './request-difference.js';

export const replyKeySchema = z.object({
  episode: episodeKeySchema,
  /** A digest of the episode, the step's number and the request's text. */
  text: z.string(),
  /** The same, with the images' bytes too. */
  exact: z.string(),
});
export type ReplyKey = z.infer<typeof replyKeySchema>;

const timedReplySchema = replySchema.extend({ ms: z.number(), waitMs: z.number() });

export const savedReplySchema = z.object({
  /** The `exact` digest of the request that it answered. */
  exact: z.string(),
  reply: timedReplySchema,
  /** That request's images, in base64. If they were not kept, only an identical request matches. */
  images: z.array(z.object({ width: z.number(), height: z.number(), data: z.string() })).optional(),
});
export type SavedReply = z.infer<typeof savedReplySchema>;

export interface ReplyStore {
  /** The replies that were saved with this key's `text`. */
  find(key: ReplyKey): SavedReply[] | Promise<SavedReply[]>;
  save(key: ReplyKey, saved: SavedReply): void | Promise<void>;
}

/** Both digests are a stored format: `replies.jsonl` holds them. */
function replyKeyOf({ episode, step, request }: ModelCall): ReplyKey {
  const hash = createHash('sha256').update(JSON.stringify([keyOf(episode), step, ...allTexts(request)]));
  const text = hash.copy().digest('base64');
  for (const { data } of imagesOf(request).filter(hasBytes)) hash.update(data);
  return { episode, text, exact: hash.digest('base64') };
}

async function matches({ exact, images }: SavedReply, key: ReplyKey, call: ModelCall): Promise<boolean> {
  if (exact === key.exact) return true;
  const earlier = images?.map((image) => ({ ...image, data: Buffer.from(image.data, 'base64') }));
  return earlier !== undefined && (await imagesDifference(earlier, call.request)) === undefined;
}

export function reusingReplies(model: Model, store: ReplyStore): Model {
  return {
    ...model,
    async complete(call) {
      // An external agent needs the provider's whole body, which is not saved.
      if (call.request.original) return model.complete(call);
      const key = replyKeyOf(call);
      for (const saved of await store.find(key)) if (await matches(saved, key, call)) return saved.reply;
      const reply = await model.complete(call);
      const images = imagesOf(call.request)
        .filter(hasBytes)
        .map(({ width, height, data }) => ({ width, height, data: base64Of(data) }));
      await store.save(key, { exact: key.exact, reply, images });
      return reply;
    },
  };
}

/** A store for the plays of one episode. */
export function memoryReplyStore(): ReplyStore {
  const replies = new Map<string, SavedReply[]>();
  const find = ({ text }: ReplyKey): SavedReply[] => replies.get(text) ?? [];
  return { find, save: (key, saved) => void replies.set(key.text, [...find(key), saved]) };
}

/** A line of `replies.jsonl`. `call` is the `exact` digest. Format 1 allows a line to have no `text`. */
const lineSchema = z.object({ call: z.string(), text: z.string().optional(), reply: timedReplySchema });
type ReplyLine = z.infer<typeof lineSchema>;

export interface FileReplyStore extends ReplyStore {
  /** Frees the memory and disk that an episode's replies take, once it has been scored. */
  forget(episode: EpisodeKey): void;
}

/** Keeps replies in `file` and their requests' images in a folder beside it, so that they outlive the process. */
export function fileReplyStore(file: string): FileReplyStore {
  const lines = new Map<string, ReplyLine[]>();
  const linesAt = (digest: string): ReplyLine[] => lines.get(digest) ?? [];
  const add = (line: ReplyLine, digest = line.text ?? line.call): unknown =>
    lines.set(digest, [...linesAt(digest), line]);
  for (const line of existsSync(file) ? readLog(lineSchema, file) : []) add(line);
  /** The `text` digests that this process has saved, by episode. */
  const savedHere = new Map<string, string[]>();

  const nameFor = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);
  const folderOf = (episode: EpisodeKey): string =>
    join(dirname(file), FILES.replyImages, nameFor(keyOf(episode)));
  const imagesFile = (episode: EpisodeKey, exact: string): string =>
    join(folderOf(episode), `${nameFor(exact)}.json`);

  function readImages(path: string): SavedReply['images'] {
    try {
      return savedReplySchema.shape.images.parse(JSON.parse(readFileSync(path, 'utf8')));
    } catch {
      // The request had none, or the file was not copied with the run. An identical request still matches.
      return undefined;
    }
  }

  return {
    find: ({ episode, text, exact }) =>
      [...new Set([text, exact])]
        .flatMap(linesAt)
        .map(({ call, reply }) => ({ exact: call, reply, images: readImages(imagesFile(episode, call)) })),
    save({ episode, text, exact }, { reply, images }) {
      const line = { call: exact, text, reply };
      // The line break goes first, to close any line that a crash left unfinished.
      appendFileSync(file, `\n${JSON.stringify(line)}`);
      add(line);
      savedHere.set(keyOf(episode), [...(savedHere.get(keyOf(episode)) ?? []), text]);
      if (!images?.length) return;
      mkdirSync(folderOf(episode), { recursive: true });
      writeFileSync(imagesFile(episode, exact), JSON.stringify(images));
    },
    forget(episode) {
      for (const text of savedHere.get(keyOf(episode)) ?? []) lines.delete(text);
      savedHere.delete(keyOf(episode));
      rmSync(folderOf(episode), { recursive: true, force: true });
    },
  };
}
