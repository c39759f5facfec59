// Sorts a failed attempt into one of a few reasons, which decides whether it is retried, stops the run, fails the
// episode or makes it an error. The provider's error code is trusted first, then its message, then the HTTP status.
//
//   429 with code `insufficient_quota`  → balance: stops the run
//   413 with code `rate_limit_exceeded` → limited: retried
//   413 with a proxy's HTML page        → request-too-large: an error, since the model never saw the request
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { messageOf } from '../../base/errors.js';
import { mapStrings } from '../../base/values.js';
import { type Endpoint, errorRedactor } from './endpoint.js';
import { ModelError } from '../model.js';
import { type HttpResponse, ReplyTooLargeError } from '../client/transport.js';

interface Cause {
  kind: ModelError['kind'];
  temporary?: true;
  /** The flag that the way out names. */
  option?: string;
  /** What happened, and the way out. */
  say(endpoint: Endpoint, option: string): [string, string?];
}

const checkUrl = 'check that the server is up, the base URL (most end in /v1) and any proxy variable';

const CAUSES = {
  key: {
    kind: 'fatal',
    say: ({ key, keyVariable }) =>
      key ? ['refused the key', `check ${key.name} in ${key.source}`] : ['wants a key', `set ${keyVariable}`],
  },
  balance: {
    kind: 'fatal',
    say: () => ['has no balance or quota left', 'top up the account or wait for its reset'],
  },
  model: {
    kind: 'fatal',
    option: '--api',
    say: (_, option) => [
      'is not a model that the server offers',
      `check the name, the base URL and ${option}`,
    ],
  },
  address: { kind: 'fatal', say: () => ['is not served at that address', checkUrl] },
  vision: {
    kind: 'fatal',
    say: () => ['does not take images', 'choose a vision model, or use --route text'],
  },
  'too-long': { kind: 'too-long', say: () => ['found the prompt too long'] },
  'cut-off': {
    kind: 'failed',
    option: '--max-output',
    say: (_, option) => [
      "was cut off by routebench's own limit on a reply",
      `a run with ${option} sets another limit, and counts a reply that reaches it against the model`,
    ],
  },
  'request-too-large': {
    kind: 'failed',
    say: () => ['refused a request of this size', 'raise the limit of the server or of a proxy before it'],
  },
  'reply-too-large': { kind: 'failed', say: () => ['sent a reply that is too large to read'] },
  filtered: { kind: 'failed', say: () => ['was stopped by the content filter'] },
  rejected: { kind: 'failed', say: () => ['rejected the request'] },
  limited: {
    kind: 'failed',
    temporary: true,
    say: () => ['is rate-limited', 'try later, or with fewer --workers'],
  },
  server: { kind: 'failed', temporary: true, say: () => ['failed at the server'] },
  garbled: { kind: 'failed', temporary: true, say: () => ['sent something that is not a whole reply'] },
  dropped: { kind: 'failed', temporary: true, say: () => ['dropped the connection'] },
  timeout: {
    kind: 'failed',
    temporary: true,
    option: '--timeout',
    say: (_, option) => ['did not answer in time', `if it is only slow, raise ${option}`],
  },
  unreachable: {
    kind: 'failed',
    temporary: true,
    say: ({ url }) => [`cannot be reached at ${url.origin}`, checkUrl],
  },
} satisfies Record<string, Cause>;

export type Reason = keyof typeof CAUSES;

/** A failed attempt, as one sentence. It holds nothing of the request, and no key. */
export class ProviderError extends ModelError {
  /** Whether another attempt may succeed. */
  isTemporary: boolean;
  /** The server's own words, fit to print. */
  readonly detail: string;
  /** The server's status and body, with the key redacted, if it refused the request. */
  response?: { status: number; body: unknown };

  constructor(
    endpoint: Endpoint,
    readonly reason: Reason,
    detail: string,
    readonly retryAfterMs = 0,
  ) {
    const cause: Cause = CAUSES[reason];
    const plain = stripVTControlCharacters(detail).replace(/[\s\p{C}]+/gu, ' ');
    const safe = errorRedactor(endpoint)(plain)
      .slice(0, 300)
      .trim()
      .replace(/[.。]$/, '');
    const wording = (option: string): string => {
      const [what, remedy] = cause.say(endpoint, option);
      return `${endpoint.name} ${what} (${safe})${remedy ? `; ${remedy}` : ''}.`;
    };
    super(cause.kind, wording, cause.option);
    this.isTemporary = cause.temporary ?? false;
    this.detail = safe;
  }
}

export function hasReason(error: unknown, ...reasons: Reason[]): error is ProviderError {
  return error instanceof ProviderError && reasons.includes(error.reason);
}

/** Codes outrank the status: Zhipu and OpenAI both say "no balance" with a 429. */
const BY_CODE: [RegExp, Reason][] = [
  [/^(100[0-4]|invalid_api_key)$/, 'key'],
  [/^(1113|1304|130[89]|131[013-9]|132[01]|insufficient_quota|Arrearage)$/, 'balance'],
  [/^(121[12]|122[0-2]|model_not_found)$/, 'model'],
  [/^(1261|context_length_exceeded|exceed_context_size_error)$/, 'too-long'],
  [/^(1301|content_filter|content_policy_violation|data_inspection_failed)$/, 'filtered'],
  [/^(130[235]|1312|rate_limit_exceeded|rate_limit_error|overloaded_error)$/, 'limited'],
  [/^121[0345]$/, 'rejected'],
];

