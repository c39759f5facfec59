// Large run folders, made by copying a few episodes that were really played.
import { linkSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Episode, EpisodeKey } from '../../src/records/episode.js';
import { FILES, TRACE_FILE } from '../../src/records/files.js';
import { readRun } from '../../src/records/folder.js';
import { plannedEpisodes, type Run, type RunInfo } from '../../src/records/run.js';
import { seededRandom } from '../../src/tasks/random.js';
import { routebench } from './command.js';
import type { Stage } from './row.js';

const SEEDS = 5;

export interface Sample extends Run {
  folder: string;
}

export async function play(stage: Stage, ...flags: string[]): Promise<Sample> {
  const folder = stage.fresh('played');
  await routebench('run', '--out', folder, ...flags);
  return { folder, ...readRun(folder) };
}

/** Each trace is a file of its own, as in a real run. Images are hard links, to spare the disk. */
function copyTrace(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from))
    if (name === TRACE_FILE) writeFileSync(join(to, name), readFileSync(join(from, name)));
    else linkSync(join(from, name), join(to, name));
}

/** Writes a run of `keys`, each a copy of one of the sample's episodes on the same route, changed by `vary`. */
export function writeCopies(
  folder: string,
  sample: Sample,
  info: RunInfo,
  keys: EpisodeKey[],
  vary: (episode: Episode) => Partial<Episode> = () => ({}),
): string {
  mkdirSync(folder, { recursive: true });
  const lines = keys.map((key) => {
    const originals = sample.episodes.filter(({ route }) => route === key.route);
    const original = originals[key.seed % originals.length]!;
    const trace = `${FILES.traces}/${key.task}/${key.route}-${key.seed}`;
    copyTrace(join(sample.folder, original.trace), join(folder, trace));
    return `${JSON.stringify({ ...original, ...vary(original), ...key, trace })}\n`;
  });
  writeFileSync(join(folder, FILES.info), JSON.stringify(info));
  writeFileSync(join(folder, FILES.journal), lines.join(''));
  return folder;
}

export interface Shape {
  episodes: number;
  routes: number;
  seeds?: number;
  /** Runs that differ only in this are reruns of one suite. */
  luck?: string;
  shard?: RunInfo['shard'];
}

/** A run as a real model leaves it, with noisy outcomes and tokens, and at least that many episodes. */
export function storedRun(stage: Stage, shape: Shape): Promise<string> {
  return stage.once(JSON.stringify(shape), async () => {
    const sample = await stage.once('sample', () =>
      play(stage, '--route', 'extended', '--task', 'sign-in,chart-value'),
    );
    const { settings, tasks } = sample.info;
    const model = 'openai:sample';
    const { seeds = SEEDS } = shape;
    const info: RunInfo = {
      ...sample.info,
      kind: 'real',
      shard: shape.shard,
      settings: {
        ...settings,
        routes: settings.routes.slice(0, shape.routes),
        models: [model],
        seeds,
      },
      tasks: Array.from({ length: Math.ceil(shape.episodes / shape.routes / seeds) }, (_, index) => ({
        ...tasks[index % tasks.length]!,
        id: `task-${index + 1}`,
        category: `category-${(index % 9) + 1}`,
      })),
    };
    const random = seededRandom(`${stage.seed} ${shape.luck}`);
    return writeCopies(stage.fresh('run'), sample, info, plannedEpisodes(info), ({ tokens }) => {
      const passes = random.int(1, 4) > 1;
      const input = tokens.input + random.int(0, 200);
      return {
        outcome: passes ? 'pass' : 'fail',
        reason: passes ? undefined : 'wrong-answer',
        tokens: { ...tokens, input, estimated: false },
        cost: { amount: input / 1e6, currency: 'USD' },
        answeredBy: ['sample'],
      };
    });
  });
}
