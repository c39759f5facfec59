// Puts together the body of one attempt, on any protocol. A later layer overrides an earlier one:
//
//   our own request     our sampling and cache settings, the messages and tools, the effort, then the user's params
//   an external agent   the effort, the user's params, then the agent's own body
import { isObject } from '../../base/values.js';
import type { Api, ModelRequest } from '../request.js';
import { chatProtocol } from './chat-request.js';
import type { Endpoint } from './endpoint.js';
import { messagesProtocol } from './messages.js';
import type { Fields, Protocol } from './protocol.js';
import { traitsOf } from './providers.js';
import { responsesProtocol } from './responses.js';

export const PROTOCOLS: Record<Api, Protocol> = {
  chat: chatProtocol,
  responses: responsesProtocol,
  messages: messagesProtocol,
};

export const LIMIT_FIELDS = ['max_tokens', 'max_completion_tokens', 'max_output_tokens'];

/** The parts of a body that are adjusted to what a server accepts. */
export interface BodySettings {
  limitField: string;
  /** Absent when an external agent sets no limit, and nothing needs one. */
  limit?: number;
  /** Fields to leave out. */
  dropped: string[];
  /** Whether to leave out the reasoning of earlier turns. */
  withoutReasoning?: boolean;
}

function merge(under: Fields, over: Fields): Fields {
  const merged = Object.entries(over).map(([name, value]) => {
    const earlier = under[name];
    return [name, isObject(earlier) && isObject(value) ? merge(earlier, value) : value] as const;
  });
  return { ...under, ...Object.fromEntries(merged) };
}

/** Applies `--param`: `provider.order` names a field within a field, and null removes a field. */
function withParams(body: Fields, params: Fields = {}): Fields {
  const nested = Object.entries(params).map(
    ([path, value]) =>
      path.split('.').reduceRight((inner, name) => ({ [name]: inner }), value ?? undefined) as Fields,
  );
  return nested.reduce(merge, body);
}

/** The output limit that a body sets, under any of its names. */
export function limitIn(body: Fields): number | undefined {
  const limits = LIMIT_FIELDS.map((name) => body[name]).filter((limit) => typeof limit === 'number');
  const largest = Math.floor(Math.max(...limits));
  return largest > 0 ? largest : undefined;
}

function ownSettings({ name, api, official, provider }: Endpoint, { messages }: ModelRequest): Fields {
  // OpenAI otherwise charges for writing every prompt to its cache, though no later request would read it.
  const skipsCache = official && provider.cachesByDefault && !messages.some(({ cacheMark }) => cacheMark);
  return {
    // Anthropic's Messages API no longer has a temperature.
    ...(!(official && api === 'messages') && traitsOf(name).sampling),
    ...(skipsCache && { prompt_cache_options: { mode: 'explicit' } }),
  };
}

export function requestBody(endpoint: Endpoint, request: ModelRequest, settings: BodySettings): Fields {
  const { original, effort = endpoint.effort } = request;
  const protocol = PROTOCOLS[original?.api ?? endpoint.api];
  const effortFields = effort ? protocol.effort(endpoint, effort) : {};
  const without = (body: Fields): Fields =>
    Object.fromEntries(
      Object.entries(body).filter(([name]) => ![...settings.dropped, ...LIMIT_FIELDS].includes(name)),
    );
  const limit = { [settings.limitField]: settings.limit };

  if (original) {
    const theirs = without(protocol.rewrite?.(endpoint, original.body) ?? original.body);
    return { ...merge(withParams(effortFields, endpoint.params), theirs), ...limit };
  }
  const messages = request.messages.map((message) =>
    settings.withoutReasoning ? { ...message, reasoning: undefined } : message,
  );
  const ours = without({
    ...ownSettings(endpoint, request),
    ...protocol.write(endpoint, { ...request, messages }),
  });
  return withParams({ ...limit, ...ours, ...effortFields }, endpoint.params);
}
