import { z } from 'zod';
import type { Endpoint } from './endpoint.js';
import { ProviderError, faultOfAnswer, type Reason } from './provider-error.js';
import type { Answer } from '../client/transport.js';
import { type Reported, reportedSchema } from '../spending/usage.js';

const words = z.string().catch('');
const partSchema = z.object({ type: words, text: words, thinking: words });
const toolCallSchema = z.object({ function: z.object({ name: words, arguments: words }) });
const choiceSchema = z.object({
  message: z.object({
    content: z.union([z.string(), z.array(partSchema)]).nullish(),
    tool_calls: z.array(toolCallSchema).catch([]),
    refusal: words,
    reasoning: words,
    reasoning_content: words,
  }),
  finish_reason: words,
  error: z.unknown().optional(),
});
const completionSchema = z.object({
  model: words,
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: reportedSchema.catch(reportedSchema.parse({})),
});

/** Failures inside a reply that looks normal. */
const FAILING = new Map<string, Reason>([
  ['sensitive', 'filtered'],
  ['content_filter', 'filtered'],
  ['model_context_window_exceeded', 'long'],
  ['network_error', 'server'],
  ['error', 'server'],
  ['abort', 'server'],
  ['insufficient_system_resource', 'server'],
]);

export interface Completion {
  /** What it said, then each tool call on a line. */
  text: string;
  /** Counted, but never taken for the reply. */
  reasoning: string;
  cutOff: boolean;
  answeredBy: string;
  reported: Reported;
  /** Set if it failed part-way. Its tokens are paid for all the same. */
  fault?: ProviderError;
}

/** Reads a chat completion, and throws a Fault for anything else. */
export function readCompletion(endpoint: Endpoint, answer: Answer): Completion {
  const body = answer.status < 300 ? completionSchema.safeParse(answer.body).data : undefined;
  if (!body) throw faultOfAnswer(endpoint, answer);
  const [{ message, finish_reason: finish, error }] = body.choices;
  const parts = Array.isArray(message.content) ? message.content : [];
  const said = parts.filter(({ type }) => /^(output_)?text$/.test(type));
  const thought = parts.filter((part) => !said.includes(part)).map((part) => part.thinking || part.text);
  const content =
    typeof message.content === 'string' ? message.content : said.map((part) => part.text).join('');
  const calls = message.tool_calls.map((call) => `${call.function.name}(${call.function.arguments})`);
  const text = [content, ...calls].filter(Boolean).join('\n');

  const failing = FAILING.get(finish) ?? (text === '' && finish === '' ? 'garbled' : undefined);
  const fault = failing && new ProviderError(endpoint, failing, `finish reason ${finish || 'missing'}`);
  return {
    text: text || message.refusal,
    reasoning: message.reasoning_content || message.reasoning || thought.join(''),
    cutOff: /^(length|max_tokens)$/i.test(finish),
    answeredBy: body.model,
    reported: body.usage,
    fault: error ? faultOfAnswer(endpoint, { ...answer, body: { error } }) : fault,
  };
}
