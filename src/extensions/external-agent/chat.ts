// Reads the chat-completions body that an external agent sends, as a request for the model and a step for the trace.
import { z } from 'zod';
import { beginStep, type Step } from '../../agent/step.js';
import type { Size } from '../../base/geometry.js';
import { estimateAll } from '../../models/client/measures.js';
import type { Image, Model } from '../../models/model.js';
import {
  type ChatBody,
  type ChatMessage,
  type ChatPart,
  isInstruction,
  partsOf,
} from '../../models/providers/chat-request.js';
import { toolCallsSchema } from '../../models/providers/completion.js';
import {
  hasBytes,
  imagesOf,
  type Message,
  type ModelRequest,
  type Part,
  type Tool,
} from '../../models/request.js';

const partSchema = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  image_url: z.looseObject({ url: z.string() }).optional(),
});
const messageSchema = z.looseObject({
  role: z.string(),
  content: z.union([z.string(), z.array(partSchema)]).nullish(),
});
export const chatBodySchema = z.looseObject({
  messages: z.array(messageSchema).min(1),
  stream: z.boolean().nullish(),
  stream_options: z.looseObject({ include_usage: z.boolean().nullish() }).nullish(),
});

/** A function tool, a legacy function, or a tool of another kind. Judging whether it is valid is left to the provider. */
const definitionSchema = z.looseObject({ name: z.string().catch('') });
const toolSchema = z.union([
  z.object({ function: definitionSchema }).transform((tool) => tool.function),
  definitionSchema,
]);
const toolsSchema = z.array(toolSchema).catch([]);

/** The size assumed for an image that only the provider can open, such as one at a web address. */
const ASSUMED_SIZE: Size = { width: 1280, height: 800 };
/** The fields, besides the messages, that a model reads as input. */
const INPUT_FIELDS = ['tools', 'functions', 'response_format'];

async function readImage(url: string): Promise<Image | Size> {
  if (!url.startsWith('data:')) return ASSUMED_SIZE;
  const { default: sharp } = await import('sharp');
  const data = Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');
  try {
    const { width, height, format } = await sharp(data).metadata();
    // An SVG can hold scripts, so none is written beside the report.
    return format === 'svg' ? { width, height } : { width, height, data, type: `image/${format}` };
  } catch {
    return ASSUMED_SIZE;
  }
}

async function readPart({ text = '', image_url: image }: ChatPart): Promise<Part> {
  return image ? { type: 'image', image: await readImage(image.url) } : { type: 'text', text };
}

async function readMessage(message: ChatMessage): Promise<Message> {
  const { role, tool_calls: calls, tool_call_id: id } = message;
  return {
    role: isInstruction(message) ? 'system' : role === 'assistant' || role === 'tool' ? role : 'user',
    content: await Promise.all(partsOf(message).map(readPart)),
    toolCalls: calls ? toolCallsSchema.parse(calls) : undefined,
    toolCallId: typeof id === 'string' ? id : undefined,
  };
}

/** A message as the trace shows it. */
function transcriptOf(message: ChatMessage): string {
  const said = partsOf(message).map((part) => (part.image_url ? '[image]' : (part.text ?? `[${part.type}]`)));
  const calls = message.tool_calls ? [JSON.stringify(message.tool_calls)] : [];
  return [`[${message.role}]`, ...said, ...calls].join('\n');
}

export async function readChat(body: ChatBody, model: Model): Promise<{ request: ModelRequest; step: Step }> {
  const tools: Tool[] = toolsSchema.parse(body.tools ?? body.functions);
  const messages = await Promise.all(body.messages.map(readMessage));
  const original = { api: 'chat' as const, body };
  const request = { messages, tools: tools.length > 0 ? tools : undefined, original };

  const fields = INPUT_FIELDS.flatMap((name) =>
    body[name] ? `[${name}]\n${JSON.stringify(body[name])}` : [],
  );
  const images = imagesOf(request);
  const readable = images.filter(hasBytes);
  // We cannot tell which part of an agent's prompt is the page, so all but its instructions and tools counts as that.
  const observation = body.messages.filter((message) => !isInstruction(message)).map(transcriptOf);
  const step = beginStep([...body.messages.map(transcriptOf), ...fields].join('\n\n'), {
    image: readable.at(-1),
    earlierImages: readable.slice(0, -1),
    imageCount: images.length,
    observationTokens: estimateAll(model, observation.join('\n\n'), images),
  });
  return { request, step };
}
