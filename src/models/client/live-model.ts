import { setMaxListeners } from 'node:events';
import type { Client } from './client.js';
import { ProviderError } from '../providers/provider-error.js';
import type { Call, Model, Reply } from '../model.js';
import { type RetryPolicy, withRetries } from './retry.js';

/** After this many calls in a row run out of attempts, the server is down, and later calls get no more attempts than this. */
const OUTAGE = 3;

/** A client with retries. `nameFor` replaces the model's name in a request. */
export function liveModel(
  client: Client,
  patience: RetryPolicy,
  nameFor?: (call: Call) => string,
): Required<Model> {
  let lostInARow = 0;

  async function persist<T extends Reply>(signal: AbortSignal, send: () => Promise<T>): Promise<T> {
    // Every worker's call listens to the run's one signal, which Node would take for a leak.
    setMaxListeners(0, signal);
    const start = performance.now();
    const attempts = Math.min(patience.attempts, lostInARow >= OUTAGE ? OUTAGE : Infinity);
    const attempt = async (): Promise<T> => {
      const waited = performance.now() - start;
      const reply = await send();
      lostInARow = 0;
      return { ...reply, waitMs: waited + reply.waitMs };
    };
    try {
      return await withRetries(attempt, { ...patience, attempts }, signal);
    } catch (error) {
      if (error instanceof ProviderError && error.retry) lostInARow++;
      throw error;
    }
  }

  return {
    ...client.measures,
    price: (usage) => client.price(usage),
    complete: (call) => persist(call.signal, () => client.attempt(call.prompt, call.signal, nameFor?.(call))),
    forward: (chat, signal) => persist(signal, () => client.forward(chat, signal)),
  };
}
