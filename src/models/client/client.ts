// One attempt at a model call: reserve the most that it can cost, send it within a deadline, read the reply, and
// report the bill. Every request takes this path, whether from our loop, the probe or an external agent.
// `retry.ts` repeats attempts, and turns a client into a `Model`.
import { keyRedactor } from '../../base/redaction.js';
import { mapStrings } from '../../base/values.js';
import { type Model, ModelError, type Reply } from '../model.js';
import {
  budgetSettings,
  type ChatBody,
  chatBody,
  maxOutputOf,
  ownSettings,
  type RequestSettings,
  settingsAfterRejection,
} from '../providers/chat-request.js';
import { readCompletion } from '../providers/completion.js';
import type { Endpoint } from '../providers/endpoint.js';
import { errorFromException, hasReason, ProviderError } from '../providers/provider-error.js';
import { traitsOf } from '../providers/providers.js';
import { allTexts, imagesOf, messageTexts, type ModelRequest } from '../request.js';
import type { CallLimiter, CallOutcome, EndCall } from '../spending/call-limiter.js';
import { type Input, InputCeiling } from '../spending/input-ceiling.js';
import type { Bill, Charge } from '../spending/ledger.js';
import type { Pricer } from '../spending/prices.js';
import { callCost, normaliseUsage, seemsCut } from '../spending/usage.js';
import { estimateAll, measuresOf } from './measures.js';
import { type HttpResponse, openTransport, type Send } from './transport.js';

/** Time-out statuses, after which the model may have run and be billed all the same. */
const MAYBE_BILLED = new Set([408, 504, 524]);

/** Providers reject text that holds half a surrogate pair, as a page's does when it was cut in the middle of an emoji. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}

export class Client {
  readonly measures: Pick<Model, 'name' | 'estimate' | 'pointSpace'>;
  private readonly redact: (text: string) => string;
  private readonly ceiling: InputCeiling;
  private transport?: Promise<Send>;
  /** The settings of our own requests, less any that the server has rejected. */
  private settings: RequestSettings;

  constructor(
    readonly endpoint: Endpoint,
    readonly price: Pricer,
    private readonly limiter: CallLimiter,
    private readonly timeoutMs: number,
  ) {
    this.measures = measuresOf(endpoint.name);
    this.redact = keyRedactor(endpoint.key?.value);
    this.ceiling = new InputCeiling(traitsOf(endpoint.name).image);
    this.settings = ownSettings(endpoint);
  }

  /**
   * Throws a ProviderError if it fails, a `budget` error if it cannot be afforded, and the signal's reason if stopped.
   * `model` is the name to ask the server for.
   */
  async attempt(request: ModelRequest, signal: AbortSignal, model = this.endpoint.model): Promise<Reply> {
    let settings = this.firstSettings(request);
    for (;;)
      try {
        return await this.exchange(request, { ...chatBody(this.endpoint, request, settings), model }, signal);
      } catch (error) {
        if (!hasReason(error, 'rejected')) throw error;
        const next = settingsAfterRejection(this.endpoint, request, settings, error.detail);
        if (!next) throw error;
        if (this.settings === settings) this.settings = next;
        settings = next;
      }
  }

  private firstSettings({ original }: ModelRequest): RequestSettings {
    if (!original) return this.settings;
    return this.limiter.budget ? budgetSettings(this.endpoint, original.body, this.settings) : {};
  }

  private async exchange(request: ModelRequest, body: ChatBody, signal: AbortSignal): Promise<Reply> {
    const { endpoint } = this;
    const send = await (this.transport ??= openTransport(endpoint));
    const input = {
      textTokens: this.measures.estimate(allTexts(request).join('\n\n')),
      images: imagesOf(request),
    };
    const estimate = input.textTokens + estimateAll(this.measures, '', input.images);
    const asked = performance.now();
    const end = await this.reserve(input, estimate, maxOutputOf(body), signal);

    let bill: Bill = 'lost';
    let outcome: CallOutcome = 'answered';
    try {
      const start = performance.now();
      const response = await this.post(send, body, signal);
      const ms = performance.now() - start;
      if (response.status >= 300 && !MAYBE_BILLED.has(response.status)) bill = 'free';

      const completion = readCompletion(endpoint, response);
      const { text, toolCalls, answeredBy, reported } = completion;
      const usage = normaliseUsage(completion, estimate);
      const { cost, isExact } = callCost(endpoint, this.price, usage, reported);
      bill = { usage, cost };
      if (reported.prompt_tokens > 0 || !completion.error) this.ceiling.learn(input, usage.input);
      if (completion.error) throw completion.error;
      return {
        text: this.redact(text),
        ...(toolCalls.length > 0 && { toolCalls: mapStrings(toolCalls, this.redact) }),
        cutOff: completion.cutOff,
        answeredBy: this.redact(answeredBy) || endpoint.model,
        usage,
        cost: isExact ? cost : null,
        // Servers differ in how they count tool definitions, so the count is compared with the messages alone.
        promptCut: reported.prompt_tokens > 0 && seemsCut(usage.input, messageTexts(request).join('\n\n')),
        ms,
        waitMs: start - asked,
        ...(request.original && { original: mapStrings(response.body, this.redact) }),
      };
    } catch (error) {
      if (hasReason(error, 'unreachable')) bill = 'free';
      outcome = hasReason(error, 'limited') ? 'limited' : 'failed';
      throw error;
    } finally {
      end(bill, outcome);
    }
  }

  /** Waits until the run's limits allow the call. */
  private async reserve(
    input: Input,
    estimate: number,
    output: number,
    signal: AbortSignal,
  ): Promise<EndCall> {
    signal.throwIfAborted();
    const { name } = this.endpoint;
    const assumedDearest = this.ceiling.assumesDearest(input);
    const ceiling = this.charge(this.ceiling.of(input), output);
    try {
      return await this.limiter.open(name, this.charge(estimate, 0), ceiling, signal);
    } catch (error) {
      if (!(assumedDearest && error instanceof ModelError)) throw error;
      // A call that was in flight meanwhile may have shown that images cost less.
      if (!this.ceiling.assumesDearest(input)) return this.reserve(input, estimate, output, signal);
      const why = `Until ${name} has billed an image, one is assumed to cost the most that any model charges.`;
      throw new ModelError(error.kind, (option) => `${why} ${error.wording(option)}`, error.option);
    }
  }

  /** The SDKs' own time-outs end when the headers arrive; this deadline covers the body too. */
  private async post(send: Send, body: ChatBody, signal: AbortSignal): Promise<HttpResponse> {
    const deadline = new AbortController();
    const stop = (): void => deadline.abort();
    const timer = setTimeout(stop, this.timeoutMs);
    signal.addEventListener('abort', stop);
    try {
      signal.throwIfAborted();
      return await send(mapStrings(body, wellFormed), deadline.signal);
    } catch (error) {
      signal.throwIfAborted();
      if (deadline.signal.aborted)
        throw new ProviderError(this.endpoint, 'timeout', `the limit is ${this.timeoutMs / 1000} s`);
      throw errorFromException(this.endpoint, error);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
    }
  }

  private charge(input: number, output: number): Charge {
    const usage = { input: Math.ceil(input), output, cached: 0, reasoning: 0, estimated: true };
    return { usage, cost: this.price(usage) };
  }
}
