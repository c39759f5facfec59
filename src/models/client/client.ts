import type { Admitter } from '../spending/call-gate.js';
import { readCompletion } from '../providers/completion.js';
import type { Endpoint } from '../providers/endpoint.js';
import { ProviderError, faultOfError } from '../providers/provider-error.js';
import { bodyFor, limitOf } from '../providers/forwarded.js';
import type { Bill, Charge } from '../spending/ledger.js';
import type { Ending } from './concurrency-limiter.js';
import { estimateAll, measuresOf } from './measures.js';
import type { Chat, Forwarded, Model, Prompt, Reply } from '../model.js';
import type { Pricer } from '../spending/prices.js';
import { redactor } from './redact.js';
import { type Fields, fieldsFor, mendFields, messagesFor, outputLimit } from '../providers/request.js';
import { type Answer, openTransport, type Send } from './transport.js';
import { normaliseUsage, seemsCut } from '../spending/usage.js';

/** Room for a chat template's own tokens. */
const TEMPLATE_TOKENS = 100;
/** Statuses after which the model may have run, and be billed, all the same. */
const MAYBE_BILLED = new Set([408, 504, 524]);
/** The output limit that a budget puts on a forwarded request with none: agents write more than our routes do. */
const ROOMY_OUTPUT = 4096;

/** A request as it is sent, and the most output that it allows. */
interface Request extends Pick<Chat, 'text' | 'images'> {
  said?: string;
  body: object;
  maxOutput: number;
}

/** One model at one endpoint: makes single attempts, each within a deadline and written in the ledger. */
export class Client {
  readonly measures: Pick<Model, 'name' | 'estimate' | 'pointSpace'>;
  private readonly redact: (text: string) => string;
  private transport?: Promise<Send>;
  private fields: Fields;
  /** How far above our estimate the server may count input. It grows if the server goes further. */
  private readonly margin = { text: 1.5, image: 1.5 };

  constructor(
    readonly endpoint: Endpoint,
    readonly price: Pricer,
    private readonly admitter: Admitter,
    private readonly timeoutMs: number,
  ) {
    this.measures = measuresOf(endpoint.name);
    this.redact = redactor(endpoint.key?.value);
    this.fields = fieldsFor(endpoint);
  }

  /** Throws a Fault if it fails, a `budget` error if it cannot be afforded, and the signal's reason if stopped. */
  async attempt(prompt: Prompt, signal: AbortSignal, model = this.endpoint.model): Promise<Reply> {
    const { fields } = this;
    try {
      const request = {
        body: { model, ...fields, messages: messagesFor(this.endpoint, prompt) },
        text: `${prompt.instructions}\n\n${prompt.text}`,
        images: prompt.image ? [prompt.image] : [],
        maxOutput: outputLimit(this.endpoint),
      };
      return (await this.exchange(request, signal)).reply;
    } catch (error) {
      const mended =
        error instanceof ProviderError && error.reason === 'rejected' && mendFields(fields, error.detail);
      if (!mended) throw error;
      if (this.fields === fields) this.fields = mended;
      return this.attempt(prompt, signal, model);
    }
  }

  /** Like `attempt`, for another program's request. Only a budget changes it, by imposing an output limit. */
  async forward(chat: Chat, signal: AbortSignal): Promise<Forwarded> {
    const send = async (limit: Fields): Promise<Forwarded> => {
      const body = bodyFor(this.endpoint, chat, limit);
      const maxOutput = (limitOf(body) ?? ROOMY_OUTPUT) * Math.max(1, Number(body.n) || 1);
      const { reply, answer } = await this.exchange({ ...chat, body, maxOutput }, signal);
      const hide = (_: string, value: unknown): unknown =>
        typeof value === 'string' ? this.redact(value) : value;
      return { ...reply, completion: JSON.parse(JSON.stringify(answer.body, hide)) };
    };
    if (!this.admitter.budget) return send({});

    const own = limitOf(chat.body);
    const usual = outputLimit(this.endpoint);
    // A server ignores the name that it does not know, and would then write without a limit.
    const field = 'max_tokens' in this.fields ? 'max_tokens' : 'max_completion_tokens';
    return send({ [field]: own ?? Math.max(usual, ROOMY_OUTPUT) }).catch((error: unknown) => {
      if (!(error instanceof ProviderError && error.reason === 'rejected')) throw error;
      // The limit may be what was refused: its name, or a size that this model does not allow.
      const modest = { [field]: own ?? usual };
      const renamed = mendFields(modest, error.detail);
      if (!renamed && (own !== undefined || usual >= ROOMY_OUTPUT)) throw error;
      return send(renamed ?? modest);
    });
  }

