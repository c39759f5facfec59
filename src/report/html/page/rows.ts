import type { Episode } from '../../../records/episode.js';
import type { TaskRow } from '../../mix.js';
import type { ReportData } from '../data.js';
import type { Place } from './place.js';

/** One seed and repeat of a task: an episode for each column, unless it never ended. */
export interface Play {
  seed: number;
  repeat: number;
  episodes: (Episode | undefined)[];
}

export interface Row {
  task: TaskRow;
  plays: Play[];
}

export function rowsOf({ info, episodes, analysis: { columns, tasks } }: ReportData): Row[] {
  const { seeds, repeats } = info.settings;
  const emptyPlay = (_: unknown, index: number): Play => ({
    seed: Math.floor(index / repeats) + 1,
    repeat: (index % repeats) + 1,
    episodes: columns.map(() => undefined),
  });
  const rows = new Map(
    tasks.map((task) => [task.id, { task, plays: Array.from({ length: seeds * repeats }, emptyPlay) }]),
  );
  for (const episode of episodes) {
    const play = rows.get(episode.task)?.plays[(episode.seed - 1) * repeats + episode.repeat - 1];
    const column = columns.findIndex(
      ({ route, model }) => route === episode.route && model === episode.model,
    );
    if (play) play.episodes[column] = episode;
  }
  return [...rows.values()];
}

const hasFailure = (play: Play): boolean => play.episodes.some((episode) => episode?.outcome === 'fail');

/** An error says nothing of a route, and two models may differ on any route, so neither is a disagreement. */
function routesDisagree({ episodes }: Play): boolean {
  return episodes.some(
    (won) =>
      won?.outcome === 'pass' &&
      episodes.some((lost) => lost?.outcome === 'fail' && lost.model === won.model),
  );
}

export const FILTERS = {
  all: { label: 'All', keeps: (): boolean => true },
  failures: { label: 'Failures', keeps: hasFailure },
  disagreements: { label: 'Routes disagree', keeps: routesDisagree },
  errors: {
    label: 'Errors or not played',
    keeps: (play: Play): boolean => play.episodes.some((episode) => !episode || episode.outcome === 'error'),
  },
} as const;

export function filterOf({ show }: Place): (typeof FILTERS)[keyof typeof FILTERS] {
  return Object.entries(FILTERS).find(([name]) => name === show)?.[1] ?? FILTERS.all;
}

export function shownRows(rows: Row[], place: Place): Row[] {
  const { keeps } = filterOf(place);
  const wanted = (place.find ?? '').trim().toLowerCase();
  return rows.filter(
    ({ task, plays }) => `${task.id} ${task.category}`.toLowerCase().includes(wanted) && plays.some(keeps),
  );
}
