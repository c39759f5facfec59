import type { Episode } from '../../records/episode.js';
import { type Column, passed } from './columns.js';
import type { Sample } from '../stats/mean.js';

type Measure = (ofA: Episode | undefined, ofB: Episode | undefined) => number | null;

/** Each task's mean of `measure` over the pages that two columns faced, at the task's weight. Null leaves a page out. */
export function paired(a: Column, b: Column, measure: Measure): Sample[] {
  const samples: Sample[] = [];
  for (const { task, first, end } of a.layout) {
    let total = 0;
    let pages = 0;
    for (let slot = first; slot < end; slot++) {
      const value = measure(a.slots[slot], b.slots[slot]);
      if (value === null) continue;
      total += value;
      pages++;
    }
    if (pages > 0) samples.push({ value: total / pages, weight: task.weight });
  }
  return samples;
}

/** By task, how far `a` is ahead of `b` on the pages that both scored. */
export function sharedLead(a: Column, b: Column): Sample[] {
  return paired(a, b, (ofA, ofB) => (ofA && ofB ? passed(ofA) - passed(ofB) : null));
}

/**
 * By task, the most that `a` can be ahead of `b`: wherever a score is missing, `a` is taken to have passed and `b`
 * to have failed. Errors may strike hard episodes more often, so no claim may rest on leaving them out.
 */
export function greatestLead(a: Column, b: Column): Sample[] {
  return paired(a, b, (ofA, ofB) => (ofA ? passed(ofA) : 1) - (ofB ? passed(ofB) : 0));
}
