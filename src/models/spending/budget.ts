import { UsageError } from '../../base/errors.js';
import type { Model } from '../model.js';

export interface Budget {
  amount: number;
  /** `tokens`, or a currency's code. */
  unit: string;
}

const UNITS = new Map(
  Object.entries({
    $: 'USD',
    '€': 'EUR',
    '£': 'GBP',
    '¥': 'CNY',
    元: 'CNY',
    RMB: 'CNY',
    TOKEN: 'tokens',
    TOKENS: 'tokens',
  }),
);
const SCALES = new Map(Object.entries({ K: 1e3, M: 1e6 }));
const UNIT = String.raw`[$€£¥元]|TOKENS?|[A-Z]{3}`;
const FORM = new RegExp(String.raw`^(${UNIT})?(\d{1,3}(?:,\d{3})+|\d*\.?\d+)([KM])?(${UNIT})?$`);

/** Reads `5USD`, `$5`, `20 CNY`, `500k` or `2,000,000 tokens`. A bare number could be either kind, and is refused. */
export function parseBudget(text: string): Budget {
  const [, before, digits = '', scale = '', after] =
    FORM.exec(text.normalize('NFKC').toUpperCase().replace(/[\s_]/g, '')) ?? [];
  const named = before ?? after ?? (scale && 'TOKENS');
  const unit = UNITS.get(named) ?? named;
  const amount = Number(digits.replaceAll(',', '')) * (SCALES.get(scale) ?? 1);
  // In money, 1,500 is one and a half to much of the world; in tokens, 1.500 is fifteen hundred.
  const ambiguous = unit === 'tokens' ? digits.includes('.') && !scale : digits.includes(',');
  if (!unit || !(amount > 0) || (before && after) || ambiguous)
    throw new UsageError(
      `Cannot read the budget ${JSON.stringify(text)}; give money as 2.50USD or 20CNY, or tokens as 500k or 80000tokens.`,
    );
  return { amount: unit === 'tokens' ? Math.round(amount) : amount, unit };
}

/** A budget in money can be kept only if every model has a price in its currency. */
export function checkPriced({ unit }: Budget, model: Model): void {
  if (unit === 'tokens') return;
  const price = model.price({ input: 1, output: 1, cached: 0, reasoning: 0, estimated: true });
  if (!price)
    throw new UsageError(
      (option) =>
        `The price of ${model.name} at this address is unknown, so a budget in ${unit} cannot be kept; give it with ${option}, or a budget in tokens such as 500k.`,
      { option: '--prices' },
    );
  if (price.currency !== unit)
    throw new UsageError(
      `${model.name} is priced in ${price.currency} and the budget is in ${unit}; give the budget in ${price.currency} or in tokens.`,
    );
}

export function formatBudget({ amount, unit }: Budget): string {
  return `${amount.toLocaleString('en-US', { maximumFractionDigits: unit === 'tokens' ? 0 : 6 })} ${unit}`;
}
