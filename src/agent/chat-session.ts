// One episode's exchange with the model: what each step sends, and what the model remembers of earlier steps.
//
// With a note, each request stands alone. In a conversation, each request is the one before with messages added and
// nothing altered, so that a provider's cache holds all but the newest part. When a conversation is full it starts
// again, from the same prompt that a note would give.
import { historyLines } from '../actions/history.js';
import { requestOf, turnsOf } from '../models/conversation.js';
import { type Image, type ModelCall, ModelError, type Model, type Reply } from '../models/model.js';
import { ProviderError } from '../models/providers/provider-error.js';
import { imagesOf, type ModelRequest } from '../models/request.js';
import { actionsOf, replyText, type Trace } from '../records/trace.js';
import { optionsOf, type RouteOptions } from '../routes/options.js';
import type { Observation, RouteDefinition } from '../routes/route.js';
import { renderNextTurn, renderSetUp, renderStep } from './prompt.js';
import type { Step } from './step.js';

/** A conversation starts again once it is this long. Models read longer ones worse, and many cost more from 128k. */
export const MAX_CONVERSATION_TOKENS = 100_000;

/** Servers have no common wording for "too many images", so any rejection of several may be that. */
function isTooMuch(error: unknown, request: ModelRequest): boolean {
  if (error instanceof ModelError && error.kind === 'too-long') return true;
  return error instanceof ProviderError && error.reason === 'rejected' && imagesOf(request).length > 1;
}

export class ChatSession {
  /** The model's latest note. */
  note?: string;
  private readonly setUp: Pick<Trace, 'instructions' | 'tools'>;
  private readonly options: RouteOptions;

  constructor(
    definition: RouteDefinition,
    private readonly play: Omit<ModelCall, 'step' | 'request'> & {
      goal: string;
      model: Model;
      steps: Step[];
    },
  ) {
    this.setUp = renderSetUp(definition);
    this.options = optionsOf(definition);
  }

  /** Adds `step` to the episode, shows the model the observation, and writes the prompt and the reply on the step. */
  async ask(step: Step, observation: Observation): Promise<Reply> {
    const { model, episode, signal, steps } = this.play;
    const earlier = [...steps];
    const isConversation = this.options.memory === 'conversation' && earlier.length > 0;
    step.restart = isConversation ? this.reasonToRestart(earlier, observation.image) : undefined;
    steps.push(step);
    for (let continues = isConversation && !step.restart; ; continues = false) {
      Object.assign(step, this.write(earlier, observation.text, continues));
      const request = this.request();
      try {
        step.reply = await model.complete({ episode, step: steps.length, request, signal });
        step.observationTokens = this.observationTokens(earlier, step, observation);
        return step.reply;
      } catch (error) {
        if (!continues || !isTooMuch(error, request)) throw error;
        step.restart = 'refused';
      }
    }
  }

  private reasonToRestart(earlier: Step[], image?: Image): Step['restart'] {
    const { usage, promptCut } = earlier.at(-1)!.reply!;
    if (promptCut || usage.input + usage.output > MAX_CONVERSATION_TOKENS) return 'length';
    const images = turnsOf(earlier).filter((step) => step.image).length;
    return image && images >= this.options.maxImages ? 'images' : undefined;
  }

  private write(
    earlier: Step[],
    page: string,
    continues: boolean,
  ): Pick<Step, 'prompt' | 'continues' | 'toolResults'> {
    if (!continues) {
      const prompt = renderStep(this.play.goal, earlier, this.note, page, this.options.history);
      return { prompt, continues: undefined, toolResults: undefined };
    }
    const results = historyLines(earlier.map(actionsOf)).at(-1)!;
    const { toolCalls = [] } = earlier.at(-1)!.reply!;
    if (toolCalls.length === 0) return { prompt: renderNextTurn(results, page), continues };
    // Every tool call must be answered, even where the reply was not read as one action for each.
    const toolResults =
      toolCalls.length === results.length
        ? results
        : toolCalls.map((_, index) => (index === 0 ? results.join('\n') : 'See the first result.'));
    return { prompt: renderNextTurn([], page), continues, toolResults };
  }

  private request(): ModelRequest {
    const { memory, effort } = this.options;
    const request = { ...requestOf(this.setUp, this.play.steps), effort };
    if (memory === 'conversation')
      for (const message of [request.messages[0]!, request.messages.at(-1)!]) message.cacheMark = true;
    return request;
  }

  /**
   * The tokens of this step's own page. Providers count an image in ways of their own, so the rest of the request is
   * subtracted from their count. Tools and reasoning add tokens that we cannot see, and then the page is estimated.
   */
  private observationTokens(earlier: Step[], step: Step, { text, image }: Observation): number {
    const { model } = this.play;
    const { usage, answeredBy } = step.reply!;
    const previous = step.continues ? earlier.at(-1)!.reply! : undefined;
    if (this.setUp.tools || previous?.reasoning || (previous && previous.answeredBy !== answeredBy))
      return Math.min(usage.input, model.estimate(text, image));
    const { prompt } = this.write(earlier, '', previous !== undefined);
    const before = previous ? replyText(previous) : this.setUp.instructions;
    return Math.max(0, usage.input - (previous?.usage.input ?? 0) - model.estimate(`${before}\n\n${prompt}`));
  }
}
