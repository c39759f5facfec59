import { z } from 'zod';
import type { Money, Usage } from '../../records/episode.js';
import type { Completion } from '../providers/protocol.js';
import type { Endpoint } from '../providers/endpoint.js';
import { countTokens } from '../providers/tokens.js';
import type { Pricer } from './prices.js';

export const tokenCount = z.number().int().nonnegative().catch(0);

/** A provider's `usage`. Whatever is absent or nonsense reads as 0, meaning "not given". */
export const reportedSchema = z.object({
  prompt_tokens: tokenCount,
  completion_tokens: tokenCount,
  total_tokens: tokenCount,
  prompt_cache_hit_tokens: tokenCount,
  prompt_tokens_details: z
    .object({ cached_tokens: tokenCount, cache_write_tokens: tokenCount, cache_write_1h_tokens: tokenCount })
    .optional()
    .catch(undefined),
  completion_tokens_details: z.object({ reasoning_tokens: tokenCount }).optional().catch(undefined),
  cost: z.number().nonnegative().optional().catch(undefined),
});
export type Reported = z.infer<typeof reportedSchema>;

/** Counts cached tokens once within input and reasoning once within output, and estimates what is missing. */
export function normaliseUsage({ reported, ...written }: Completion, estimatedInput: number): Usage {
  const { prompt_tokens: prompt, completion_tokens: completion, total_tokens: total } = reported;
  const cached = reported.prompt_tokens_details?.cached_tokens || reported.prompt_cache_hit_tokens;
  const cacheWrites = reported.prompt_tokens_details?.cache_write_tokens ?? 0;
  const reasoning = reported.completion_tokens_details?.reasoning_tokens ?? 0;
  // If there are more cached tokens than input tokens, the provider counted them separately. Likewise for reasoning.
  const input = cached > prompt ? prompt + cached : prompt;
  const stated = reasoning > completion ? completion + reasoning : completion;
  // Gemini's thinking shows only in the total.
  const beyond = input > 0 ? total - input - stated : 0;
  const output = stated + Math.max(0, beyond);

  const thought = output > 0 ? 0 : countTokens(written.reasoning);
  const said = written.text + written.toolCalls.map((call) => call.name + call.arguments).join('');
  const guessed = output > 0 ? 0 : countTokens(said) + thought;
  return {
    input: input || estimatedInput,
    output: output || guessed,
    cached,
    ...(cacheWrites > 0 && { cacheWrites }),
    reasoning: reasoning || (stated > 0 ? output - stated : thought),
    estimated: input === 0 || guessed > 0,
  };
}

/** The provider's own bill where it states one, else our price. `isExact` is false for a price of estimated usage. */
export function callCost(
  { provider: { billsIn } }: Endpoint,
  price: Pricer,
  usage: Usage,
  reported: Reported,
): { cost: Money | null; isExact: boolean } {
  const listed = price(usage, reported.prompt_tokens_details?.cache_write_1h_tokens);
  // A budget is kept in the currency of the user's own price, so a bill in another currency cannot be used.
  if (billsIn && reported.cost !== undefined && (listed?.currency ?? billsIn) === billsIn)
    return { cost: { amount: reported.cost, currency: billsIn }, isExact: true };
  return { cost: listed, isExact: !usage.estimated };
}

/**
 * Whether a server counted fewer input tokens than any vocabulary could make of the text, or stopped counting
 * at a round context size. Images are left out: what they cost varies too much to be evidence.
 */
export function seemsCut(counted: number, text: string): boolean {
  const tokens = countTokens(text);
  // Other vocabularies come close to ours on ASCII, but may be far more compact on Chinese.
  const ascii = Math.min(tokens, countTokens(text.replace(/[^\0-\x7f]+/g, '')));
  const fewest = 0.8 * ascii + 0.4 * (tokens - ascii) - 50;
  const atContextSize = counted >= 2000 && (counted + 4) % 2048 <= 8;
  return counted < fewest || (atContextSize && counted < 0.97 * tokens);
}
