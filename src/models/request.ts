// What a model is asked, as plain data. Our own loop and an external agent both make a `ModelRequest`, and everything
// that counts, routes or matches requests reads this one form. Only `providers/` knows how it is written on the wire.
//
//   singleTurn('Reply with one action.', '[1] button "Go"')
//   // { messages: [{ role: 'system', content: [{ type: 'text', text: 'Reply with one action.' }] },
//   //              { role: 'user', content: [{ type: 'text', text: '[1] button "Go"' }] }] }
import type { Size } from '../base/geometry.js';
import type { Api } from '../records/request-choices.js';
import type { Reasoning, ToolCall } from '../records/trace.js';
import type { Image } from './model.js';

export type { Api };

/** The schema of a tool that takes no arguments, for the protocols that need one. */
export const NO_PARAMETERS = { type: 'object', properties: {} };
const MOST_CACHE_MARKS = 4;

/** An image has only a size when its bytes are not ours to read, as when an external agent gives a web address. */
export type Part = { type: 'text'; text: string } | { type: 'image'; image: Image | Size };

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: Part[];
  /** The tools that an assistant message called. */
  toolCalls?: ToolCall[];
  /** The call whose result a tool message holds. */
  toolCallId?: string;
  /** An assistant message's `Reply.reasoning`, unchanged. Only the model that wrote it is sent it. */
  reasoning?: Reasoning;
  /** Asks the provider to cache the request up to the end of this message, since a later one will begin the same way. */
  cacheMark?: boolean;
}

export interface Tool {
  name: string;
  description?: string;
  /** A JSON Schema of the arguments. */
  parameters?: unknown;
}

/** A request as an external agent wrote it. It goes to the same protocol's path at the provider. */
export interface OriginalRequest {
  api: Api;
  /** With `stream: true`, the reply's events go to `onEvent`. That is for Responses and Messages only. */
  body: Record<string, unknown>;
  /** Those of the agent's headers that choose a protocol's features, such as `anthropic-beta`. */
  headers?: Record<string, string>;
  /** Given the text of each server-sent event as it arrives. Once it has been called, a failure is not retried. */
  onEvent?: (text: string) => void;
  /** An estimate of the input that is in neither the messages nor the tools, such as a response format. */
  extraTokens?: number;
  /** Aborts when the agent stops waiting. No attempt begins after that, but one that was sent is read for its usage. */
  abandoned?: AbortSignal;
}

export interface ModelRequest {
  messages: Message[];
  tools?: Tool[];
  /** `required` asks for at least one tool call. It is dropped for a server that rejects it. */
  toolChoice?: 'auto' | 'required';
  /** The reasoning effort, such as `low`. It overrides the run's own. */
  effort?: string;
  /** What gets sent in place of the above, so that fields unknown to us reach the provider. */
  original?: OriginalRequest;
}

/** A message's content: its image first, if it has one, and then its text. */
export function contentParts(text: string, image?: Image | Size): Part[] {
  const words: Part = { type: 'text', text };
  return image ? [{ type: 'image', image }, words] : [words];
}

/** Instructions, and one user message. */
export function singleTurn(instructions: string, text: string, image?: Image): ModelRequest {
  return {
    messages: [
      { role: 'system', content: contentParts(instructions) },
      { role: 'user', content: contentParts(text, image) },
    ],
  };
}

export function hasBytes(image: Image | Size): image is Image {
  return 'data' in image;
}

const encoded = new WeakMap<Buffer, string>();

/** Every step of a conversation sends and saves the earlier images again, so all of them share one encoding of each. */
export function base64Of(data: Buffer): string {
  if (!encoded.has(data)) encoded.set(data, data.toString('base64'));
  return encoded.get(data)!;
}

export function bytesOf(image: Image | Size): Image {
  if (!hasBytes(image)) throw new TypeError('An image cannot be sent without its bytes.');
  return image;
}

export function dataUrlOf(image: Image | Size): string {
  const { type, data } = bytesOf(image);
  return `data:${type};base64,${base64Of(data)}`;
}

/** The marked messages, or the last of them if there are more than providers allow. */
export function cacheMarksOf({ messages }: ModelRequest): Message[] {
  return messages.filter(({ cacheMark }) => cacheMark).slice(-MOST_CACHE_MARKS);
}

/**
 * A message's reasoning items, if this model wrote them. The items include the reply's tool calls, so they can be sent
 * back only if the message still has the same calls. `callIdOf` reads the id of an item that is a call.
 */
export function ownItemsOf(
  { reasoning, toolCalls = [] }: Message,
  model: string,
  callIdOf: (item: Reasoning['items'][number]) => unknown,
): Reasoning['items'] | undefined {
  if (reasoning?.model !== model) return undefined;
  const ids = reasoning.items.map(callIdOf).filter((id) => typeof id === 'string');
  return ids.join() === toolCalls.map(({ id }) => id).join() ? reasoning.items : undefined;
}

export function textOf({ content }: Message): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

export function imagesOf({ messages }: ModelRequest): (Image | Size)[] {
  return messages.flatMap(({ content }) =>
    content.flatMap((part) => (part.type === 'image' ? part.image : [])),
  );
}

/** The text of each message. */
export function messageTexts({ messages }: ModelRequest): string[] {
  return messages.map(textOf);
}

/** All the text that the model reads: each message's, then the tool calls and tools as JSON. */
export function allTexts(request: ModelRequest): string[] {
  const { messages, tools } = request;
  const structures = [...messages.map(({ toolCalls }) => toolCalls), tools];
  return [...messageTexts(request), ...structures.filter(Boolean).map((each) => JSON.stringify(each))];
}
