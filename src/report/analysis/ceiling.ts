import type { RunInfo } from '../../records/run.js';
import { byModel, type Column, isHybrid, passed } from './columns.js';
import { list, percent } from '../format.js';
import { mean, weightedMean } from '../stats/mean.js';

/** Success if each task went to its best route, on the episodes that all of one model's routes scored. */
export interface Ceiling {
  model: string;
  /** The routes chosen between: all but hybrid and its variants. */
  routes: string[];
  success: number;
  /** Hybrid's success on the same episodes. */
  hybrid: number | null;
  sentence: string;
}

export function ceilingsOf(columns: Column[], info: RunInfo): Ceiling[] {
  const models = byModel(columns);
  return models.flatMap((own) => {
    const choices = own.filter(({ route }) => !isHybrid(route, info));
    const [first, second] = choices;
    if (!first || !second) return [];
    const shared = first.taskSlots.flatMap(({ task, first: start, end }) => {
      const all = Array.from({ length: end - start }, (_, play) => start + play);
      const slots = all.filter((slot) => own.every((column) => column.slots[slot]));
      return slots.length > 0 ? { weight: task.weight, slots } : [];
    });
    const bestOf = (some: Column[]): number | null =>
      weightedMean(
        shared.map(({ weight, slots }) => ({
          value: Math.max(...some.map((column) => mean(slots, (slot) => passed(column.slots[slot]!)))),
          weight,
        })),
      );
    const success = bestOf(choices);
    if (success === null) return [];
    const hybrids = own
      .filter((c) => !choices.includes(c))
      .map((c) => ({ route: c.route, rate: bestOf([c]) }));
    const rates = hybrids.map(({ route, rate }) => `${route} passes ${percent(rate)}`);
    const routes = choices.map(({ route }) => route);
    const sentence =
      `A perfect choice of ${routes.length > 3 ? 'route' : list(routes, routes.length, 'or')} for each task` +
      `${models.length > 1 ? ` (${first.model})` : ''} would pass ${percent(success)}` +
      (rates.length > 0 ? `; ${list(rates)}.` : '.');
    const hybrid = hybrids.find(({ route }) => route === 'hybrid')?.rate ?? null;
    return { model: first.model, routes, success, hybrid, sentence };
  });
}
