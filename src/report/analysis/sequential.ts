// The stopping rule of `--until-decided`, and what the reports say of it.
//
// At each look, a column that is shown to be more than the margin behind another is dropped. The run is decided once
// the cheapest column that is left is shown to be within the margin of all the others that are left.
import { sum } from '../../base/values.js';
import { droppedAs, type Run, type RunInfo, type Sequential, upToLook } from '../../records/run.js';
import { count, points, whole } from '../format.js';
import { byPreference, leadBound, marginShown, pricingOf, successOf } from './verdict/choice.js';
import { type Column, columnsOf } from './columns.js';

export const stillPlaying = (columns: Column[], info: RunInfo): Column[] =>
  columns.filter((column) => !droppedAs(info, column));

/** Judges a run whose episodes on the first `size` tasks have ended. One with no score counts against every claim. */
export function takeLook({ info, episodes }: Run, size: number): Sequential {
  const sequential = info.sequential!;
  const playing = stillPlaying(columnsOf({ info: upToLook(info, size), episodes }), info);
  // The leader is never dropped, so a column is always left.
  const dropped = playing.flatMap((column) => {
    const ahead = playing.find(
      (rival) => successOf(rival) > successOf(column) && leadBound(column, rival, info) < -info.margin,
    );
    return ahead ? { route: column.route, model: column.model, after: size, behind: ahead.label } : [];
  });
  const next = { ...sequential, looked: size, dropped: [...sequential.dropped, ...dropped] };

  const left = stillPlaying(playing, { ...info, sequential: next });
  const isCleared = (column: Column): boolean => marginShown(column, left, info) <= info.margin;
  const preferred = byPreference(left, pricingOf(left, info));
  const cleared = preferred.find(isCleared);
  // If no column is of any use, there is nothing to wait for once they are shown to be alike.
  const decided = preferred.length > 0 ? cleared === preferred[0] : left.every(isCleared);
  return { ...next, decided, withinMargin: cleared?.label };
}

/** What was dropped and when, where the run stopped, and what that saved, a sentence each. */
export function describeSequential(info: RunInfo, columns: Column[]): string[] {
  if (!info.sequential) return [];
  const { order, looked, dropped, decided, withinMargin } = info.sequential;
  const sentences = columns.flatMap((column) => {
    const drop = droppedAs(info, column);
    return drop
      ? `${column.label} was dropped after ${count(drop.after, 'task')}, being shown to be too far behind ${drop.behind}; its figures are of those tasks.`
      : [];
  });
  if (decided)
    sentences.push(`The run was decided after ${whole(looked)} of ${count(order.length, 'task')}.`);
  else if (withinMargin !== undefined && looked < order.length && info.kind !== 'mock')
    sentences.push(
      `After ${count(looked, 'task')}, ${withinMargin} was shown to be within ${points(info.margin)} of the best; the run goes on to see if a cheaper route is too.`,
    );
  const { seeds, repeats } = info.settings;
  const skipped = ({ taskSlots }: Column): number => (order.length - taskSlots.length) * seeds * repeats;
  if ((decided || dropped.length > 0) && columns.some(skipped)) {
    const pricing = pricingOf(columns, info);
    const saving = sum(columns, (column) => skipped(column) * pricing.perEpisode(column));
    sentences.push(
      `That saved ${count(sum(columns, skipped), 'episode')}, or ${pricing.describe(saving, true)}.`,
    );
  }
  return sentences.length > 0 ? [sentences.join(' ')] : [];
}
