import { UsageError } from '../../base/errors.js';
import type { Client } from './client.js';
import { ProviderError } from '../providers/provider-error.js';
import type { Prompt, Reply } from '../model.js';
import { outputLimit } from '../providers/request.js';
import { type RetryPolicy, withRetries } from './retry.js';

const INSTRUCTIONS = 'Answer in one word.';
const TEXT: Prompt = { instructions: INSTRUCTIONS, text: 'Say OK.' };
/** Fewer input tokens than any model makes of the question and a screenshot. */
const TOO_FEW_FOR_AN_IMAGE = 80;
/** A wrong guess or a complaint, from a model that was shown nothing. */
const BLIND =
  /\b(none|no image|cannot see|can't see|unable|red|blue|yellow|black|white|gr[ae]y|orange|purple)\b/i;

/** As large as a screenshot, so that it also shows what one costs. */
async function imagePrompt(): Promise<Prompt> {
  const { default: sharp } = await import('sharp');
  const size = { width: 1280, height: 800 };
  const data = await sharp({ create: { ...size, channels: 3, background: '#00a000' } })
    .jpeg()
    .toBuffer();
  const text = 'What colour is the image? If there is no image, say NONE.';
  return { instructions: INSTRUCTIONS, text, image: { ...size, data, type: 'image/jpeg' } };
}

/** Some servers drop an image and answer as if all were well. It takes both the count and the reply to show it. */
function droppedImage({ text, usage }: Reply): boolean {
  return !/green/i.test(text) && BLIND.test(text) && !usage.estimated && usage.input < TOO_FEW_FOR_AN_IMAGE;
}

/** Makes a small call of each kind that the run needs, and throws a UsageError if the model cannot serve it. */
export async function probeClient(
  client: Client,
  needs: { text: boolean; image: boolean },
  patience: RetryPolicy,
  signal: AbortSignal,
): Promise<void> {
  const { endpoint } = client;
  // Somebody is waiting at the terminal, and the likeliest cause is a mistake that will not pass.
  const brisk = { ...patience, longestMs: Math.min(patience.longestMs, 2000), attemptsToReach: 3 };
  const ask = async (prompt: Prompt): Promise<Reply | ProviderError> => {
    try {
      const reply = await withRetries(() => client.attempt(prompt, signal), brisk, signal);
      if (!reply.cutOff || reply.text.trim() !== '') return reply;
      throw new UsageError(
        (option) =>
          `${endpoint.name} spent its ${outputLimit(endpoint)} output tokens before it began to answer; raise ${option}.`,
        { option: '--max-output' },
      );
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      if (error.reason === 'rejected') return error;
      throw new UsageError(error.wording, error);
    }
  };

  // A plain rejection means little alone: the other kind of call shows whether this kind was the trouble.
  let text = needs.text ? await ask(TEXT) : undefined;
  if (text instanceof ProviderError) {
    const other = await ask(await imagePrompt()).catch((error: unknown) => {
      if (error instanceof UsageError) return text;
      throw error;
    });
    if (other instanceof ProviderError) throw new UsageError(text.message);
    const { detail } = text;
    throw new UsageError(
      (option) =>
        `${endpoint.name} refuses calls with no image (${detail}); give those steps to another model with ${option} PROVIDER:NAME.`,
      { option: '--text-model' },
    );
  }
  if (!needs.image) return;

  const image = await ask(await imagePrompt());
  if (image instanceof ProviderError) {
    text ??= await ask(TEXT);
    throw new UsageError(
      (text instanceof ProviderError ? image : new ProviderError(endpoint, 'vision', image.detail)).message,
    );
  }
  if (droppedImage(image))
    throw new UsageError(
      new ProviderError(endpoint, 'vision', 'it neither counted nor saw the one that it was sent').message,
    );
}
