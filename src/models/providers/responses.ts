// OpenAI's Responses API. Nothing is stored at the provider, so each request holds the whole conversation.
import type {
  ResponseCreateParams,
  ResponseInputContent,
  ResponseInputItem,
} from 'openai/resources/responses/responses';
import { z } from 'zod';
import type { HttpResponse } from '../client/transport.js';
import {
  dataUrlOf,
  type Message,
  type ModelRequest,
  NO_PARAMETERS,
  ownItemsOf,
  type Part,
  textOf,
} from '../request.js';
import { reportedSchema } from '../spending/usage.js';
import { argumentsSchema, optionalText, parseResponse } from './completion.js';
import type { Endpoint } from './endpoint.js';
import type { Completion, Fields, Protocol } from './protocol.js';
import { errorFromResponse, ProviderError } from './provider-error.js';

function toContent(part: Part): ResponseInputContent {
  return part.type === 'text'
    ? { type: 'input_text', text: part.text }
    : { type: 'input_image', image_url: dataUrlOf(part.image), detail: 'auto' };
}

function toItems(endpoint: Endpoint, message: Message): ResponseInputItem[] {
  const { role, content, toolCalls = [], toolCallId = '' } = message;
  const text = textOf(message);
  if (role === 'tool') return [{ type: 'function_call_output', call_id: toolCallId, output: text }];
  if (role !== 'assistant') return [{ type: 'message', role, content: content.map(toContent) }];
  const output = ownItemsOf(message, endpoint.name, (item) => item.call_id);
  if (output) return output as unknown as ResponseInputItem[];
  const calls = toolCalls.map(({ id, ...call }) => ({
    type: 'function_call' as const,
    call_id: id,
    ...call,
  }));
  return text ? [{ type: 'message', role, content: text }, ...calls] : calls;
}

function write(endpoint: Endpoint, { messages, tools, toolChoice }: ModelRequest): Fields {
  return {
    store: false,
    input: messages.flatMap((message) => toItems(endpoint, message)),
    // Strict mode, which is the default here, would make every optional argument required.
    tools: tools?.map(({ parameters = NO_PARAMETERS, ...tool }) => ({
      type: 'function',
      ...tool,
      parameters: parameters as Fields,
      strict: false,
    })),
    tool_choice: toolChoice,
  } satisfies ResponseCreateParams;
}

const partsSchema = z.array(z.object({ text: optionalText, refusal: optionalText })).catch([]);
const itemSchema = z.object({
  type: optionalText,
  content: partsSchema,
  summary: partsSchema,
  encrypted_content: optionalText,
  phase: optionalText,
  call_id: optionalText,
  name: optionalText,
  arguments: argumentsSchema,
});
const responseSchema = z.object({
  model: optionalText,
  provider: optionalText,
  status: optionalText,
  output: z.array(z.looseObject({})),
  error: z.unknown().optional(),
  incomplete_details: z.object({ reason: optionalText }).catch({ reason: '' }),
  usage: z.looseObject({}).catch({}),
});

function read(endpoint: Endpoint, response: HttpResponse, limit = Infinity): Completion {
  const body = parseResponse(responseSchema, endpoint, response);
  const { status, usage, error } = body;
  const items = body.output.map((item) => itemSchema.parse(item));
  const ofType = (type: string): typeof items => items.filter((item) => item.type === type);
  const join = (parts: z.infer<typeof partsSchema>): string =>
    parts.map((part) => part.text || part.refusal).join('');
  const thoughts = ofType('reasoning');
  // A reasoning item with only an id refers to something that the provider has not stored.
  const canBeSentBack = thoughts.every((item) => item.encrypted_content || item.content.length > 0);
  const mustBeSentBack = thoughts.length > 0 || items.some(({ phase }) => phase);

  const { reason } = body.incomplete_details;
  const isFiltered = reason === 'content_filter';
  const hasFailed = isFiltered || !['completed', 'incomplete', ''].includes(status);
  const failure = hasFailed
    ? new ProviderError(endpoint, isFiltered ? 'filtered' : 'server', `status ${status}`)
    : undefined;
  return {
    text: ofType('message')
      .map(({ content }) => join(content))
      .join('\n'),
    toolCalls: ofType('function_call').map((call) => ({
      id: call.call_id,
      name: call.name,
      arguments: call.arguments,
    })),
    reasoning: thoughts.map(({ content, summary }) => join(content) || join(summary)).join(''),
    reasoningItems: mustBeSentBack && canBeSentBack ? body.output : undefined,
    // llama.cpp calls a response completed even when it stopped at the limit.
    cutOff: (status === 'incomplete' && !isFiltered) || Number(usage.output_tokens) >= limit,
    answeredBy: body.model,
    host: body.provider,
    reported: reportedSchema.parse({
      ...usage,
      prompt_tokens: usage.input_tokens,
      completion_tokens: usage.output_tokens,
      prompt_tokens_details: usage.input_tokens_details,
      completion_tokens_details: usage.output_tokens_details,
    }),
    error: error ? errorFromResponse(endpoint, { ...response, body: { error } }) : failure,
  };
}

export const responsesProtocol: Protocol = {
  path: '/responses',
  limitField: () => 'max_output_tokens',
  write,
  effort: (_, effort) => ({ reasoning: { effort } }),
  read,
  // The closing event holds the whole response.
  joinEvents: (events) =>
    events.findLast(({ type }) => /^response\.(completed|incomplete|failed)$/.test(String(type)))?.response,
};
