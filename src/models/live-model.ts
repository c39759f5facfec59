import { setMaxListeners } from 'node:events';
import type { Client } from './client.js';
import { Fault } from './fault.js';
import { Limiter } from './limiter.js';
import type { Call, Model, Reply } from './model.js';
import { type Patience, withRetries } from './retry.js';

/** After this many calls in a row run out of attempts, the server is down, and later calls get no more attempts than this. */
const OUTAGE = 3;

/** A client with retries and a cap on calls in flight. `nameFor` replaces the model's name in a request. */
export function liveModel(
  client: Client,
  patience: Patience,
  concurrency: number,
  nameFor?: (call: Call) => string,
): Model {
  const limiter = new Limiter(concurrency);
  let lostInARow = 0;
  return {
    ...client.measures,
    price: (usage) => client.price(usage),
    async complete(call) {
      const { prompt, signal } = call;
      // Every worker's call listens to the run's one signal, which Node would take for a leak.
      setMaxListeners(0, signal);
      const start = performance.now();
      const attempts = Math.min(patience.attempts, lostInARow >= OUTAGE ? OUTAGE : Infinity);
      const attempt = async (): Promise<Reply> => {
        const waited = performance.now() - start;
        const reply = await client.attempt(prompt, signal, nameFor?.(call));
        lostInARow = 0;
        return { ...reply, waitMs: waited + reply.waitMs };
      };
      try {
        return await withRetries(() => limiter.run(signal, attempt), { ...patience, attempts }, signal);
      } catch (error) {
        if (error instanceof Fault && error.retry) lostInARow++;
        throw error;
      }
    },
  };
}