/** The message decides for servers that give every mistake the same status. */
const BY_WORDS: [RegExp, Reason][] = [
  [/api.key not valid|(invalid|incorrect|pass a valid) api.key/i, 'key'],
  [
    /credit balance|reached your specified .{0,20}usage limits|insufficient (balance|credit|funds)/i,
    'balance',
  ],
  [
    /mmproj|not a multimodal|image_url is only supported|unknown variant .image_url|(images?|vision|multimodal)( inputs?)? (is |are )?not supported|(not|n't|no endpoints found that) support (images?|vision|multimodal)|required for image input/i,
    'vision',
  ],
  [
    /(maximum|exceeds?) .{0,30}context|(prompt|input) is too long|input token count .{0,30}exceeds/i,
    'too-long',
  ],
  // Zhipu, DashScope and vLLM, in that order.
  [/max_new_tokens. must be <=|range of input length|longer than the maximum model length/i, 'too-long'],
  [/model\b.{0,100}(not found|not exist)|(unknown|invalid|not a valid) model|模型不存在/i, 'model'],
];

/** DashScope's limit on tokens a minute, and OpenRouter's on calls in flight. Both are coded as having no balance. */
const PASSING_LIMIT = /#token-limit|in.flight/i;

function reasonByStatus(status: number): Reason {
  if (status === 401) return 'key';
  if (status === 402) return 'balance';
  if (status === 404) return 'model';
  // A limit on bytes belongs to the server or a proxy, and says nothing about the model's context.
  if (status === 413) return 'request-too-large';
  if (status === 429 || status === 529) return 'limited';
  if (status === 405 || status === 407 || (status >= 300 && status < 400)) return 'address';
  return status >= 400 && status < 500 && status !== 408 && status !== 409 ? 'rejected' : 'server';
}

const label = z.union([z.string(), z.number()]).transform(String).catch('');
const flat = z.object({ code: label, type: label, message: label, msg: label, detail: label });
const bare = z.string().transform((message) => flat.parse({ message }));
const nested = z
  .union([z.object({ error: flat }), z.object({ error: bare })])
  .transform(({ error }) => error);
/** Servers put an error under `error` (as an object or a string), at the top level, or in a list of one. */
const errorSchema = z.union([z.tuple([nested]).transform(([first]) => first), nested, flat]);

/** A server that asks for a longer wait than this is out of quota, and not merely busy. */
const LONGEST_WAIT_MS = 300_000;

function retryAfterMs(response: HttpResponse): number {
  const value = response.header('retry-after') ?? '0';
  const ms = Number(response.header('retry-after-ms')) || Number(value) * 1000 || 0;
  return Number.isNaN(Number(value)) ? Math.max(ms, Date.parse(value) - Date.now() || 0) : Math.max(ms, 0);
}

/** A 200 may hold an error, with its real status as the code. */
function classify(endpoint: Endpoint, response: HttpResponse): ProviderError {
  const error = errorSchema.safeParse(response.body).data;
  const stated = error?.message || error?.msg || error?.detail;
  const words =
    stated ||
    (typeof response.body === 'string' ? response.body : JSON.stringify(response.body)) ||
    'no body';
  const code = error?.code ?? '';
  const detail = `HTTP ${response.status}${code && `, code ${code}`}: ${words}`;
  const ok = response.status < 300;
  if (ok && !stated && !code) return new ProviderError(endpoint, 'garbled', detail);

  const byStatus = reasonByStatus(ok && /^[45]\d\d$/.test(code) ? Number(code) : response.status);
  const byCode = BY_CODE.find(([pattern]) => pattern.test(code) || pattern.test(error?.type ?? ''))?.[1];
  const byWords = BY_WORDS.find(([pattern]) => pattern.test(words.slice(0, 2000)))?.[1];
  // A 429 or 5xx is retried whatever its message says, except for llama.cpp's 500 about a missing vision projector.
  const isTemporary = byStatus === 'limited' || (byStatus === 'server' && !ok && byWords !== 'vision');
  const named =
    (byCode === 'rejected' ? (byWords ?? byCode) : byCode) ?? (isTemporary ? undefined : byWords) ?? byStatus;
  const reason = named === 'balance' && PASSING_LIMIT.test(words) ? 'limited' : named;

  const wait = retryAfterMs(response);
  if (wait > LONGEST_WAIT_MS && 'temporary' in CAUSES[reason])
    return new ProviderError(
      endpoint,
      'balance',
      `asked to wait ${Math.ceil(wait / 60_000)} minutes, ${detail}`,
    );
  return new ProviderError(endpoint, reason, detail, wait);
}

/** The error for a response that is not a reply. */
export function errorFromResponse(endpoint: Endpoint, response: HttpResponse): ProviderError {
  const error = classify(endpoint, response);
  if (response.status >= 400)
    error.response = { status: response.status, body: mapStrings(response.body, errorRedactor(endpoint)) };
  return error;
}

/** Failures that come before anything is sent. */
const NEVER_SENT =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CONNECT_TIMEOUT|CERT|SSL|TLS|Proxy response|bad port/;

/** Classifies what an SDK threw. Only the innermost message is kept, as the SDK's error holds the key and the request. */
export function errorFromException(endpoint: Endpoint, error: unknown): ProviderError {
  let inner = error;
  while (inner instanceof Error && inner.cause instanceof Error) inner = inner.cause;
  if (inner instanceof ReplyTooLargeError)
    return new ProviderError(endpoint, 'reply-too-large', inner.message);
  const { code } = inner as { code?: unknown };
  const words = messageOf(inner);
  const detail = typeof code === 'string' && !words.includes(code) ? `${code} ${words}` : words;
  return new ProviderError(endpoint, NEVER_SENT.test(detail) ? 'unreachable' : 'dropped', detail);
}
