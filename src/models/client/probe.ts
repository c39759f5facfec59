import { UsageError } from '../../base/errors.js';
import type { Client } from './client.js';
import { ProviderError } from '../providers/provider-error.js';
import type { Reply } from '../model.js';
import { traitsOf } from '../providers/providers.js';
import { type ModelRequest, singleTurn } from '../request.js';
import { findCoordinates } from './find-coordinates.js';
import { DEFAULT_RETRY_POLICY, type RetryPolicy, withRetries } from './retry.js';

const INSTRUCTIONS = 'Answer in one word.';
const TEXT = singleTurn(INSTRUCTIONS, 'Say OK.');
/** Fewer input tokens than any model makes of the question and a screenshot. */
const TOO_FEW_FOR_AN_IMAGE = 80;
/** A wrong guess or a complaint, from a model that was shown nothing. */
const SAW_NO_IMAGE =
  /\b(none|no image|cannot see|can't see|unable|red|blue|yellow|black|white|gr[ae]y|orange|purple)\b/i;

/** As large as a screenshot, so that it also shows what one costs. */
async function imageRequest(): Promise<ModelRequest> {
  const { default: sharp } = await import('sharp');
  const size = { width: 1280, height: 800 };
  const data = await sharp({ create: { ...size, channels: 3, background: '#00a000' } })
    .jpeg()
    .toBuffer();
  const text = 'What colour is the image? If there is no image, say NONE.';
  return singleTurn(INSTRUCTIONS, text, { ...size, data, type: 'image/jpeg' });
}

/** Some servers drop an image and answer as if all were well. Only a low count with a wrong answer proves it. */
function droppedImage({ text, usage }: Reply): boolean {
  return (
    !/green/i.test(text) && SAW_NO_IMAGE.test(text) && !usage.estimated && usage.input < TOO_FEW_FOR_AN_IMAGE
  );
}

/** A run can do without this answer, so a failure is tried only once more, and then taken for no answer. */
async function answerOrNothing(client: Client, request: ModelRequest, signal: AbortSignal): Promise<string> {
  try {
    return (
      await withRetries(
        () => client.attempt(request, signal),
        { ...DEFAULT_RETRY_POLICY, attempts: 2 },
        signal,
      )
    ).text;
  } catch (error) {
    if (error instanceof ProviderError) return '';
    throw error;
  }
}

/** The kinds of call that a run makes. `points` is whether a route names its targets by coordinates. */
export interface Needs {
  text: boolean;
  image: boolean;
  points?: boolean;
  /** Sent with each call, for routes that have their own effort or use tools. */
  extras?: Pick<ModelRequest, 'effort' | 'tools'>;
}

/** Makes a small call of each kind that the run needs, and throws a UsageError if the model cannot serve it. */
export async function probeClient(
  client: Client,
  needs: Needs,
  policy: RetryPolicy,
  signal: AbortSignal,
): Promise<void> {
  const { endpoint } = client;
  // Somebody is waiting at the terminal, and a failure now is most likely a wrong setting.
  const quickPolicy = { ...policy, longestMs: Math.min(policy.longestMs, 2000), attemptsToReach: 3 };
  const ask = async (request: ModelRequest): Promise<Reply | ProviderError> => {
    try {
      const attempt = (): Promise<Reply> => client.attempt({ ...request, ...needs.extras }, signal);
      const reply = await withRetries(attempt, quickPolicy, signal);
      if (!reply.cutOff || reply.text.trim() !== '') return reply;
      throw new UsageError(
        (option) =>
          `${endpoint.name} spent its ${endpoint.maxOutput ?? traitsOf(endpoint.name).maxOutput ?? reply.usage.output} output tokens before it began to answer; raise ${option}.`,
        { option: '--max-output' },
      );
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      if (error.reason === 'rejected') return error;
      throw new UsageError(error.wording, error);
    }
  };

  // A rejection seldom says why. If the other kind of call succeeds, the model does not take this kind.
  let text = needs.text ? await ask(TEXT) : undefined;
  if (text instanceof ProviderError) {
    const other = await ask(await imageRequest()).catch((error: unknown) => {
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

  const image = await ask(await imageRequest());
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
  if (needs.points)
    client.coordinates = await findCoordinates(client.coordinates, (request) =>
      answerOrNothing(client, request, signal),
    );
}
