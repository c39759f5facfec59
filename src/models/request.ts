// What a model is asked, as plain data. Our own loop and an external agent both make a `ModelRequest`, and everything
// that counts, routes or matches requests reads this one form. Only `providers/` knows how it is written on the wire.
//
//   singleTurn('Reply with one action.', '[1] button "Go"')
//   // { messages: [{ role: 'system', content: [{ type: 'text', text: 'Reply with one action.' }] },
//   //              { role: 'user', content: [{ type: 'text', text: '[1] button "Go"' }] }] }
import type { Size } from '../base/geometry.js';
import type { ToolCall } from '../records/trace.js';
import type { Image } from './model.js';
import type { ChatBody } from './providers/chat-request.js';

/** An image has only a size when its bytes are not ours to read, as when an external agent gives a web address. */
export type Part = { type: 'text'; text: string } | { type: 'image'; image: Image | Size };

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: Part[];
  /** The tools that an assistant message called. */
  toolCalls?: ToolCall[];
  /** The call whose result a tool message holds. */
  toolCallId?: string;
}

export interface Tool {
  name: string;
  description?: string;
  /** A JSON Schema of the arguments. */
  parameters?: unknown;
}

export interface ModelRequest {
  messages: Message[];
  tools?: Tool[];
  /** The body as an external agent wrote it. It is what gets sent, so that fields unknown to us reach the provider. */
  original?: ChatBody;
}

/** Instructions, and one user message with its image first. */
export function singleTurn(instructions: string, text: string, image?: Image): ModelRequest {
  const shown: Part[] = image ? [{ type: 'image', image }] : [];
  return {
    messages: [
      { role: 'system', content: [{ type: 'text', text: instructions }] },
      { role: 'user', content: [...shown, { type: 'text', text }] },
    ],
  };
}

export function hasBytes(image: Image | Size): image is Image {
  return 'data' in image;
}

export function imagesOf({ messages }: ModelRequest): (Image | Size)[] {
  return messages.flatMap(({ content }) =>
    content.flatMap((part) => (part.type === 'image' ? part.image : [])),
  );
}

/** The text of each message. */
export function messageTexts({ messages }: ModelRequest): string[] {
  return messages.map(({ content }) =>
    content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
  );
}

/** All the text that the model reads: each message's, then the tool calls, tools and response format as JSON. */
export function allTexts(request: ModelRequest): string[] {
  const { messages, tools, original } = request;
  const structures = [...messages.map(({ toolCalls }) => toolCalls), tools, original?.response_format];
  return [...messageTexts(request), ...structures.filter(Boolean).map((each) => JSON.stringify(each))];
}
