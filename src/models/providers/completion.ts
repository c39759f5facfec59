import { z } from 'zod';
import type { ToolCall } from '../../records/trace.js';
import type { Endpoint } from './endpoint.js';
import { ProviderError, errorFromResponse, type Reason } from './provider-error.js';
import type { HttpResponse } from '../client/transport.js';
import { type Reported, reportedSchema } from '../spending/usage.js';

const optionalText = z.string().catch('');
const partSchema = z.object({ type: optionalText, text: optionalText, thinking: optionalText });
/** Some servers send a call's arguments as an object, where the protocol has a string of JSON. */
const argumentsSchema = z
  .unknown()
  .optional()
  .transform((value) => (typeof value === 'string' ? value : JSON.stringify(value ?? {})));
const toolCallSchema = z
  .object({ id: optionalText, function: z.object({ name: optionalText, arguments: argumentsSchema }) })
  .transform((call): ToolCall => ({ id: call.id, ...call.function }));
export const toolCallsSchema = z.array(toolCallSchema).catch([]);
const choiceSchema = z.object({
  message: z.object({
    content: z.union([z.string(), z.array(partSchema)]).nullish(),
    tool_calls: toolCallsSchema,
    refusal: optionalText,
    reasoning: optionalText,
    reasoning_content: optionalText,
  }),
  finish_reason: optionalText,
  error: z.unknown().optional(),
});
const completionSchema = z.object({
  model: optionalText,
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: reportedSchema.catch(reportedSchema.parse({})),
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

export interface Completion {
  text: string;
  toolCalls: ToolCall[];
  /** Counted, but never taken for the reply. */
  reasoning: string;
  cutOff: boolean;
  answeredBy: string;
  reported: Reported;
  /** Set if it failed part-way. Its tokens are paid for all the same. */
  error?: ProviderError;
}

/** Reads a chat completion, and throws a ProviderError for anything else. */
export function readCompletion(endpoint: Endpoint, response: HttpResponse): Completion {
  const body = response.status < 300 ? completionSchema.safeParse(response.body).data : undefined;
  if (!body) throw errorFromResponse(endpoint, response);
  const [{ message, finish_reason: finish, error }] = body.choices;
  const parts = Array.isArray(message.content) ? message.content : [];
  const said = parts.filter(({ type }) => /^(output_)?text$/.test(type));
  const thought = parts.filter((part) => !said.includes(part)).map((part) => part.thinking || part.text);
  const text = typeof message.content === 'string' ? message.content : said.map((part) => part.text).join('');
  const isEmpty = text === '' && message.tool_calls.length === 0;

  const reason = FAILURES.get(finish) ?? (isEmpty && finish === '' ? 'garbled' : undefined);
  const failure = reason && new ProviderError(endpoint, reason, `finish reason ${finish || 'missing'}`);
  return {
    text: isEmpty ? message.refusal : text,
    toolCalls: message.tool_calls,
    reasoning: message.reasoning_content || message.reasoning || thought.join(''),
    cutOff: /^(length|max_tokens)$/i.test(finish),
    answeredBy: body.model,
    reported: body.usage,
    error: error ? errorFromResponse(endpoint, { ...response, body: { error } }) : failure,
  };
}
