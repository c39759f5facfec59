// One attempt at a model call: reserve the most that it can cost, send it within a deadline, read the reply, and
// report the bill. Every request takes this path, whether from our loop, the probe or an external agent.
// `retry.ts` repeats attempts, and turns a client into a `Model`.
import { mapStrings } from '../../base/values.js';
import { type Model, ModelError, type Reply } from '../model.js';
import { type Endpoint, replyRedactor } from '../providers/endpoint.js';
import type { Coordinates } from '../providers/points.js';
import type { Completion, Fields } from '../providers/protocol.js';
import {
  errorFromException,
  errorFromResponse,
  hasReason,
  ProviderError,
} from '../providers/provider-error.js';
import { traitsOf } from '../providers/providers.js';
import { limitIn, PROTOCOLS, requestBody } from '../providers/request-body.js';
import { allTexts, imagesOf, messageTexts, type ModelRequest } from '../request.js';
import type { CallLimiter, CallOutcome, EndCall } from '../spending/call-limiter.js';
import { type Input, InputCeiling } from '../spending/input-ceiling.js';
import type { Bill, Charge } from '../spending/ledger.js';
import type { Pricer } from '../spending/prices.js';
import { callCost, normaliseUsage, seemsCut } from '../spending/usage.js';
import { EventStream } from './event-stream.js';
import { estimateAll, measuresOf } from './measures.js';
import { type Learned, Negotiation, nothingLearned } from './negotiation.js';
import { type HttpRequest, type HttpResponse, openTransport, type Send } from './transport.js';

/** Time-out statuses, after which the model may have run and be billed all the same. */
const MAYBE_BILLED = new Set([408, 504, 524]);

