import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { ProviderError } from '../providers/provider-error.js';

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

/** Repeats an attempt while its fault may pass, with backoff on top of any wait that the server asks for. */
export function withRetries<T>(
  attempt: () => Promise<T>,
  patience: RetryPolicy,
  signal: AbortSignal,
): Promise<T> {
  return pRetry(attempt, {
    retries: patience.attempts - 1,
    minTimeout: patience.firstMs,
    maxTimeout: patience.longestMs,
    randomize: true,
    signal,
    async shouldRetry({ error, attemptNumber }) {
      if (!(error instanceof ProviderError && error.retry)) return false;
      if (
        (error.reason === 'unreachable' || error.reason === 'late') &&
        attemptNumber >= (patience.attemptsToReach ?? Infinity)
      )
        return false;
      await sleep(error.retryAfterMs, undefined, { signal }).catch(() => signal.throwIfAborted());
      return true;
    },
  });
}
