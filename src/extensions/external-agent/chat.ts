import { z } from 'zod';
import { noTime, type Step } from '../../agent/step.js';
import type { Size } from '../../base/geometry.js';
import { isInstruction, partsOf } from '../../models/providers/forwarded.js';
import { estimateAll } from '../../models/client/measures.js';
import type { Chat, ChatMessage, Image, Model } from '../../models/model.js';

const partSchema = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  image_url: z.looseObject({ url: z.string() }).optional(),
});
const messageSchema = z.looseObject({
  role: z.string(),
  content: z.union([z.string(), z.array(partSchema)]).nullish(),
});
export const requestSchema = z.looseObject({
  messages: z.array(messageSchema).min(1),
  stream: z.boolean().nullish(),
  stream_options: z.looseObject({ include_usage: z.boolean().nullish() }).nullish(),
});

/** Stands for an image that only the provider can open, such as one at a web address. */
const UNSEEN: Size = { width: 1280, height: 800 };
/** The fields, besides the messages, that a model reads as input. */
const READ_FIELDS = ['tools', 'functions', 'response_format'];

async function readImage(url: string): Promise<Image | Size> {
  if (!url.startsWith('data:')) return UNSEEN;
  const { default: sharp } = await import('sharp');
  const data = Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');
  try {
    const { width, height, format } = await sharp(data).metadata();
    // An SVG can hold scripts, so none is written beside the report.
    return format === 'svg' ? { width, height } : { width, height, data, type: `image/${format}` };
  } catch {
    return UNSEEN;
  }
}

function imagesOf(message: ChatMessage): Promise<(Image | Size)[]> {
  return Promise.all(partsOf(message).flatMap(({ image_url: image }) => (image ? readImage(image.url) : [])));
}

function textOf(message: ChatMessage): string {
  const said = partsOf(message).map((part) => (part.image_url ? '[image]' : (part.text ?? `[${part.type}]`)));
  const calls = message.tool_calls ? [JSON.stringify(message.tool_calls)] : [];
  return [`[${message.role}]`, ...said, ...calls].join('\n');
}

/** An agent's request, as what is forwarded and as a step of the trace. */
export async function readChat(body: Chat['body'], model: Model): Promise<{ chat: Chat; step: Step }> {
  const messages = await Promise.all(
    body.messages.map(async (message) => ({
      message,
      text: textOf(message),
      images: await imagesOf(message),
    })),
  );
  const fields = READ_FIELDS.flatMap((name) =>
    body[name] ? `[${name}]\n${JSON.stringify(body[name])}` : [],
  );
  const text = [...messages.map((each) => each.text), ...fields].join('\n\n');
  const images = messages.flatMap((each) => each.images);
  const kept = images.filter((image): image is Image => 'data' in image);
  // Nothing marks the page in another program's prompt; so all but its instructions and tools stands for it.
  const seen = messages.filter(({ message }) => !isInstruction(message)).map((each) => each.text);
  const step: Step = {
    prompt: text,
    image: kept.at(-1),
    earlierImages: kept.slice(0, -1),
    imageCount: images.length,
    observationTokens: estimateAll(model, seen.join('\n\n'), images),
    repaired: false,
    result: '',
    ms: noTime(),
  };
  const said = body.messages
    .flatMap(partsOf)
    .map((part) => part.text ?? '')
    .join('');
  return { chat: { body, text, said, images }, step };
}
