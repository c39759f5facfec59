import { Client } from './client/client.js';
import type { Endpoint } from './providers/endpoint.js';
import { Ledger } from './spending/ledger.js';
import type { Model } from './model.js';
import { DEFAULT_RETRY_POLICY, retryingModel } from './client/retry.js';

/** Reading an image can queue behind many others on a busy machine. */
const TIMEOUT_MS = 300_000;

/** The scripted reader at `baseUrl`, reached like any model but with no key and no proxy. A request's `model` is the task. */
export function mockModel(baseUrl: string): Model {
  const endpoint: Endpoint = {
    name: 'mock',
    model: 'mock',
    provider: { urls: [baseUrl] },
    url: new URL(baseUrl),
    official: false,
    api: 'chat',
    keyVariable: '',
  };
  const client = new Client(endpoint, () => null, new Ledger(), TIMEOUT_MS);
  // It gives the same answer every time, so only a stale connection is worth another try.
  const model = retryingModel(client, { ...DEFAULT_RETRY_POLICY, attempts: 2 }, (call) => call.episode.task);
  return {
    ...model,
    async complete(call) {
      const reply = await model.complete(call);
      return { ...reply, answeredBy: 'mock', usage: { ...reply.usage, estimated: true }, promptCut: false };
    },
  };
}
