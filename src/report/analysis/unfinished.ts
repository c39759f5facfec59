import { plannedEpisodes, type Run, type RunInfo } from '../../records/run.js';
import { count } from '../format.js';
import { isScored } from './columns.js';

/** Why a run lacks some scores, and how to get them. */
export interface Unfinished {
  /** Planned episodes that ended in an error or were never played. */
  episodes: number;
  cause: string;
  /** Null for a replay, which would only meet the same gaps in its recording again. */
  command: string | null;
  /** Flags that the command needs too, with the values that they had. The run folder does not keep those. */
  flagsToRepeat: string[];
}

/** Quotes a path so that a shell reads it as one word and expands nothing in it. */
export function shellWord(path: string): string {
  if (/^[\p{L}\p{N}_.,/:-]+$/u.test(path)) return path;
  return process.platform === 'win32' ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

function causeOf({ info, episodes }: Run, planned: number): string {
  if (info.stopped?.reason) return info.stopped.reason;
  const error = episodes.find((episode) => !isScored(episode));
  const causes = [
    episodes.length < planned &&
      'It recorded no reason for stopping; it may have been killed, or still be going.',
    error && `The first error: ${error.detail}`,
  ];
  return causes.filter(Boolean).join(' ');
}

/** After a spent budget: twice as much, or enough for the rest of the run at the rate so far if that is more. */
function largerBudget({ sequential, stopped }: RunInfo, planned: number, scored: number): string {
  if (!stopped?.budgetNeeded) return '';
  const { amount, unit } = stopped.budgetNeeded;
  // Nobody knows how much is left of a run that stops when it is decided.
  const times = sequential || scored === 0 ? 2 : Math.max(2, (1.2 * planned) / scored);
  return ` --budget ${shellWord(`${Number((amount * times).toPrecision(2))}${unit}`)}`;
}

/** Null when every planned episode has a score. */
export function unfinishedOf(run: Run, folder: string): Unfinished | null {
  const planned = plannedEpisodes(run.info).length;
  const episodes = planned - run.episodes.filter(isScored).length;
  if (episodes === 0) return null;
  return {
    episodes,
    cause: causeOf(run, planned),
    command:
      run.info.kind === 'replay'
        ? null
        : `routebench run --resume ${shellWord(folder)}${largerBudget(run.info, planned, planned - episodes)}`,
    flagsToRepeat: run.info.stopped?.flagsToRepeat ?? [],
  };
}

export function describeUnfinished({ episodes, cause, command, flagsToRepeat }: Unfinished): string {
  const flags = flagsToRepeat.length > 0 ? `, giving ${flagsToRepeat.join(' and ')} again` : '';
  return [
    `The run is unfinished, with no score for ${count(episodes, 'episode')}.`,
    /[.!?]$/.test(cause) ? cause : `${cause}.`,
    ...(command === null ? [] : [`To finish it${flags}: ${command}`]),
  ].join(' ');
}
