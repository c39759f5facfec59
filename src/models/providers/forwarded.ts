import type { Endpoint } from './endpoint.js';
import type { Chat, ChatMessage } from '../model.js';
import type { Fields } from './request.js';

type Parts = Extract<ChatMessage['content'], unknown[]>;

export const isInstruction = ({ role }: ChatMessage): boolean => role === 'system' || role === 'developer';

export function partsOf({ content }: ChatMessage): Parts {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
}

/** The output limit that a request sets, under either of its names. */
export function limitOf(body: Fields): number | undefined {
  const limits = [body.max_tokens, body.max_completion_tokens].filter((limit) => typeof limit === 'number');
  const largest = Math.floor(Math.max(...limits));
  return largest > 0 ? largest : undefined;
}

function withBareImages(message: ChatMessage): ChatMessage {
  if (!Array.isArray(message.content)) return message;
  const content = message.content.map(({ image_url: image, ...part }) =>
    image ? { ...part, image_url: { url: image.url.replace(/^data:[^,]*,/, '') } } : part,
  );
  return { ...message, content };
}

function withoutSystemRole(messages: ChatMessage[]): ChatMessage[] {
  const instructions = messages.filter(isInstruction).flatMap(partsOf);
  const first = messages.find(({ role }) => role === 'user');
  if (!first || instructions.length === 0) return messages;
  const text = instructions.map((part) => part.text).join('\n\n');
  const content =
    typeof first.content === 'string'
      ? `${text}\n\n${first.content}`
      : [{ type: 'text', text }, ...partsOf(first)];
  return messages
    .filter((message) => !isInstruction(message))
    .map((message) => (message === first ? { ...first, content } : message));
}

/** Another program's request in this provider's dialect, for this model. A `limit` replaces the request's own. */
export function bodyFor({ provider, model }: Endpoint, { body }: Chat, limit: Fields): Fields {
  let { messages } = body;
  if (provider.bareImages) messages = messages.map(withBareImages);
  if (provider.noSystemRole) messages = withoutSystemRole(messages);
  const unset = limitOf(limit) ? { max_tokens: undefined, max_completion_tokens: undefined } : {};
  return { ...body, ...unset, ...limit, model, messages };
}
