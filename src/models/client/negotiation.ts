// Finds settings that a server accepts by trying them, since new models appear faster than any table of them changes.
//
//   "temperature is not supported"         the field is dropped, for later calls too
//   "use max_completion_tokens instead"    the limit is renamed, likewise
//   "max_tokens must be at most 4096"      the limit is halved until it is accepted, likewise
//   a prompt fits, but not with the limit  the limit is halved, for this call only
//   the budget cannot cover our own limit  the same
//   a reply stops at our own limit         the limit is raised and the call repeated
//
// The user's effort and params are never dropped: a run must measure what it says it does.
import type { ModelError, Reply } from '../model.js';
import type { Endpoint } from '../providers/endpoint.js';
import { hasReason, ProviderError } from '../providers/provider-error.js';
import { traitsOf } from '../providers/providers.js';
import { type BodySettings, limitIn, PROTOCOLS, requestBody } from '../providers/request-body.js';
import type { ModelRequest } from '../request.js';

/** Any model may think before it answers, and that counts towards the limit. */
const FIRST_LIMIT = 8192;
const RAISED_LIMIT = 32_768;
const LOWEST_LIMIT = 1024;
/** Agents write more than our routes do. */
const LOWEST_LIMIT_FOR_AGENTS = 4096;

const SAMPLING_FIELDS = ['temperature', 'top_p', 'frequency_penalty', 'presence_penalty'];
/** Fields that may be dropped from our own requests. An external agent relies on its `tool_choice`. */
const OPTIONAL_FIELDS = [...SAMPLING_FIELDS, 'tool_choice', 'prompt_cache_options'];
const NAMES_THE_LIMIT = /max_(new_|completion_|output_)?tokens|in the (completion|output)|output tokens/i;
/** A provider may tie reasoning to the turns before it, which change when a conversation is shortened. */
const NAMES_EARLIER_REASONING = /signature|thinking.? block|encrypted.content|type .reasoning/i;

/** What is known of a server. It is kept apart for each protocol and effort, and for an external agent's calls. */
export interface Learned extends Pick<BodySettings, 'limitField' | 'dropped'> {
  /** Our own limit, for when neither the user nor an external agent sets one. */
  ownLimit: number;
  /** The highest limit that the server has not refused. */
  highestLimit: number;
}

export function nothingLearned(endpoint: Endpoint, { original }: ModelRequest): Learned {
  return {
    limitField: PROTOCOLS[original?.api ?? endpoint.api].limitField(endpoint),
    dropped: [],
    ownLimit: FIRST_LIMIT,
    highestLimit: Infinity,
  };
}

/** The settings of one call, as they change from one try to the next. */
export class Negotiation {
  settings: BodySettings;
  /** The limit that the user or an external agent chose. */
  private readonly chosenLimit?: number;
  private readonly modelsLimit: number;
  private limitForThisCall = Infinity;
  /** The budget's refusal of a higher limit. */
  private budgetError?: ModelError;

  /** `hasBudget` puts a limit on an external agent that sets none, since a budget cannot be kept without one. */
  constructor(
    private readonly endpoint: Endpoint,
    private readonly request: ModelRequest,
    private readonly learned: Learned,
    private readonly hasBudget: boolean,
  ) {
    this.chosenLimit = (request.original && limitIn(request.original.body)) ?? endpoint.maxOutput;
    this.modelsLimit = traitsOf(endpoint.name).maxOutput ?? Infinity;
    this.settings = this.currentSettings();
  }

  /** Changes the settings to suit a refusal by the server or the budget. Returns false if no change could help. */
  adjustTo(error: ModelError): boolean {
    const isAdjusted =
      (error.kind === 'budget' && this.fitBudget(error)) ||
      (hasReason(error, 'too-long') && this.fitContext(error.detail)) ||
      (hasReason(error, 'rejected') && this.answerRejection(error.detail));
    this.settings = { ...this.settings, ...this.currentSettings() };
    return isAdjusted;
  }

  /**
   * Whether a reply is the model's answer. If our own limit cut it off, it is not: the limit is raised for another try,
   * and where that cannot be done, this throws, so that the episode is an error and not the model's failure.
   */
  accepts({ cutOff, usage }: Reply, canRepeat: boolean): boolean {
    const { limit } = this.settings;
    if (!cutOff || limit === undefined || limit === this.chosenLimit || limit === this.modelsLimit)
      return true;
    if (this.budgetError) throw this.budgetError;
    this.learned.ownLimit = RAISED_LIMIT;
    this.settings = { ...this.settings, ...this.currentSettings() };
    if (canRepeat && this.settings.limit! > limit) return false;
    // A reply that stopped well short of the limit met one of the model's own, such as the end of its context.
    if (!usage.estimated && usage.output < 0.9 * limit) return true;
    throw new ProviderError(this.endpoint, 'cut-off', `${limit} tokens`);
  }

  private answerRejection(message: string): boolean {
    const { endpoint, request, learned, settings } = this;
    const body = requestBody(endpoint, request, settings);
    const refused = (request.original ? SAMPLING_FIELDS : OPTIONAL_FIELDS).find(
      (field) => body[field] !== undefined && !settings.dropped.includes(field) && message.includes(field),
    );
    const lower = NAMES_THE_LIMIT.test(message) ? this.halfLimit(LOWEST_LIMIT) : undefined;
    const sentReasoning = !settings.withoutReasoning && request.messages.some(({ reasoning }) => reasoning);

    if (refused) learned.dropped = [...learned.dropped, refused];
    else if (body.max_tokens && /use .?max_completion_tokens/i.test(message))
      learned.limitField = 'max_completion_tokens';
    else if (lower) learned.highestLimit = Math.min(learned.highestLimit, lower);
    else if (sentReasoning && NAMES_EARLIER_REASONING.test(message)) settings.withoutReasoning = true;
    else return false;
    return true;
  }

  /** Some servers count the limit, and not only the prompt, against the context. */
  private fitContext(message: string): boolean {
    const lower = NAMES_THE_LIMIT.test(message) ? this.halfLimit(LOWEST_LIMIT) : undefined;
    if (lower) this.limitForThisCall = lower;
    return lower !== undefined;
  }

  /** A budget reserves the whole limit, so a lower one lets a call use the last of it. */
  private fitBudget(error: ModelError): boolean {
    const lower = this.halfLimit(this.request.original ? LOWEST_LIMIT_FOR_AGENTS : LOWEST_LIMIT);
    if (!lower || this.chosenLimit !== undefined) return false;
    this.budgetError = error;
    this.limitForThisCall = lower;
    return true;
  }

  /** Nothing if the limit is at its lowest, or is the user's own. */
  private halfLimit(lowest: number): number | undefined {
    const { limit = 0 } = this.settings;
    return limit > lowest && limit !== this.endpoint.maxOutput
      ? Math.max(lowest, Math.floor(limit / 2))
      : undefined;
  }

  private currentSettings(): BodySettings {
    const { limitField, dropped, ownLimit, highestLimit } = this.learned;
    const wanted = this.chosenLimit ?? (this.request.original && !this.hasBudget ? undefined : ownLimit);
    if (wanted === undefined || wanted === this.endpoint.maxOutput)
      return { limitField, dropped, limit: wanted };
    return {
      limitField,
      dropped,
      limit: Math.min(wanted, this.modelsLimit, highestLimit, this.limitForThisCall),
    };
  }
}
