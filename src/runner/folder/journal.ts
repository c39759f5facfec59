import {
  appendFileSync,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  truncateSync,
} from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { writeFileAtomic } from '../../base/files.js';
import { UsageError } from '../../base/errors.js';
import type { Image } from '../../models/model.js';
import { type Episode, type EpisodeKey, keyOf } from '../../records/episode.js';
import { FILES, TRACE_FILE } from '../../records/files.js';
import { readJournal } from '../../records/folder.js';
import type { RunInfo } from '../../records/run.js';
import { type StepRecord, stepSchema, type Trace } from '../../records/trace.js';
import type { EpisodeJob } from '../episode.js';

/** An episode's record and steps, whether it was played here or on another machine. */
export interface EpisodeData {
  episode: Omit<Episode, 'trace'>;
  steps: (Omit<StepRecord, 'image' | 'earlierImages'> & { image?: Image; earlierImages?: Image[] })[];
  output?: string;
}

/** A hard link is safe, since a trace's files are never changed in place. Across disks there is none, so it is copied. */
function linkOrCopy(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
}

function fileName(text: string): string {
  return text.replace(/[^\p{L}\p{N}.-]+/gu, '_').slice(-60);
}

/** Writes a run folder, so that neither being killed nor a full disk loses a recorded episode. The caller locks the folder. */
export class Journal {
  private readonly traces = new Set<string>();

  constructor(private readonly folder: string) {}

  /** Writes `run.json`, and keeps the episodes of earlier attempts. */
  begin(info: RunInfo): void {
    const earlier = readJournal(this.folder);
    for (const { trace } of earlier) this.traces.add(trace.toLowerCase());
    // Writing it again drops a last line that a crash cut short.
    writeFileAtomic(this.path, earlier.map((episode) => `${JSON.stringify(episode)}\n`).join(''));
    writeFileAtomic(join(this.folder, FILES.info), `${JSON.stringify(info, null, 2)}\n`);
  }

  /** Undoes `begin`, for a new run that was called off before its first episode. */
  discard(): void {
    for (const name of [FILES.info, FILES.journal]) rmSync(join(this.folder, name));
  }

  /** The jobs that have neither passed nor failed yet. */
  unscored(jobs: EpisodeJob[]): EpisodeJob[] {
    const scored = new Set(
      readJournal(this.folder)
        .filter(({ outcome }) => outcome !== 'error')
        .map(keyOf),
    );
    return jobs.filter(({ key }) => !scored.has(keyOf(key)));
  }

  /** The trace goes first: a line in the journal means that all of the episode is on disk. */
  async add(played: EpisodeData, instructions: string, tools?: Trace['tools']): Promise<Episode> {
    const { episode } = played;
    const record = { ...episode, trace: this.newTrace(episode) };
    await writeTrace(join(this.folder, record.trace), { instructions, tools }, played);
    this.append(record);
    return record;
  }

  /** Takes an episode from another run's folder. Its trace is named afresh, since two folders may use one name. */
  copy(episode: Episode, from: string): void {
    const source = resolve(from, episode.trace);
    if (!source.startsWith(resolve(from, FILES.traces) + sep) || !existsSync(join(source, TRACE_FILE)))
      throw new UsageError(`${from} lacks the trace ${episode.trace}; copy the whole of that folder.`);
    const record = { ...episode, trace: this.newTrace(episode) };
    const target = join(this.folder, record.trace);
    mkdirSync(target, { recursive: true });
    for (const file of readdirSync(source, { withFileTypes: true }).filter((entry) => entry.isFile()))
      linkOrCopy(join(source, file.name), join(target, file.name));
    this.append(record);
  }

  private append(record: Episode): void {
    const { size } = statSync(this.path);
    try {
      appendFileSync(this.path, `${JSON.stringify(record)}\n`);
    } catch (error) {
      // A full disk leaves part of the line, which a later line would join and spoil.
      truncateSync(this.path, size);
      throw error;
    }
  }

  private get path(): string {
    return join(this.folder, FILES.journal);
  }

  /** A folder for the trace that no other has, even on a file system that ignores case. */
  private newTrace({ task, route, model, seed, repeat }: EpisodeKey): string {
    const base = `${FILES.traces}/${fileName(task)}/${fileName(route)}-${fileName(model)}-s${seed}-r${repeat}`;
    let name = base;
    for (let attempt = 2; this.traces.has(name.toLowerCase()); attempt++) name = `${base}-${attempt}`;
    this.traces.add(name.toLowerCase());
    return name;
  }
}

async function writeTrace(
  folder: string,
  setUp: Pick<Trace, 'instructions' | 'tools'>,
  { steps, output }: EpisodeData,
): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  const save = async (image: Image, name: string): Promise<StepRecord['image']> => {
    const file = `${name}.${image.type.slice('image/'.length)}`;
    await writeFile(join(folder, file), image.data);
    return { ...image, file };
  };
  const trace: Trace = { ...setUp, steps: [], output };
  for (const [index, step] of steps.entries()) {
    const image = step.image && (await save(step.image, `${index + 1}`));
    const earlier = step.earlierImages?.map((each, place) => save(each, `${index + 1}-${place + 1}`));
    const earlierImages = earlier?.length ? await Promise.all(earlier) : undefined;
    trace.steps.push(stepSchema.parse({ ...step, image, earlierImages }));
  }
  await writeFile(join(folder, TRACE_FILE), `${JSON.stringify(trace, null, 2)}\n`);
}
