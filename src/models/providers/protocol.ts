// What differs between the three wire protocols. The rest of a call (limits, retries, errors, cost) is the same for all.
import type { ToolCall } from '../../records/trace.js';
import type { HttpResponse } from '../client/transport.js';
import type { ModelRequest } from '../request.js';
import type { Reported } from '../spending/usage.js';
import type { Endpoint } from './endpoint.js';
import type { ProviderError } from './provider-error.js';

/** A JSON object: a request's body, or a part of one. */
export type Fields = Record<string, unknown>;

export interface Completion {
  text: string;
  toolCalls: ToolCall[];
  /** Counted, but never taken for the reply. */
  reasoning: string;
  /** What the provider wants back with this reply in a later turn. */
  reasoningItems?: Fields[];
  cutOff: boolean;
  answeredBy: string;
  host?: string;
  reported: Reported;
  /** Set if it failed part-way. Its tokens are paid for all the same. */
  error?: ProviderError;
}

export interface Protocol {
  /** Where requests go, below the base URL. */
  path: string;
  /** The name of the output limit. */
  limitField(endpoint: Endpoint): string;
  /** One of our own requests: its messages and tools. */
  write(endpoint: Endpoint, request: ModelRequest): Fields;
  /** An external agent's body in the provider's dialect, if it has one. */
  rewrite?(endpoint: Endpoint, body: Fields): Fields;
  effort(endpoint: Endpoint, level: string): Fields;
  /** Throws a ProviderError if the response is no reply. `limit` is the request's output limit. */
  read(endpoint: Endpoint, response: HttpResponse, limit?: number): Completion;
  /** The body that a stream's events add up to. It is incomplete if the stream was cut. */
  joinEvents?(events: Fields[]): unknown;
}
