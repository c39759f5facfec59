// Chat completions: writes a request as the body of POST /chat/completions, in one provider's dialect.
import { cacheMarksOf, dataUrlOf, type Message, type ModelRequest, type Part } from '../request.js';
import { readCompletion } from './completion.js';
import type { Endpoint } from './endpoint.js';
import type { Fields, Protocol } from './protocol.js';
import { traitsOf } from './providers.js';

interface ChatBody extends Fields {
  messages: ChatMessage[];
}

export interface ChatMessage extends Record<string, unknown> {
  role: string;
  content?: string | ChatPart[] | null;
}

interface ChatPart {
  type: string;
  text?: string;
  image_url?: { url: string };
  cache_control?: unknown;
}

const isInstruction = ({ role }: ChatMessage): boolean => role === 'system' || role === 'developer';

export function partsOf({ content }: ChatMessage): ChatPart[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
}

function toChatPart(part: Part): ChatPart {
  return part.type === 'text' ? part : { type: 'image_url', image_url: { url: dataUrlOf(part.image) } };
}

function toChatMessage({ name }: Endpoint, message: Message, isMarked: boolean): ChatMessage {
  const { role, content, toolCalls, toolCallId, reasoning } = message;
  const parts = content.map(toChatPart);
  if (isMarked && parts.length > 0) parts.push({ ...parts.pop()!, cache_control: { type: 'ephemeral' } });
  const [ofMessage, ...ofCalls] = reasoning?.model === name ? reasoning.items : [];
  return {
    ...ofMessage,
    role,
    // Some servers take a list of parts only when it holds an image.
    content:
      isMarked || parts.some((part) => part.image_url) ? parts : parts.map(({ text }) => text).join(''),
    tool_calls: toolCalls?.length
      ? toolCalls.map(({ id, ...call }, index) => ({
          ...ofCalls[index],
          id,
          type: 'function',
          function: call,
        }))
      : undefined,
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

function inDialect({ provider }: Endpoint, messages: ChatMessage[], isOurs: boolean): ChatMessage[] {
  const withImages = provider.bareImages ? messages.map(withBareImages) : messages;
  return provider.noSystemRole ? withoutSystemRole(withImages, isOurs) : withImages;
}

function write(endpoint: Endpoint, request: ModelRequest): Fields {
  const marked = traitsOf(endpoint.name).needsCacheMarks ? cacheMarksOf(request) : [];
  const messages = request.messages.map((message) =>
    toChatMessage(endpoint, message, marked.includes(message)),
  );
  return {
    messages: inDialect(endpoint, messages, true),
    tools: request.tools?.map((tool) => ({ type: 'function', function: tool })),
    tool_choice: endpoint.provider.noToolChoice ? undefined : request.toolChoice,
  };
}

export const chatProtocol: Protocol = {
  path: '/chat/completions',
  limitField: ({ official, provider }) => (official && provider.limitField) || 'max_tokens',
  write,
  rewrite: (endpoint, body) => ({
    ...body,
    messages: inDialect(endpoint, (body as ChatBody).messages, false),
  }),
  effort: ({ provider }, level) => provider.effort?.(level) ?? { reasoning_effort: level },
  read: readCompletion,
};
