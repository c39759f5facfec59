// Reads a reply of chat completions. The other two protocols share its lenient schemas and `parseResponse`.
import { z } from 'zod';
import type { ToolCall } from '../../records/trace.js';
import type { Endpoint } from './endpoint.js';
import type { Completion, Fields } from './protocol.js';
import { ProviderError, errorFromResponse, type Reason } from './provider-error.js';
import type { HttpResponse } from '../client/transport.js';
import { reportedSchema } from '../spending/usage.js';

export const optionalText = z.string().catch('');
const partSchema = z.object({ type: optionalText, text: optionalText, thinking: optionalText });
/** Some servers send a call's arguments as an object, where the protocol has a string of JSON. */
export const argumentsSchema = z
  .unknown()
  .optional()
  .transform((value) => (typeof value === 'string' ? value : JSON.stringify(value ?? {})));
const toolCallSchema = z
  .object({ id: optionalText, function: z.object({ name: optionalText, arguments: argumentsSchema }) })
  .transform((call): ToolCall => ({ id: call.id, ...call.function }));
const toolCallsSchema = z.array(toolCallSchema).catch([]);
const messageSchema = z.object({
  content: z.union([z.string(), z.array(partSchema)]).nullish(),
  tool_calls: toolCallsSchema,
  refusal: optionalText,
  reasoning: optionalText,
  reasoning_content: optionalText,
});
const choiceSchema = z.object({
  // Gemini leaves the message out when its filter stops a reply.
  message: messageSchema.prefault({} as never),
  finish_reason: optionalText,
  error: z.unknown().optional(),
});
const completionSchema = z.object({
  model: optionalText,
  provider: optionalText,
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: reportedSchema.catch(reportedSchema.parse({})),
});

const anything = z.unknown().optional();
const carriedMessageSchema = z.object({
  reasoning_content: anything,
  reasoning_details: anything,
  tool_calls: z.array(z.object({ extra_content: anything })),
});
const carriedSchema = z.object({
  choices: z.tuple([z.object({ message: carriedMessageSchema })], z.unknown()),
});

/** Finish reasons that report a failure, although the HTTP status is 200. */
const FAILURES = new Map<string, Reason>([
  ['sensitive', 'filtered'],
  ['content_filter', 'filtered'],
  ['model_context_window_exceeded', 'too-long'],
  ['network_error', 'server'],
  ['error', 'server'],
  ['abort', 'server'],
  ['insufficient_system_resource', 'server'],
]);

/**
 * What a server wants back beside a reply's tool calls: first the message's own fields (OpenRouter's, DeepSeek's and
 * others'), and then each call's (Gemini's thought signature).
 */
function reasoningItemsOf(body: unknown): Fields[] | undefined {
  const { tool_calls: calls, ...ofMessage } = carriedSchema.safeParse(body).data?.choices[0].message ?? {};
  const items = [ofMessage, ...(calls ?? [])].map((item) =>
    Object.fromEntries(Object.entries(item).filter(([, value]) => value)),
  );
  return calls?.length && items.some((item) => Object.keys(item).length > 0) ? items : undefined;
}

/** The body of a successful response. Throws a ProviderError for any other status, or a body of another shape. */
export function parseResponse<T>(schema: z.ZodType<T>, endpoint: Endpoint, response: HttpResponse): T {
  const body = response.status < 300 ? schema.safeParse(response.body).data : undefined;
  if (!body) throw errorFromResponse(endpoint, response);
  return body;
}

export function readCompletion(endpoint: Endpoint, response: HttpResponse): Completion {
  const body = parseResponse(completionSchema, endpoint, response);
  const [{ message, finish_reason: finish, error }] = body.choices;
  const parts = Array.isArray(message.content) ? message.content : [];
  const said = parts.filter(({ type }) => /^(output_)?text$/.test(type));
  const thought = parts.filter((part) => !said.includes(part)).map((part) => part.thinking || part.text);
  const text = typeof message.content === 'string' ? message.content : said.map((part) => part.text).join('');
  const isEmpty = text === '' && message.tool_calls.length === 0;

  // Gemini adds a cause, as in `content_filter: PROHIBITED_CONTENT`.
  const reason = FAILURES.get(finish.split(':')[0]!) ?? (isEmpty && finish === '' ? 'garbled' : undefined);
  const failure = reason && new ProviderError(endpoint, reason, `finish reason ${finish || 'missing'}`);
  return {
    text: isEmpty ? message.refusal : text,
    toolCalls: message.tool_calls,
    reasoning: message.reasoning_content || message.reasoning || thought.join(''),
    reasoningItems: reasoningItemsOf(response.body),
    cutOff: /^(length|max_tokens)$/i.test(finish),
    answeredBy: body.model,
    host: body.provider,
    reported: body.usage,
    error: error ? errorFromResponse(endpoint, { ...response, body: { error } }) : failure,
  };
}