/** Providers reject text that holds half a surrogate pair, as a page's does when it was cut in the middle of an emoji. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}

export class Client {
  readonly measures: Pick<Model, 'name' | 'estimate' | 'pointSpace'>;
  /** How the model writes a point. It is a guess from the name until a probe or a stored run says otherwise. */
  coordinates: Coordinates;
  private readonly redact: (text: string) => string;
  private readonly ceiling: InputCeiling;
  private transport?: Promise<Send>;
  private readonly learned = new Map<string, Learned>();

  constructor(
    readonly endpoint: Endpoint,
    readonly price: Pricer,
    private readonly limiter: CallLimiter,
    private readonly timeoutMs: number,
  ) {
    const { name } = endpoint;
    this.coordinates = traitsOf(name).coordinates;
    this.measures = {
      ...measuresOf(name),
      pointSpace: (image) => measuresOf(name, this.coordinates).pointSpace(image),
    };
    this.redact = replyRedactor(endpoint);
    this.ceiling = new InputCeiling(traitsOf(name).image);
  }

  /**
   * Throws a ProviderError if it fails, a `budget` error if it cannot be afforded, and the signal's reason if stopped.
   * `model` is the name to ask the server for.
   */
  async attempt(request: ModelRequest, signal: AbortSignal, model = this.endpoint.model): Promise<Reply> {
    const { endpoint } = this;
    const negotiation = new Negotiation(
      endpoint,
      request,
      this.learnedFor(request),
      this.limiter.budget !== undefined,
    );
    const start = performance.now();
    for (;;) {
      const body = { ...requestBody(endpoint, request, negotiation.settings), model };
      const onEvent = request.original?.body.stream === true ? request.original.onEvent : undefined;
      const stream = onEvent && new EventStream((text) => onEvent(this.redact(text)));
      const waited = performance.now() - start;
      const reply = await this.exchange(request, body, signal, stream).catch((error: unknown) => {
        if (stream?.hasBegun && error instanceof ProviderError) error.isTemporary = false;
        if (stream?.hasBegun || !(error instanceof ModelError && negotiation.adjustTo(error))) throw error;
      });
      if (reply && negotiation.accepts(reply, !stream?.hasBegun))
        return { ...reply, waitMs: waited + reply.waitMs };
    }
  }

  /** What a server accepts can depend on the effort: Claude cannot be made to call a tool while it thinks. */
  private learnedFor(request: ModelRequest): Learned {
    const kind = JSON.stringify([request.original?.api, request.effort]);
    if (!this.learned.has(kind)) this.learned.set(kind, nothingLearned(this.endpoint, request));
    return this.learned.get(kind)!;
  }

  private async exchange(
    request: ModelRequest,
    body: Fields,
    signal: AbortSignal,
    stream?: EventStream,
  ): Promise<Reply> {
    const { endpoint } = this;
    const { original } = request;
    const api = original?.api ?? endpoint.api;
    const protocol = PROTOCOLS[api];
    const send = await (this.transport ??= openTransport(endpoint));
    const input = {
      textTokens: this.measures.estimate(allTexts(request).join('\n\n')) + (original?.extraTokens ?? 0),
      images: imagesOf(request),
    };
    const estimate = input.textTokens + estimateAll(this.measures, '', input.images);
    const mostOutput = (limitIn(body) ?? 0) * Math.max(1, Number(body.n) || 1);
    const asked = performance.now();
    const waitSignal = original?.abandoned ? AbortSignal.any([signal, original.abandoned]) : signal;
    const end = await this.reserve(input, estimate, mostOutput, waitSignal);

    let bill: Bill = 'lost';
    let outcome: CallOutcome = 'answered';
    try {
      const start = performance.now();
      const onStream = stream && ((text: string): void => stream.add(text));
      const response = await this.post(send, {
        api,
        path: protocol.path,
        body,
        headers: original?.headers,
        signal,
        onStream,
      });
      const ms = performance.now() - start;
      if (response.status >= 300 && !MAYBE_BILLED.has(response.status)) bill = 'free';
      if (stream?.error) throw errorFromResponse(endpoint, { ...response, body: stream.error });
      if (stream?.hasBegun) response.body = protocol.joinEvents?.(stream.events) ?? 'the stream ended early';

      const completion = protocol.read(endpoint, response, limitIn(body));
      const { reported } = completion;
      const usage = normaliseUsage(completion, estimate);
      const { cost, isExact } = callCost(endpoint, this.price, usage, reported);
      bill = { usage, cost };
      if (reported.prompt_tokens > 0 || !completion.error) this.ceiling.learn(input, usage.input);
      if (completion.error) throw completion.error;
      // `seemsCut` tokenises the whole prompt twice more, so it is skipped unless the count is below our estimate.
      const mayBeCut = reported.prompt_tokens > 0 && usage.input < input.textTokens;
      return {
        ...mapStrings(this.contentOf(completion, request), this.redact),
        usage,
        cost: isExact ? cost : null,
        // Servers differ in how they count tool definitions, so the count is compared with the messages alone.
        promptCut: mayBeCut && seemsCut(usage.input, messageTexts(request).join('\n\n')),
        ms,
        waitMs: start - asked,
        ...(original && { original: mapStrings(response.body, this.redact) }),
      };
    } catch (error) {
      if (hasReason(error, 'unreachable')) bill = 'free';
      outcome = hasReason(error, 'limited') ? 'limited' : 'failed';
      throw error;
    } finally {
      end(bill, outcome);
    }
  }

  private contentOf(
    { text, toolCalls, reasoningItems: items, cutOff, answeredBy, host }: Completion,
    { messages, original }: ModelRequest,
  ): Pick<Reply, 'text' | 'toolCalls' | 'reasoning' | 'cutOff' | 'answeredBy' | 'host'> {
    // A result must name its call, and some servers give a call no id.
    const calls = toolCalls.map((call, index) => ({
      ...call,
      id: call.id || `call_${messages.length}_${index}`,
    }));
    return {
      text,
      ...(calls.length > 0 && { toolCalls: calls }),
      ...(items && !original && { reasoning: { model: this.endpoint.name, items } }),
      cutOff,
      answeredBy: answeredBy || this.endpoint.model,
      ...(host && { host }),
    };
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
    const ceiling = this.charge(this.ceiling.of(input), output, true);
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
  private async post(send: Send, { body, signal, ...request }: HttpRequest): Promise<HttpResponse> {
    const deadline = new AbortController();
    const stop = (): void => deadline.abort();
    const timer = setTimeout(stop, this.timeoutMs);
    signal.addEventListener('abort', stop);
    try {
      signal.throwIfAborted();
      return await send({ ...request, body: mapStrings(body, wellFormed), signal: deadline.signal });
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

  /** Input that is written to a cache costs more, so a ceiling assumes that all of it is. */
  private charge(input: number, output: number, isCeiling = false): Charge {
    const usage = { input: Math.ceil(input), output, cached: 0, reasoning: 0, estimated: true };
    return { usage, cost: this.price({ ...usage, cacheWrites: isCeiling ? usage.input : 0 }) };
  }
}
