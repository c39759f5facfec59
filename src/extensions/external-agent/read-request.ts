// Reads an external agent's request, for the budget and the trace. The body itself is forwarded, not this reading of it.
//
// Chat completions, Responses and Messages all send a list of entries that hold blocks, so one reader serves the three:
//
//   { role: 'user', content: [{ type: 'image_url', image_url: { url } }] }                     chat completions
//   { type: 'function_call_output', output: [{ type: 'input_image', image_url: url }] }        Responses
//   { role: 'user', content: [{ type: 'tool_result', content: [{ type: 'image', source }] }] } Messages
//
// A block of an unknown kind is read as its JSON, so the budget never reserves too little for it.
import { z } from 'zod';
import { beginStep, type Step } from '../../agent/step.js';
import type { Size } from '../../base/geometry.js';
import { estimateAll } from '../../models/client/measures.js';
import type { Image, Model } from '../../models/model.js';
import {
  type Api,
  contentParts,
  hasBytes,
  imagesOf,
  type Message,
  type ModelRequest,
  type OriginalRequest,
  type Part,
} from '../../models/request.js';

export type Block = Record<string, unknown>;

const blocksSchema = z.array(z.looseObject({}));
const contentSchema = z.union([z.string(), blocksSchema]).nullish();
const messagesSchema = z.array(z.looseObject({ role: z.string(), content: contentSchema })).min(1);
const sharedFields = { stream: z.boolean().nullish(), tools: blocksSchema.nullish() };

/** Only as strict as reading needs. Whether the rest is valid is for the provider to say. */
export const BODY_SCHEMAS: Record<Api, z.ZodType<Block>> = {
  chat: z.looseObject({ ...sharedFields, messages: messagesSchema }),
  responses: z.looseObject({ ...sharedFields, input: contentSchema }),
  messages: z.looseObject({ ...sharedFields, messages: messagesSchema, system: contentSchema }),
};

/** The size assumed for an image that only the provider can open, such as one at a web address. */
const ASSUMED_SIZE: Size = { width: 1280, height: 800 };
/** The fields, besides the entries and tools, that a model reads as input. */
const FORMAT_FIELDS = ['response_format', 'text', 'output_config', 'output_format'];
/** A PNG, JPEG, WebP or GIF in base64, of 3 kB or more. Smaller ones are the icons of a page's own markup. */
const IMAGE_AS_TEXT = /(?:iVBORw0KGg|\/9j\/|UklGR|R0lGOD)[\w+/\\-]{4000}/;

/** A value as a list of blocks. A string is one text block. */
export function blocksOf(value: unknown): Block[] {
  return [value ?? []]
    .flat()
    .map((each) => (typeof each === 'object' ? { ...each } : { type: 'text', text: each }));
}

/** The blocks inside a message or a tool's result. */
const childrenOf = (block: Block): Block[] => blocksOf(block.content ?? block.output);

export const isImage = ({ type }: Block): boolean =>
  ['image_url', 'input_image', 'computer_screenshot', 'image'].includes(type as string);

/** The instructions, and then the messages or input items. */
function entriesOf({ system, instructions = system, input, messages = input }: Block): Block[] {
  return [...(instructions ? [{ role: 'system', content: instructions }] : []), ...blocksOf(messages)];
}

/** Every entry of a body, and every block inside one. */
export function allBlocks(body: Block): Block[] {
  const withChildren = (block: Block): Block[] => [block, ...childrenOf(block).flatMap(withChildren)];
  return entriesOf(body).flatMap(withChildren);
}

async function readImage({ image_url: address, source }: Block): Promise<Image | Size> {
  const { url = address, data: inline } = (source ?? address ?? {}) as Block;
  const base64 = inline ?? (typeof url === 'string' && url.startsWith('data:') && url.split(',')[1]);
  if (typeof base64 !== 'string') return ASSUMED_SIZE;
  const { default: sharp } = await import('sharp');
  const data = Buffer.from(base64, 'base64');
  try {
    const { width, height, format } = await sharp(data).metadata();
    // An SVG can hold scripts, so none is written beside the report.
    return format === 'svg' ? { width, height } : { width, height, data, type: `image/${format}` };
  } catch {
    return ASSUMED_SIZE;
  }
}

/** Reasoning or a summary that only the provider can read. It is longer than the tokens that it stands for. */
function encryptedIn(block: Block): string {
  const encrypted =
    block.type === 'redacted_thinking' ? block.data : (block.encrypted_content ?? block.signature);
  return typeof encrypted === 'string' ? encrypted : '';
}

async function readBlock(block: Block): Promise<Part[]> {
  if (isImage(block)) return [{ type: 'image', image: await readImage(block) }];
  if (typeof block.text === 'string') return contentParts(block.text);
  if (encryptedIn(block)) return contentParts(`[${String(block.type)}]`);
  const children = childrenOf(block);
  if (children.length === 0 && !block.role) return contentParts(JSON.stringify(block));
  const parts = (await Promise.all(children.map(readBlock))).flat();
  const calls = block.tool_calls ?? block.function_call;
  return calls ? [...parts, ...contentParts(JSON.stringify(calls))] : parts;
}

/** An input item of Responses has no role: it is a tool's result, the user's text, or else the model's own. */
function roleOf({ role, type, output }: Block): Message['role'] {
  if (role === 'system' || role === 'developer') return 'system';
  if (role === 'tool' || output !== undefined) return 'tool';
  return role === 'assistant' || (!role && type !== 'text') ? 'assistant' : 'user';
}

/** A message as the trace shows it. */
function transcriptOf({ role, content }: Message): string {
  return [`[${role}]`, ...content.map((part) => (part.type === 'text' ? part.text : '[image]'))].join('\n');
}

export async function readRequest(
  original: OriginalRequest,
  model: Model,
): Promise<{ request: ModelRequest; step: Step }> {
  const { body, extraTokens = 0 } = original;
  const messages = await Promise.all(
    entriesOf(body).map(async (entry) => ({ role: roleOf(entry), content: await readBlock(entry) })),
  );
  const fields = ['tools', 'functions', ...FORMAT_FIELDS].flatMap((name) =>
    body[name] ? `[${name}]\n${JSON.stringify(body[name])}` : [],
  );
  const besideMessages = model.estimate([...fields, ...allBlocks(body).map(encryptedIn)].join(''));
  const request = { messages, original: { ...original, extraTokens: extraTokens + besideMessages } };

  const images = imagesOf(request);
  const readable = images.filter(hasBytes);
  // We cannot tell which part of an agent's prompt is the page, so all but its instructions and tools counts as that.
  const observation = messages.filter(({ role }) => role !== 'system').map(transcriptOf);
  const prompt = [...messages.map(transcriptOf), ...fields].join('\n\n');
  const step = beginStep(prompt, {
    image: readable.at(-1),
    earlierImages: readable.slice(0, -1),
    imageCount: images.length,
    hasImageAsText: IMAGE_AS_TEXT.test(prompt),
    observationTokens: estimateAll(model, observation.join('\n\n'), images),
  });
  return { request, step };
}
