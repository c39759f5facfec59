// `--until-decided` plays the shuffled tasks in batches, and looks at the results after each. No episode of a batch
// begins before the last look has been taken, so workers, interruptions and the queue change neither what is played
// nor what is decided. The rule itself is in report/analysis/sequential.ts.
import { UsageError } from '../base/errors.js';
import { keyOf } from '../records/episode.js';
import { readJournal, readRun, updateRunInfo } from '../records/folder.js';
import { shuffledTasks } from '../records/order.js';
import { plannedEpisodes, type RunInfo, type Sequential, upToLook } from '../records/run.js';
import { takeLook } from '../report/analysis/sequential.js';
import { count } from '../report/format.js';
import { lookSchedule } from '../report/stats/group-sequential.js';
import type { EpisodeJob } from './episode.js';

/** An error delays the decision, so its episode is played again before the look. */
const MOST_ATTEMPTS = 2;
/** With a larger share of errors than this, going on would spend much and decide little. */
const MOST_ERRORS = 0.1;

/** The order of the tasks, and the looks at them. `earlier` is the run that is replayed, or that is resumed in the folder `resume`. */
export function planLooks(info: RunInfo, earlier?: RunInfo, resume?: string): Sequential {
  if (info.shard)
    throw new UsageError(
      'A shard sees only part of the results, so --until-decided takes no --shard; use --queue.',
    );
  if (info.settings.routes.length * info.settings.models.length < 2)
    throw new UsageError('--until-decided needs two or more routes or models to decide between.');
  const idsOf = (tasks: RunInfo['tasks'] = []): string[] => shuffledTasks(tasks).map(({ id }) => id);
  const before = earlier?.sequential;
  const ids = new Set(idsOf(info.tasks));
  // A sample that has grown keeps its earlier tasks in front, and its earlier looks.
  const order = [...new Set([...(before?.order ?? idsOf(earlier?.tasks)), ...ids])].filter((id) =>
    ids.has(id),
  );

  // The first look at a run that began without the rule must take in everything that it has played.
  const played = new Set(resume === undefined ? [] : readJournal(resume).map(({ task }) => task));
  const reached = order.findLastIndex((id) => played.has(id)) + 1;
  const kept = (before?.looks ?? [reached]).filter((size) => size > 0 && size <= order.length);
  const looks = [...kept, ...lookSchedule(order.length).filter((size) => size > (kept.at(-1) ?? 0))];

  if (!before || resume === undefined) return { order, looks, looked: 0, dropped: [], decided: false };
  if (before.order.length === order.length && earlier.margin === info.margin) return before;
  // More tasks or another margin open the decision again.
  return { order, looks, looked: before.looked, dropped: before.dropped, decided: false };
}

interface SequentialRun {
  folder: string;
  /** The episodes that have no score yet, in the order to play them. */
  jobs: EpisodeJob[];
  /** Returns why it stopped early, if it did. */
  play: (jobs: EpisodeJob[]) => Promise<string | undefined>;
  onLook?: (info: RunInfo) => void;
}

/** Returns why it stopped before it was decided or out of tasks, if it did. */
export async function playUntilDecided({
  folder,
  jobs,
  play,
  onLook,
}: SequentialRun): Promise<string | undefined> {
  const attempts = new Map<EpisodeJob, number>();
  for (let run = readRun(folder); ; run = readRun(folder)) {
    const { looks, looked, decided } = run.info.sequential!;
    const size = decided ? undefined : looks.find((size) => size > looked);
    const due = plannedEpisodes(upToLook(run.info, size ?? looked));
    const unscored = new Set(due.map(keyOf));
    for (const episode of run.episodes) if (episode.outcome !== 'error') unscored.delete(keyOf(episode));

    const batch = jobs.filter(
      (job) => unscored.has(keyOf(job.key)) && (attempts.get(job) ?? 0) < MOST_ATTEMPTS,
    );
    if (batch.length > 0) {
      for (const job of batch) attempts.set(job, (attempts.get(job) ?? 0) + 1);
      const stopped = await play(batch);
      if (stopped !== undefined) return stopped;
    } else if (size === undefined) return undefined;
    else if (unscored.size > due.length * MOST_ERRORS)
      return `${unscored.size} of ${count(due.length, 'episode')} ended in an error twice, which is too many to decide on.`;
    else {
      const info = updateRunInfo(folder, { sequential: takeLook(run, size) });
      onLook?.(info);
    }
  }
}
