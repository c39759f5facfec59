// The sentence that follows a verdict's headline: what the choice costs at the run's volume, and what it saves.
//
//   It passes 93% and costs about $152 for 10,000 episodes, which saves about $248 against the "vision" route
//   (85% passed).
//
// The comparison is with the route that one would otherwise use. Against the dearest, any choice would look good.
import type { Episode } from '../../../records/episode.js';
import type { Run } from '../../../records/run.js';
import { count, list, percent, roughly, roughMoney } from '../../format.js';
import { EPSILON } from '../../stats/mean.js';
import { chanceOfGain } from '../../stats/paired-test.js';
import { pricingOf, successOf } from './choice.js';
import { alphaOf, type Column, isScored } from '../columns.js';
import { sharedCurrency, tokensOf } from '../figures.js';
import { paired } from '../pairs.js';
import { stillPlaying } from '../sequential.js';
import type { Evidence } from './verdict.js';

/** Why some scored episodes have no cost, worded to follow "because". Null if all have one. */
export function whyCostIsUnknown({ info, episodes }: Run): string | null {
  const unpriced = episodes.filter((episode) => isScored(episode) && episode.cost === null);
  if (unpriced.length === 0) return null;
  if (info.kind === 'mock' || info.source?.match === 'targets') return 'no model was called';
  if (unpriced.every(({ tokens }) => tokens.estimated))
    return `the provider did not report all the tokens of ${count(unpriced.length, 'episode')}`;
  const models = [...new Set(unpriced.map(({ model }) => model))];
  const { textModel } = info.settings;
  return textModel
    ? `no prices in one currency are known for ${list([...models, textModel])}`
    : `no price is known for ${list(models, 8, 'or')}`;
}

/** `choice` is the label of the column that the verdict recommends, if it recommends one. */
export function describeCostAtVolume(
  { run, columns: all, figures }: Evidence,
  choice: string | null,
): string {
  const { info } = run;
  if (info.kind === 'mock') return 'No model was called, so there is no cost or saving to show.';
  if (figures.some(({ counts }) => counts.scored === 0 || counts.scored < counts.planned))
    return 'There is no saving to show until every episode has a score.';

  // A dropped column played fewer tasks, so its mean price cannot be set beside the others'.
  const columns = stillPlaying(all, info);
  const pricing = pricingOf(columns, info);
  const unknown = whyCostIsUnknown(run);
  if (!pricing.ranks)
    return `No saving can be worked out, because ${unknown ?? 'the prices are all zero or in different currencies'}.`;

  const currency = sharedCurrency(columns.flatMap(({ scored }) => scored.map(({ cost }) => cost)));
  const priceOf = (episode: Episode): number => (currency ? episode.cost!.amount : tokensOf(episode));
  const total = (column: Column): number => pricing.perEpisode(column) * info.volume;
  const amountText = (amount: number): string =>
    currency ? roughMoney({ amount, currency }) : `${roughly(amount)} tokens`;
  const verb = currency ? 'cost' : 'use';
  const volume = count(info.volume, 'episode');
  const ending = unknown && !currency ? `; the cost is unknown, because ${unknown}.` : '.';
  const describe = (column: Column): string =>
    `It passes ${percent(successOf(column))} and ${verb}s about ${amountText(total(column))} for ${volume}`;

  const byPrice = columns.toSorted((a, b) => total(a) - total(b));
  const chosen = columns.find(({ label }) => label === choice);
  if (columns.length === 1) return describe(columns[0]!) + ending;
  if (!chosen) {
    const priced = (column: Column): string => `${amountText(total(column))} on ${column.label}`;
    return `${volume} would ${verb} from about ${priced(byPrice[0]!)} to ${priced(byPrice.at(-1)!)}${ending}`;
  }

  // Of rivals that are equally successful, the cheapest is taken, which claims the least.
  const rival = byPrice
    .filter((column) => column !== chosen)
    .reduce((a, b) => (successOf(b) > successOf(a) + EPSILON ? b : a));
  const saving = total(rival) - total(chosen);
  // This pair was chosen after seeing the results, so the level is divided among all pairs (Bonferroni).
  const level = alphaOf(info) / (all.length * (all.length - 1));
  const savings = paired(chosen, rival, (own, other) =>
    own && other ? priceOf(other) - priceOf(own) : null,
  );
  const comparison =
    saving > 0 && chanceOfGain(savings) <= level
      ? `which saves about ${amountText(saving)} against`
      : saving < 0
        ? `which is about ${amountText(-saving)} more than`
        : 'with no saving shown against';
  // The name is quoted, since "against both" would read as two routes.
  const standing = `${columns.length > 2 ? ', the most successful of the others' : ''} (${percent(successOf(rival))} passed)`;
  return `${describe(chosen)}, ${comparison} the "${rival.label}" route${standing}${ending}`;
}
