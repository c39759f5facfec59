// What to run after "Cannot tell yet", and what it is likely to cost.
import { sum } from '../../../base/values.js';
import { LOOP_DEFAULTS, storedLoopSettings } from '../../../records/loop-settings.js';
import type { RunInfo } from '../../../records/run.js';
import { count, points } from '../../format.js';
import { byPreference, marginShown, pricingOf } from './choice.js';
import type { Column } from '../columns.js';
import { shellWord } from '../unfinished.js';

export interface NextStep {
  /** Says what the command does and costs, and ends in a colon. */
  advice: string;
  command: string;
}

/** The forecast of tasks falls short half the time, and looking early takes more, so the command allows for extra. */
const ALLOWANCE = 2;
const PUBLIC_SUITE = { name: 'componentbench', tasks: 2900 };

/** The flags that give a new run this one's models and routes. */
function sameModelsAndRoutes({ settings, source = {}, margin }: RunInfo): string {
  const loop = Object.entries(storedLoopSettings(settings)).filter(
    ([name, value]) => value !== LOOP_DEFAULTS[name as keyof typeof LOOP_DEFAULTS],
  );
  const flags = {
    model: settings.models.join(),
    route: settings.routes.join(),
    ...Object.fromEntries(loop),
    'text-model': settings.textModel,
    'max-output': settings.maxOutput,
    'base-url': source.baseUrl,
    api: settings.api,
    effort: settings.effort,
    prices: source.prices,
    config: source.config,
    margin: Number((margin * 100).toFixed(6)),
  };
  const params = Object.entries(settings.params ?? {}).map(([key, value]) => [
    'param',
    `${key}=${JSON.stringify(value)}`,
  ]);
  // A header's value is not stored, so the command names a variable for it, which is refused until it is set.
  const headers = (settings.headerNames ?? []).map((name) => [
    'header',
    `${name}=\${${name.toUpperCase().replace(/\W/g, '_')}}`,
  ]);
  return [...Object.entries(flags), ...params, ...headers]
    .flatMap(([flag, value]) => (value === undefined ? [] : `--${flag} ${shellWord(String(value))}`))
    .join(' ');
}

/** `columns` are those that have not been dropped, and `moreTasks` is the verdict's forecast. */
export function nextStepOf(
  info: RunInfo,
  columns: Column[],
  moreTasks: number | null,
  folder: string,
): NextStep {
  const { settings, source, sample } = info;
  const pricing = pricingOf(columns, info);
  const costOf = (plays: number): string =>
    pricing.describe(plays * sum(columns, (column) => pricing.perEpisode(column)), true);
  const resume = `routebench run --resume ${shellWord(folder)}`;
  const unstored = [
    settings.routes.includes('agent') && '--agent',
    settings.headerNames && '--header',
  ].filter(Boolean);
  const again = unstored.length > 0 ? `, giving ${unstored.join(' and ')} again` : '';
  const played = info.tasks.length;
  const needed = played + (moreTasks ?? Infinity);

  if (info.kind === 'real' && sample && needed <= sample.of) {
    const size = Math.min(needed * ALLOWANCE, sample.of);
    const cost = costOf((size - played) * settings.seeds * settings.repeats);
    const budget = source?.budget === undefined ? '' : ', raising --budget by that much';
    return {
      advice: `To settle it with up to ${count(size - played, 'more task')}, for ${cost} or less${budget}${again}:`,
      command: `${resume} --sample ${size} --until-decided`,
    };
  }
  if ((source?.suite ?? 'builtin') === 'builtin' && needed <= PUBLIC_SUITE.tasks) {
    const size = Math.min(needed * ALLOWANCE, PUBLIC_SUITE.tasks);
    return {
      advice: `This suite has too few. Up to ${count(size, 'public task')} would cost ${costOf(size)} at this run's rate; their pages are larger, so check with --dry-run. To settle it there${again}:`,
      command: `routebench run --suite ${PUBLIC_SUITE.name} ${sameModelsAndRoutes(info)} --sample ${size} --until-decided`,
    };
  }
  const margins = byPreference(columns, pricing).map((column) => marginShown(column, columns, info));
  const wider = Math.min(Math.ceil(Math.min(...margins) * 100), 100);
  return {
    advice: `This run's suite has too few tasks for that. To settle it at no cost, by accepting a margin of ${points(wider / 100)}${again}:`,
    command: `${resume} --margin ${wider}`,
  };
}
