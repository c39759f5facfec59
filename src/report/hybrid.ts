import type { Episode, EpisodeKey } from '../records/episode.js';
import type { TaskInfo } from '../records/run.js';
import { byTask, type Column, groupBy, passed, samples, slotOf, tally } from './columns.js';
import { count, list, percent, whole } from './format.js';
import { mean, weightedMean } from './stats/mean.js';

/** The routes of the headline comparison, which some figures are defined on. */
export const HEADLINE = { text: 'text', vision: 'vision', hybrid: 'hybrid' } as const;

/** Success if each task went to its best route, on the episodes that all of one model's routes scored. */
export interface Ceiling {
  model: string;
  /** The routes chosen between: all but hybrid. */
  routes: string[];
  success: number;
  /** Hybrid's success on the same episodes. */
  hybrid: number | null;
  sentence: string;
}

/** Hybrid's episodes, judged by what the same model did on the same page through other routes. */
export interface HybridFigures {
  label: string;
  /** Scored episodes with an escalation, and cause → escalations. */
  escalated: number;
  causes: Record<string, number>;
  /** It escalated and passed, where text failed. Null without text. */
  useful: EpisodeKey[] | null;
  /** It escalated, where text passed. Null without text. */
  wasted: EpisodeKey[] | null;
  /** It failed with no escalation, where a route that sent an image passed. Null without such a route. */
  missed: EpisodeKey[] | null;
  /** Mean observation tokens on the episodes that both it and vision passed. */
  againstVision: { tasks: number; hybrid: number; vision: number; ratio: number } | null;
  /** The comparison with vision, then the escalations; either may be absent. */
  sentences: string[];
}

const byModel = (columns: Column[]): Column[][] => [...groupBy(columns, ({ model }) => model).values()];

export function ceilingsOf(columns: Column[], tasks: TaskInfo[]): Ceiling[] {
  const models = byModel(columns);
  return models.flatMap((own) => {
    const choices = own.filter(({ route }) => route !== HEADLINE.hybrid);
    const [first, second] = choices;
    if (!first || !second) return [];
    const shared = [...first.scored.values()].filter((e) => own.every(({ scored }) => scored.has(slotOf(e))));
    const groups = byTask(tasks, shared);
    const bestOf = (some: Column[]): number | null =>
      weightedMean(
        groups.map(({ task, items }) => ({
          value: Math.max(...some.map(({ scored }) => mean(items, (e) => passed(scored.get(slotOf(e))!)))),
          weight: task.weight,
        })),
      );
    const success = bestOf(choices);
    if (success === null) return [];
    const hybrid = choices.length < own.length ? bestOf(own.filter((c) => !choices.includes(c))) : null;
    const routes = choices.map(({ route }) => route);
    const sentence =
      `A perfect choice of ${routes.length > 3 ? 'route' : list(routes).replace(' and ', ' or ')} for each task` +
      `${models.length > 1 ? ` (${first.model})` : ''} would pass ${percent(success)}` +
      (hybrid === null ? '.' : `; hybrid passes ${percent(hybrid)}.`);
    return { model: first.model, routes, success, hybrid, sentence };
  });
}

function againstVision(hybrid: Column, vision: Column, tasks: TaskInfo[]): HybridFigures['againstVision'] {
  const bothPassed = [...hybrid.scored].flatMap(([slot, own]) => {
    const other = vision.scored.get(slot);
    return other && passed(own) && passed(other) ? { task: own.task, own, other } : [];
  });
  const groups = byTask(tasks, bothPassed);
  const ofHybrid = weightedMean(samples(groups, ({ own }) => own.tokens.observation));
  const ofVision = weightedMean(samples(groups, ({ other }) => other.tokens.observation));
  if (ofHybrid === null || !ofVision) return null;
  return { tasks: groups.length, hybrid: ofHybrid, vision: ofVision, ratio: ofHybrid / ofVision };
}

function figuresOf(hybrid: Column, others: Column[], tasks: TaskInfo[]): HybridFigures {
  const text = others.find(({ route }) => route === HEADLINE.text);
  const vision = others.find(({ route }) => route === HEADLINE.vision);
  const sighted = others.filter(({ episodes }) => episodes.some(({ images }) => images > 0));
  const all = [...hybrid.scored.values()];
  const escalated = all.filter(({ escalations }) => escalations.length > 0);
  const outcomeOn = (column: Column, e: Episode): string | undefined => column.scored.get(slotOf(e))?.outcome;
  const keys = (episodes: Episode[], test: (episode: Episode) => boolean): EpisodeKey[] =>
    episodes
      .filter(test)
      .map(({ task, seed, repeat, route, model }) => ({ task, seed, repeat, route, model }));

  const useful = text ? keys(escalated, (e) => e.outcome === 'pass' && outcomeOn(text, e) === 'fail') : null;
  const wasted = text ? keys(escalated, (e) => outcomeOn(text, e) === 'pass') : null;
  const failedBlind = all.filter((e) => e.outcome === 'fail' && e.escalations.length === 0);
  const missed =
    sighted.length > 0 ? keys(failedBlind, (e) => sighted.some((c) => outcomeOn(c, e) === 'pass')) : null;
  const saving = vision ? againstVision(hybrid, vision, tasks) : null;

  const sentences = [
    `${hybrid.label} escalated to an image in ${whole(escalated.length)} of ${count(all.length, 'episode')}` +
      (useful && wasted ? `: ${useful.length} rescued, ${wasted.length} wasted` : '') +
      (missed ? `; it missed ${missed.length} where one would have helped.` : '.'),
  ];
  if (saving)
    sentences.unshift(
      `On the ${count(saving.tasks, 'task')} that both solve, ${hybrid.label} observes with ${percent(saving.ratio)} ` +
        `of vision's tokens (~${whole(saving.hybrid)} against ~${whole(saving.vision)}).`,
    );
  return {
    label: hybrid.label,
    escalated: escalated.length,
    causes: tally(escalated.flatMap(({ escalations }) => escalations.map(({ cause }) => cause))),
    useful,
    wasted,
    missed,
    againstVision: saving,
    sentences,
  };
}

export function hybridsOf(columns: Column[], tasks: TaskInfo[]): HybridFigures[] {
  return byModel(columns).flatMap((own) => {
    const hybrid = own.find(({ route, scored }) => route === HEADLINE.hybrid && scored.size > 0);
    const others = own.filter((column) => column !== hybrid);
    return hybrid ? figuresOf(hybrid, others, tasks) : [];
  });
}
