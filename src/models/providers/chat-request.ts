// Writes a request as the body of POST /chat/completions, in one provider's dialect.
//
// Our own requests get our settings: the most repeatable sampling, and an output limit. An external agent's body keeps
// its own, and gets an output limit only under a budget, which cannot be kept without one.
import { hasBytes, type Message, type ModelRequest, type Part } from '../request.js';
import type { Endpoint } from './endpoint.js';
import { traitsOf } from './providers.js';

/** The fields of a body other than its model, messages and tools. */
export type RequestSettings = Record<string, unknown>;

export interface ChatBody extends RequestSettings {
  messages: ChatMessage[];
}

export interface ChatMessage extends Record<string, unknown> {
  role: string;
  content?: string | ChatPart[] | null;
}

export interface ChatPart {
  type: string;
  text?: string;
  image_url?: { url: string };
}

/** The output limit for an external agent that sets none. Agents write more than our routes do. */
const AGENT_OUTPUT_LIMIT = 4096;

export const isInstruction = ({ role }: ChatMessage): boolean => role === 'system' || role === 'developer';

export function partsOf({ content }: ChatMessage): ChatPart[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
}

/** The output limit of our own requests. */
export function outputLimit({ name, maxOutput }: Endpoint): number {
  return maxOutput ?? traitsOf(name).maxOutput;
}

/** The output limit that a body sets, under either of its names. */
function limitIn(body: RequestSettings): number | undefined {
  const limits = [body.max_tokens, body.max_completion_tokens].filter((limit) => typeof limit === 'number');
  const largest = Math.floor(Math.max(...limits));
  return largest > 0 ? largest : undefined;
}

/** The most output tokens that a body allows, over all the choices that it asks for. */
export function maxOutputOf(body: ChatBody): number {
  return (limitIn(body) ?? AGENT_OUTPUT_LIMIT) * Math.max(1, Number(body.n) || 1);
}

export function ownSettings(endpoint: Endpoint): RequestSettings {
  const { name, provider, official } = endpoint;
  return {
    ...traitsOf(name).sampling,
    [(official && provider.limitField) || 'max_tokens']: outputLimit(endpoint),
  };
}

/** The output limit that a budget puts on an external agent's body. */
export function budgetSettings(
  endpoint: Endpoint,
  original: RequestSettings,
  own: RequestSettings,
): RequestSettings {
  // A server ignores the name that it does not know, so the limit goes under the name that our own requests use.
  const name = 'max_tokens' in own ? 'max_tokens' : 'max_completion_tokens';
  return { [name]: limitIn(original) ?? Math.max(outputLimit(endpoint), AGENT_OUTPUT_LIMIT) };
}

/** Drops or renames a setting that the server's message names. New models appear faster than our table changes. */
function withoutRejected(settings: RequestSettings, message: string): RequestSettings | undefined {
  const { temperature, ...withoutTemperature } = settings;
  if (temperature !== undefined && message.includes('temperature')) return withoutTemperature;
  const { max_tokens: limit, ...withoutLimit } = settings;
  if (limit !== undefined && message.includes('max_completion_tokens'))
    return { ...withoutLimit, max_completion_tokens: limit };
  return undefined;
}

/** The settings to try after the server rejected these with `message`, or nothing if no change could help. */
export function settingsAfterRejection(
  endpoint: Endpoint,
  { original }: ModelRequest,
  settings: RequestSettings,
  message: string,
): RequestSettings | undefined {
  const [name] = Object.keys(settings);
  if (!original || name === undefined) return withoutRejected(settings, message);
  // The budget's limit may be more than this model allows, and servers do not always say so.
  const lowered = { [name]: limitIn(original.body) ?? outputLimit(endpoint) };
  return withoutRejected(lowered, message) ?? (lowered[name] === settings[name] ? undefined : lowered);
}

function toChatPart(part: Part): ChatPart {
  if (part.type === 'text') return part;
  if (!hasBytes(part.image)) throw new TypeError('An image cannot be sent without its bytes.');
  const { type, data } = part.image;
  return { type: 'image_url', image_url: { url: `data:${type};base64,${data.toString('base64')}` } };
}

function toChatMessage({ role, content, toolCalls, toolCallId }: Message): ChatMessage {
  const parts = content.map(toChatPart);
  return {
    role,
    // Some servers take a list of parts only when it holds an image.
    content: parts.some((part) => part.image_url) ? parts : parts.map(({ text }) => text).join(''),
    tool_calls: toolCalls?.map(({ id, ...call }) => ({ id, type: 'function', function: call })),
    tool_call_id: toolCallId,
  };
}

function withBareImages(message: ChatMessage): ChatMessage {
  if (!Array.isArray(message.content)) return message;
  const content = message.content.map(({ image_url: image, ...part }) =>
    image ? { ...part, image_url: { url: image.url.replace(/^data:[^,]*,/, '') } } : part,
  );
  return { ...message, content };
}

/** Moves the instructions into the first user message: into its text if it is ours, else into a part of their own. */
function withoutSystemRole(messages: ChatMessage[], isOurs: boolean): ChatMessage[] {
  const instructions = messages.filter(isInstruction).flatMap(partsOf);
  const first = messages.find(({ role }) => role === 'user');
  if (!first || instructions.length === 0) return messages;
  const text = instructions.map((part) => part.text).join('\n\n');
  const parts = partsOf(first);
  const joined = isOurs ? parts.find((part) => part.type === 'text') : undefined;
  const withText = joined
    ? parts.map((part) => (part === joined ? { ...part, text: `${text}\n\n${part.text}` } : part))
    : [{ type: 'text', text }, ...parts];
  const content = typeof first.content === 'string' ? `${text}\n\n${first.content}` : withText;
  return messages
    .filter((message) => !isInstruction(message))
    .map((message) => (message === first ? { ...first, content } : message));
}

export function chatBody(
  { provider, model }: Endpoint,
  request: ModelRequest,
  settings: RequestSettings,
): ChatBody {
  const original = request.original?.body as ChatBody | undefined;
  let messages = original?.messages ?? request.messages.map(toChatMessage);
  if (provider.bareImages) messages = messages.map(withBareImages);
  if (provider.noSystemRole) messages = withoutSystemRole(messages, !original);
  if (!original) {
    const tools = request.tools?.map((tool) => ({ type: 'function', function: tool }));
    return { model, ...settings, messages, tools };
  }
  const unset = limitIn(settings) ? { max_tokens: undefined, max_completion_tokens: undefined } : {};
  return { ...original, ...unset, ...settings, model, messages };
}
