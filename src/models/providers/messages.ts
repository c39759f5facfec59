// Anthropic's Messages API. It has no system or tool role: instructions are a field of their own, and the results of
// tool calls open the next user turn.
import type Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';
import { parseJson } from '../../base/values.js';
import type { HttpResponse } from '../client/transport.js';
import {
  base64Of,
  bytesOf,
  cacheMarksOf,
  type Message,
  type ModelRequest,
  NO_PARAMETERS,
  ownItemsOf,
  type Part,
  textOf,
} from '../request.js';
import { reportedSchema, tokenCount } from '../spending/usage.js';
import { argumentsSchema, optionalText, parseResponse } from './completion.js';
import type { Endpoint } from './endpoint.js';
import type { Completion, Fields, Protocol } from './protocol.js';
import { ProviderError, type Reason } from './provider-error.js';

type ContentBlock = Anthropic.ContentBlockParam;

const objectSchema = z.looseObject({}).catch({});
const isThinking = ({ type }: { type: string }): boolean => type.endsWith('thinking');

/** The API rejects a block with no text, even one that it wrote. */
const isNotBlank = (block: ContentBlock): boolean => block.type !== 'text' || block.text.trim() !== '';

function toBlock(part: Part): ContentBlock {
  if (part.type === 'text') return part;
  const { type, data } = bytesOf(part.image);
  const mediaType = type as Anthropic.Base64ImageSource['media_type'];
  return { type: 'image', source: { type: 'base64', media_type: mediaType, data: base64Of(data) } };
}

function toBlocks(endpoint: Endpoint, message: Message): ContentBlock[] {
  const { role, content, toolCalls = [], toolCallId = '' } = message;
  if (role === 'tool') return [{ type: 'tool_result', tool_use_id: toolCallId, content: textOf(message) }];
  const own = ownItemsOf(message, endpoint.name, (block) => block.id);
  if (own) return (own as unknown as ContentBlock[]).filter(isNotBlank);
  const calls = toolCalls.map(({ id, name, arguments: json }): ContentBlock => ({
    type: 'tool_use',
    id,
    name,
    input: objectSchema.parse(parseJson(json)),
  }));
  return [...content.map(toBlock).filter(isNotBlank), ...calls];
}

function withCacheMark(blocks: ContentBlock[]): ContentBlock[] {
  const last = blocks.findLast((block) => !isThinking(block));
  return blocks.map((block) => (block === last ? { ...block, cache_control: { type: 'ephemeral' } } : block));
}

function write(endpoint: Endpoint, request: ModelRequest): Fields {
  const marked = cacheMarksOf(request);
  const system: ContentBlock[] = [];
  const turns: { role: 'user' | 'assistant'; content: ContentBlock[] }[] = [];
  for (const message of request.messages) {
    const plain = toBlocks(endpoint, message);
    const blocks = marked.includes(message) ? withCacheMark(plain) : plain;
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = turns.at(-1);
    if (message.role === 'system') system.push(...blocks);
    else if (last?.role === role) last.content.push(...blocks);
    else if (blocks.length > 0) turns.push({ role, content: blocks });
  }
  return {
    system: system.length > 0 ? (system as Anthropic.TextBlockParam[]) : undefined,
    messages: turns,
    tools: request.tools?.map(({ parameters = NO_PARAMETERS, ...tool }) => ({
      ...tool,
      input_schema: parameters as Anthropic.Tool.InputSchema,
    })),
    tool_choice: request.toolChoice && { type: request.toolChoice === 'required' ? 'any' : 'auto' },
  } satisfies Partial<Anthropic.MessageCreateParams>;
}

const blockSchema = z.object({
  type: optionalText,
  text: optionalText,
  thinking: optionalText,
  id: optionalText,
  name: optionalText,
  input: argumentsSchema,
});
const usageSchema = z.object({
  input_tokens: tokenCount,
  output_tokens: tokenCount,
  cache_read_input_tokens: tokenCount,
  cache_creation_input_tokens: tokenCount,
  cache_creation: objectSchema,
  output_tokens_details: objectSchema,
  cost: z.unknown().optional(),
});
const messageSchema = z.object({
  model: optionalText,
  provider: optionalText,
  content: z.array(z.looseObject({})),
  stop_reason: z.string(),
  usage: usageSchema.catch(usageSchema.parse({})),
});

/** Stop reasons that report a failure, although the HTTP status is 200. */
const FAILURES = new Map<string, Reason>([
  ['refusal', 'filtered'],
  ['model_context_window_exceeded', 'too-long'],
]);

function read(endpoint: Endpoint, response: HttpResponse): Completion {
  const body = parseResponse(messageSchema, endpoint, response);
  const { usage, stop_reason: stop } = body;
  const blocks = body.content.map((block) => blockSchema.parse(block));
  const reason = FAILURES.get(stop);
  return {
    text: blocks.flatMap(({ type, text }) => (type === 'text' ? text : [])).join('\n'),
    toolCalls: blocks.flatMap(({ type, id, name, input }) =>
      type === 'tool_use' ? { id, name, arguments: input } : [],
    ),
    reasoning: blocks.map(({ thinking }) => thinking).join(''),
    reasoningItems: blocks.some(isThinking) ? body.content : undefined,
    cutOff: stop === 'max_tokens',
    answeredBy: body.model,
    host: body.provider,
    reported: reportedSchema.parse({
      // Here, `input_tokens` counts only what was neither read from the cache nor written to it.
      prompt_tokens: usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
      completion_tokens: usage.output_tokens,
      prompt_tokens_details: {
        cached_tokens: usage.cache_read_input_tokens,
        cache_write_tokens: usage.cache_creation_input_tokens,
        cache_write_1h_tokens: usage.cache_creation.ephemeral_1h_input_tokens,
      },
      completion_tokens_details: { reasoning_tokens: usage.output_tokens_details.thinking_tokens },
      cost: usage.cost,
    }),
    error: reason && new ProviderError(endpoint, reason, `stop reason ${stop}`),
  };
}

const eventSchema = z.object({
  type: optionalText,
  index: tokenCount,
  message: objectSchema,
  content_block: objectSchema,
  delta: objectSchema,
  usage: objectSchema,
});

/** A stream opens the message, then opens and extends each block, and last gives the stop reason and the usage. */
function joinEvents(events: Fields[]): unknown {
  let message: Fields = {};
  const blocks = new Map<number, Fields>();
  for (const event of events.map((each) => eventSchema.parse(each))) {
    if (event.type === 'message_start') message = event.message;
    if (event.type === 'content_block_start') blocks.set(event.index, event.content_block);
    if (event.type === 'message_delta') {
      const counts = Object.fromEntries(Object.entries(event.usage).filter(([, count]) => count !== null));
      message = { ...message, ...event.delta, usage: { ...objectSchema.parse(message.usage), ...counts } };
    }
    const block = blocks.get(event.index);
    if (event.type === 'content_block_delta' && block)
      for (const field of ['text', 'thinking', 'signature', 'partial_json'])
        if (field in event.delta)
          block[field] = optionalText.parse(block[field]) + optionalText.parse(event.delta[field]);
  }
  const content = [...blocks.values()].map(({ partial_json: json, ...block }) =>
    json ? { ...block, input: parseJson(json as string) ?? json } : block,
  );
  return { ...message, content };
}

export const messagesProtocol: Protocol = {
  path: '/messages',
  limitField: () => 'max_tokens',
  write,
  effort: (_, effort) =>
    effort === 'none'
      ? { thinking: { type: 'disabled' } }
      : { thinking: { type: 'adaptive' }, output_config: { effort } },
  read,
  joinEvents,
};
