import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import type { Model, ModelCall, Reply } from '../model.js';
import { hasReason, ProviderError } from '../providers/provider-error.js';
import type { Client } from './client.js';

export interface RetryPolicy {
  attempts: number;
  /** The first wait, which doubles up to the longest. Each is stretched at random by up to as much again. */
  firstMs: number;
  longestMs: number;
  /** Fewer attempts for a server that cannot be reached, or never answers. */
  attemptsToReach?: number;
}

/** Ten attempts lose six calls in a million when three in ten fail, and outlast a per-minute rate limit. */
export const DEFAULT_RETRY_POLICY: RetryPolicy = { attempts: 10, firstMs: 200, longestMs: 30_000 };

/** Once this many calls in a row have used up their attempts, the server is taken to be down. */
const FAILURES_IN_AN_OUTAGE = 3;
const ATTEMPTS_IN_AN_OUTAGE = 3;

/** Repeats an attempt while its error is temporary, with backoff on top of any wait that the server asks for. */
export function withRetries<T>(
  attempt: () => Promise<T>,
  policy: RetryPolicy,
  signal: AbortSignal,
): Promise<T> {
  return pRetry(attempt, {
    retries: policy.attempts - 1,
    minTimeout: policy.firstMs,
    maxTimeout: policy.longestMs,
    randomize: true,
    signal,
    async shouldRetry({ error, attemptNumber }) {
      if (!(error instanceof ProviderError && error.isTemporary)) return false;
      const { retryAfterMs } = error;
      if (attemptNumber >= (policy.attemptsToReach ?? Infinity) && hasReason(error, 'unreachable', 'timeout'))
        return false;
      await sleep(retryAfterMs, undefined, { signal }).catch(() => signal.throwIfAborted());
      return true;
    },
  });
}

/** A model that retries a client's attempts. `nameFor` gives the name to ask the server for, if not the endpoint's. */
export function retryingModel(
  client: Client,
  policy: RetryPolicy,
  nameFor?: (call: ModelCall) => string,
): Model {
  let failuresInARow = 0;

  async function complete(call: ModelCall): Promise<Reply> {
    const { request, signal } = call;
    // Every worker's call listens to the run's one signal, which Node would take for a leak.
    setMaxListeners(0, signal);
    const start = performance.now();
    const isDown = failuresInARow >= FAILURES_IN_AN_OUTAGE;
    const attempts = Math.min(policy.attempts, isDown ? ATTEMPTS_IN_AN_OUTAGE : Infinity);
    const attempt = async (): Promise<Reply> => {
      const waited = performance.now() - start;
      const reply = await client.attempt(request, signal, nameFor?.(call));
      failuresInARow = 0;
      return { ...reply, waitMs: waited + reply.waitMs };
    };
    try {
      return await withRetries(attempt, { ...policy, attempts }, signal);
    } catch (error) {
      if (error instanceof ProviderError && error.isTemporary) failuresInARow++;
      throw error;
    }
  }

  return { ...client.measures, api: client.endpoint.api, price: (usage) => client.price(usage), complete };
}
