import { calcPrice } from '@pydantic/genai-prices';
import { z } from 'zod';
import { readText } from '../../base/files.js';
import { UsageError } from '../../base/errors.js';
import { type Money, NO_USAGE, type Usage } from '../../records/episode.js';
import { parseRecord } from '../../records/folder.js';
import type { Endpoint } from '../providers/endpoint.js';
import { parseModelName } from '../providers/providers.js';

const perMillion = z.number().nonnegative();
const rateSchema = z.strictObject({
  currency: z
    .string()
    .regex(/^[a-z]{3}$/i, 'expected a three-letter code such as USD')
    .toUpperCase(),
  input: perMillion,
  output: perMillion,
  /** Without it, cached input costs as much as any other. */
  cached: perMillion.optional(),
  /** The same for input that is written to a cache. */
  cacheWrite: perMillion.optional(),
});
type Rate = z.infer<typeof rateSchema>;

/** The user's own prices, by `provider:name`. */
export type Overrides = Record<string, Rate>;

/** The cost of one call. `hourWrites` is the part of its cache writes that is kept for an hour, which costs more. */
export type Pricer = (usage: Usage, hourWrites?: number) => Money | null;

/**
 * Zhipu's mainland list of 2026-11-01, in yuan per million tokens. The bare glm-4v-plus is not on it,
 * and the figures that circulate for it are old and second-hand, so its price is unknown.
 */
const BIGMODEL = new Map<string, { input: number; output: number; doublesFrom?: number }>([
  ['glm-4v-plus-0111', { input: 4, output: 4 }],
  ['glm-4v-flash', { input: 0, output: 0 }],
  ['glm-4.5v', { input: 2, output: 6, doublesFrom: 32_000 }],
  ['glm-4.6v', { input: 1, output: 3, doublesFrom: 32_000 }],
  ['glm-4.6v-flash', { input: 0, output: 0 }],
  ['glm-5.3-flash', { input: 0.8, output: 2.8 }],
  ['glm-4-plus', { input: 5, output: 5 }],
]);

/** Host → its id in genai-prices. Only hosts that bill in dollars: its other prices are conversions. */
const DOLLAR_HOSTS = new Map([
  ['api.openai.com', 'openai'],
  ['api.anthropic.com', 'anthropic'],
  ['generativelanguage.googleapis.com', 'google'],
  ['openrouter.ai', 'openrouter'],
  ['api.z.ai', 'zai'],
]);

/** OpenAI's surcharge at a regional address, for models released since March 2026. */
const REGIONAL_FACTOR = 1.1;

export function readOverrides(path: string): Overrides {
  const overrides = parseRecord(z.record(z.string(), rateSchema), readText(path), path);
  for (const name of Object.keys(overrides))
    try {
      parseModelName(name);
    } catch {
      throw new UsageError(
        (option) =>
          `${path} prices ${JSON.stringify(name)}; name each model as ${option} does, PROVIDER:NAME.`,
        { option: '--model' },
      );
    }
  return overrides;
}

function writesOf({ input, cached, cacheWrites = 0 }: Usage): number {
  return Math.min(cacheWrites, input - cached);
}

function costAt(
  { currency, input, output, cached = input, cacheWrite = input }: Rate,
  usage: Usage,
  factor = 1,
): Money {
  const writes = writesOf(usage);
  const millionths =
    (usage.input - usage.cached - writes) * input +
    usage.cached * cached +
    writes * cacheWrite +
    usage.output * output;
  return { amount: (millionths * factor) / 1e6, currency };
}

/** List prices go by host, so a vendor's price is never put on somebody else's server. */
export function pricerFor({ name, model, url }: Endpoint, overrides: Overrides): Pricer {
  const override = overrides[name];
  if (override) return (usage) => costAt(override, usage);

  const listed = url.host === 'open.bigmodel.cn' ? BIGMODEL.get(model.toLowerCase()) : undefined;
  if (listed)
    return (usage) =>
      costAt({ ...listed, currency: 'CNY' }, usage, usage.input >= (listed.doublesFrom ?? Infinity) ? 2 : 1);

  const isRegional = /^(us|eu)\.api\.openai\.com$/.test(url.host);
  const providerId = isRegional ? 'openai' : DOLLAR_HOSTS.get(url.host);
  if (!providerId) return () => null;
  return (usage, hourWrites = 0) => {
    const tokens = {
      input_tokens: usage.input,
      output_tokens: usage.output,
      cache_read_tokens: usage.cached,
      cache_write_tokens: writesOf(usage),
      ...(hourWrites > 0 && { cache_write_1h_tokens: Math.min(hourWrites, writesOf(usage)) }),
    };
    const price = calcPrice(tokens, model, { providerId });
    // A model may be listed with no rates, which would come to 0.
    return price?.model_price.input_mtok === undefined
      ? null
      : { amount: price.total_price * (isRegional ? REGIONAL_FACTOR : 1), currency: 'USD' };
  };
}

/** What a million tokens cost, in and out, at the rate of a short request. */
export function describePrice(price: Pricer): string {
  const [input, output] = [price({ ...NO_USAGE, input: 1000 }), price({ ...NO_USAGE, output: 1000 })];
  const million = ({ amount }: Money): number => Number((amount * 1000).toPrecision(6));
  return input && output
    ? `${million(input)} in and ${million(output)} out, in ${input.currency}`
    : 'unknown';
}
