import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { parseJson } from '../base/values.js';
import { messageOf, UsageError } from '../base/errors.js';
import { readText, writeFileAtomic } from '../base/files.js';
import { type Episode, episodeSchema, keyOf } from './episode.js';
import { FILES, TRACE_FILE } from './files.js';
import { FORMAT, plannedEpisodes, type Run, type RunInfo, runInfoSchema } from './run.js';
import { type Trace, traceSchema } from './trace.js';

/** Validates JSON text; `where` names it in the error. A `format` newer than ours is named as such. */
export function parseRecord<T>(schema: z.ZodType<T>, text: string, where: string): T {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${where} is not valid JSON: ${messageOf(error)}.`);
  }
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const format = (data as { format?: unknown } | null)?.format;
  if (typeof format === 'number' && format > FORMAT)
    throw new UsageError(`${where} has format ${format}, and this routebench reads ${FORMAT}; upgrade it.`);
  const [issue] = parsed.error.issues;
  throw new UsageError(`${where} is wrong at ${issue?.path.join('.') || 'the top'}: ${issue?.message}.`);
}

/** Reads JSON lines, skipping any that a crash cut short. Writers start each line with a line break, so the next one is unharmed. */
export function readLog<T>(schema: z.ZodType<T>, path: string): T[] {
  const lines = readText(path).split('\n');
  return lines.flatMap((line, index) =>
    parseJson(line) === undefined ? [] : [parseRecord(schema, line, `${path} line ${index + 1}`)],
  );
}

export function readRunInfo(folder: string): RunInfo {
  const path = join(folder, FILES.info);
  if (!existsSync(path)) throw new UsageError(`${folder} is not a run folder: it has no ${FILES.info}.`);
  return parseRecord(runInfoSchema, readText(path), path);
}

/** Sets some fields of `run.json`, and returns the new record. */
export function updateRunInfo(folder: string, fields: Partial<RunInfo>): RunInfo {
  const info = { ...readRunInfo(folder), ...fields };
  writeFileAtomic(join(folder, FILES.info), `${JSON.stringify(info, null, 2)}\n`);
  return info;
}

/** The journal's records in order. A last line that a crash cut short is no record. */
export function readJournal(folder: string): Episode[] {
  const path = join(folder, FILES.journal);
  const lines = existsSync(path) ? readText(path).split('\n') : [];
  return lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    try {
      return [parseRecord(episodeSchema, line, `${path} line ${index + 1}`)];
    } catch (error) {
      if (index === lines.length - 1) return [];
      throw error;
    }
  });
}

export function readRun(folder: string): Run {
  const info = readRunInfo(folder);
  const latest = new Map<string, Episode>();
  for (const episode of readJournal(folder)) {
    const earlier = latest.get(keyOf(episode));
    if (earlier && earlier.outcome !== 'error')
      throw new UsageError(`${join(folder, FILES.journal)} scores ${keyOf(episode)} twice; remove one line.`);
    latest.set(keyOf(episode), episode);
  }
  const episodes = plannedEpisodes(info).flatMap((key) => latest.get(keyOf(key)) ?? []);
  if (episodes.length < latest.size)
    throw new UsageError(`${join(folder, FILES.journal)} holds episodes that ${FILES.info} does not plan.`);
  return { info, episodes };
}

export function readTrace(folder: string, episode: Episode): Trace {
  const path = join(folder, episode.trace, TRACE_FILE);
  return parseRecord(traceSchema, readText(path), path);
}
