import { sum } from '../base/values.js';
import { noTime, type Step } from '../agent/step.js';
import type { Model } from '../models/model.js';
import { type Episode, NO_USAGE } from '../records/episode.js';
import { sumByCurrency } from '../records/money.js';
import { actionsOf, countActions } from '../records/trace.js';

type Totals = Pick<
  Episode,
  | 'steps'
  | 'actions'
  | 'images'
  | 'tokens'
  | 'cost'
  | 'ms'
  | 'escalations'
  | 'aims'
  | 'replies'
  | 'promptCut'
  | 'imageAsText'
  | 'answeredBy'
  | 'hosts'
>;

/** An episode's figures, from its steps. */
export function totals(steps: Step[], model: Model, leadMs = 0): Totals {
  const answered = steps.filter((step) => step.reply);
  const replies = steps.flatMap((step) => step.reply ?? []);
  const ms = { ...noTime(), act: leadMs, queue: 0 };
  for (const phase of Object.keys(ms) as (keyof typeof ms)[])
    ms[phase] = Math.round((ms[phase] + sum(steps, (step) => step.ms[phase] ?? 0)) * 10) / 10;
  const aims = steps.flatMap((step, index) =>
    actionsOf(step).flatMap(({ aim }) => (aim ? [{ step: index + 1, ...aim }] : [])),
  );
  const hosts = [...new Set(replies.flatMap(({ host }) => host ?? []))];
  const sums = sumByCurrency(replies.length > 0 ? replies.map(({ cost }) => cost) : [model.price(NO_USAGE)]);
  return {
    steps: steps.length,
    actions: countActions(steps),
    images: sum(answered, (step) => step.imageCount ?? (step.image ? 1 : 0)),
    tokens: {
      input: sum(replies, ({ usage }) => usage.input),
      output: sum(replies, ({ usage }) => usage.output),
      cached: sum(replies, ({ usage }) => usage.cached),
      cacheWrites: sum(replies, ({ usage }) => usage.cacheWrites ?? 0) || undefined,
      reasoning: sum(replies, ({ usage }) => usage.reasoning),
      estimated: replies.some(({ usage }) => usage.estimated),
      observation: sum(answered, (step) => step.observationTokens),
    },
    // Parts in two currencies leave the whole unknown.
    cost: sums?.length === 1 ? (sums[0] ?? null) : null,
    ms,
    escalations: steps.flatMap(({ escalation: cause }, index) => (cause ? [{ step: index + 1, cause }] : [])),
    aims: aims.length > 0 ? aims : undefined,
    replies: {
      bad: answered.filter((step) => step.action === undefined).length,
      repaired: steps.filter((step) => step.repaired).length,
      cutOff: replies.filter(({ cutOff }) => cutOff).length,
    },
    promptCut: replies.some(({ promptCut }) => promptCut),
    imageAsText: steps.some((step) => step.hasImageAsText) || undefined,
    answeredBy: [...new Set(replies.map(({ answeredBy }) => answeredBy))],
    hosts: hosts.length > 0 ? hosts : undefined,
  };
}