  private async exchange(
    { body, text, said = text, images, maxOutput }: Request,
    signal: AbortSignal,
  ): Promise<{ reply: Reply; answer: Answer }> {
    const { endpoint } = this;
    const send = await (this.transport ??= openTransport(endpoint));
    const sent = estimateAll(this.measures, text, images);
    const kind = images.length > 0 ? 'image' : 'text';
    const ceiling = this.guess((sent + TEMPLATE_TOKENS) * this.margin[kind], maxOutput);
    signal.throwIfAborted();
    const asked = performance.now();
    const end = await this.admitter.open(endpoint.name, this.guess(sent, 0), ceiling, signal);

    let bill: Bill = 'lost';
    let ending: Ending = 'answered';
    try {
      const start = performance.now();
      const answer = await this.post(send, body, signal);
      const ms = performance.now() - start;
      if (answer.status >= 300 && !MAYBE_BILLED.has(answer.status)) bill = 'free';

      const { reported, fault, ...completion } = readCompletion(endpoint, answer);
      const usage = normaliseUsage(reported, sent, completion);
      const { billsIn } = endpoint.provider;
      const listed = this.price(usage, reported.prompt_tokens_details?.cache_write_tokens);
      const billed = billsIn && (listed?.currency ?? billsIn) === billsIn && reported.cost !== undefined;
      const cost = billed ? { amount: reported.cost ?? 0, currency: billsIn } : listed;
      bill = { usage, cost };
      this.margin[kind] = Math.max(this.margin[kind], (1.2 * usage.input) / (sent + TEMPLATE_TOKENS));
      if (fault) throw fault;
      const reply = {
        text: this.redact(completion.text),
        cutOff: completion.cutOff,
        answeredBy: this.redact(completion.answeredBy) || endpoint.model,
        usage,
        cost: usage.estimated && !billed ? null : cost,
        promptCut: reported.prompt_tokens > 0 && seemsCut(usage.input, said),
        ms,
        waitMs: start - asked,
      };
      return { reply, answer };
    } catch (error) {
      if (error instanceof ProviderError && error.reason === 'unreachable') bill = 'free';
      ending = error instanceof ProviderError && error.reason === 'limited' ? 'limited' : 'failed';
      throw error;
    } finally {
      end(bill, ending);
    }
  }

  /** The clients' own timeouts end when the headers arrive; this one covers the body too. */
  private async post(send: Send, body: object, signal: AbortSignal): Promise<Answer> {
    const deadline = new AbortController();
    const stop = (): void => deadline.abort();
    const timer = setTimeout(stop, this.timeoutMs);
    signal.addEventListener('abort', stop);
    try {
      signal.throwIfAborted();
      return await send(body, deadline.signal);
    } catch (error) {
      signal.throwIfAborted();
      if (deadline.signal.aborted)
        throw new ProviderError(this.endpoint, 'late', `the limit is ${this.timeoutMs / 1000} s`);
      throw faultOfError(this.endpoint, error);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
    }
  }

  private guess(input: number, output: number): Charge {
    const usage = { input: Math.ceil(input), output, cached: 0, reasoning: 0, estimated: true };
    return { usage, cost: this.price(usage) };
  }
}
