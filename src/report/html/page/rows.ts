import type { Episode, EpisodeKey } from '../../../records/episode.js';
import { byColumn, groupBy } from '../../analysis/columns.js';
import { playsOf, type TaskRow } from '../../analysis/task-results.js';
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
  const planned = groupBy(playsOf(info), ({ task }) => task);
  const pageOf = ({ task, seed, repeat }: Omit<EpisodeKey, 'route' | 'model'>): string =>
    `${seed} ${repeat} ${task}`;
  const episodesOf = byColumn(episodes);
  const pages = columns.map(
    (column) => new Map(episodesOf(column).map((episode) => [pageOf(episode), episode])),
  );
  return tasks.map((task) => ({
    task,
    plays: (planned.get(task.id) ?? [])
      .sort((a, b) => a.seed - b.seed || a.repeat - b.repeat)
      .map((play) => {
        const page = pageOf(play);
        return { seed: play.seed, repeat: play.repeat, episodes: pages.map((own) => own.get(page)) };
      }),
  }));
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
