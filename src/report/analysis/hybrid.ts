import type { Episode, EpisodeKey } from '../../records/episode.js';
import type { RunInfo } from '../../records/run.js';
import { byModel, type Column, isHybrid, passed, tally } from './columns.js';
import { paired } from './pairs.js';
import { type Sample, weightedMean } from '../stats/mean.js';

/** The episodes of hybrid or a variant of it, judged by what the same model did on the same page through other routes. */
export interface HybridFigures {
  label: string;
  route: string;
  /** How many scored episodes had an escalation, and how many escalations had each cause. */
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
}

function againstVision(hybrid: Column, vision: Column): HybridFigures['againstVision'] {
  const observed = (a: Column, b: Column): Sample[] =>
    paired(a, b, (own, other) =>
      own && other && passed(own) && passed(other) ? own.tokens.observation : null,
    );
  const own = observed(hybrid, vision);
  const [ofHybrid, ofVision] = [weightedMean(own), weightedMean(observed(vision, hybrid))];
  if (ofHybrid === null || !ofVision) return null;
  return { tasks: own.length, hybrid: ofHybrid, vision: ofVision, ratio: ofHybrid / ofVision };
}

const hasEscalated = ({ escalations }: Episode): boolean => escalations.length > 0;

function figuresOf(hybrid: Column, others: Column[]): HybridFigures {
  const text = others.find(({ route }) => route === 'text');
  const vision = others.find(({ route }) => route === 'vision');
  const escalated = hybrid.scored.filter(hasEscalated);
  const keys = (test: (episode: Episode, slot: number) => boolean): EpisodeKey[] =>
    hybrid.slots
      .filter((episode, slot): episode is Episode => episode !== undefined && test(episode, slot))
      .map(({ task, seed, repeat, route, model }) => ({ task, seed, repeat, route, model }));
  const onText = (slot: number): string | undefined => text?.slots[slot]?.outcome;
  const sawAndPassed = (e: Episode | undefined): boolean => e?.outcome === 'pass' && e.images > 0;

  const useful = text
    ? keys((e, slot) => hasEscalated(e) && e.outcome === 'pass' && onText(slot) === 'fail')
    : null;
  const wasted = text ? keys((e, slot) => hasEscalated(e) && onText(slot) === 'pass') : null;
  const missed = others.some(({ episodes }) => episodes.some(({ images }) => images > 0))
    ? keys(
        (e, slot) => !hasEscalated(e) && !passed(e) && others.some(({ slots }) => sawAndPassed(slots[slot])),
      )
    : null;
  return {
    label: hybrid.label,
    route: hybrid.route,
    escalated: escalated.length,
    causes: tally(escalated.flatMap(({ escalations }) => escalations.map(({ cause }) => cause))),
    useful,
    wasted,
    missed,
    againstVision: vision ? againstVision(hybrid, vision) : null,
  };
}

export function hybridsOf(columns: Column[], info: RunInfo): HybridFigures[] {
  return byModel(columns).flatMap((own) =>
    own
      .filter(
        ({ route, scored }) => scored.length > 0 && (isHybrid(route, info) || scored.some(hasEscalated)),
      )
      .map((hybrid) =>
        figuresOf(
          hybrid,
          own.filter((column) => column !== hybrid),
        ),
      ),
  );
}
