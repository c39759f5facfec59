import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { messageOf } from '../../base/errors.js';
import type { Endpoint } from './endpoint.js';
import { ModelError } from '../model.js';
import { redactor } from '../client/redact.js';
import type { Answer } from '../client/transport.js';

interface Cause {
  kind: ModelError['kind'];
  retry?: true;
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
    say: () => ['is not a model that the server offers', 'check the name and the base URL'],
  },
  address: { kind: 'fatal', say: () => ['is not served at that address', checkUrl] },
  vision: {
    kind: 'fatal',
    say: () => ['does not take images', 'choose a vision model, or use --route text'],
  },
  long: { kind: 'too-long', say: () => ['found the prompt too long'] },
  filtered: { kind: 'failed', say: () => ['was stopped by the content filter'] },
  rejected: { kind: 'failed', say: () => ['rejected the request'] },
  limited: {
    kind: 'failed',
    retry: true,
    say: () => ['is rate-limited', 'try later, or with fewer --workers'],
  },
  server: { kind: 'failed', retry: true, say: () => ['failed at the server'] },
  garbled: { kind: 'failed', retry: true, say: () => ['sent something that is not a chat completion'] },
  dropped: { kind: 'failed', retry: true, say: () => ['dropped the connection'] },
  late: {
    kind: 'failed',
    retry: true,
    option: '--timeout',
    say: (_, option) => ['did not answer in time', `if it is only slow, raise ${option}`],
  },
  unreachable: {
    kind: 'failed',
    retry: true,
    say: ({ url }) => [`cannot be reached at ${url.origin}`, checkUrl],
  },
} satisfies Record<string, Cause>;

export type Reason = keyof typeof CAUSES;

/** A failed attempt, as one sentence. It holds nothing of the request, and no key. */
export class ProviderError extends ModelError {
  readonly retry: boolean;
  /** The server's own words, fit to print. */
  readonly detail: string;

  constructor(
    endpoint: Endpoint,
    readonly reason: Reason,
    detail: string,
    readonly retryAfterMs = 0,
  ) {
    const cause: Cause = CAUSES[reason];
    const plain = stripVTControlCharacters(detail).replace(/[\s\p{C}]+/gu, ' ');
    const safe = redactor(endpoint.key?.value)(plain)
      .slice(0, 300)
      .trim()
      .replace(/[.。]$/, '');
    const wording = (option: string): string => {
      const [what, remedy] = cause.say(endpoint, option);
      return `${endpoint.name} ${what} (${safe})${remedy ? `; ${remedy}` : ''}.`;
    };
    super(cause.kind, wording, cause.option);
    this.retry = cause.retry ?? false;
    this.detail = safe;
  }
}

/** Codes outrank the status: Zhipu and OpenAI both say "no balance" with a 429. */
const BY_CODE: [RegExp, Reason][] = [
  [/^(100[0-4]|invalid_api_key)$/, 'key'],
  [/^(1113|1304|130[89]|131[013-9]|132[01]|insufficient_quota|Arrearage)$/, 'balance'],
  [/^(121[12]|122[0-2]|model_not_found)$/, 'model'],
  [/^(1261|context_length_exceeded|exceed_context_size_error)$/, 'long'],
  [/^(1301|content_filter|content_policy_violation|data_inspection_failed)$/, 'filtered'],
  [/^(130[235]|1312)$/, 'limited'],
  [/^121[0345]$/, 'rejected'],
];

/** For servers that give every mistake the same status. */
const BY_WORDS: [RegExp, Reason][] = [
  [/api.key not valid|(invalid|incorrect|pass a valid) api.key/i, 'key'],
  [/credit balance|insufficient (balance|credit|funds)/i, 'balance'],
  [
    /mmproj|not a multimodal|image_url is only supported|unknown variant .image_url|(images?|vision|multimodal)( inputs?)? (is |are )?not supported|(not|n't|no endpoints found that) support (images?|vision|multimodal)|required for image input/i,
    'vision',
  ],
  [/(maximum|exceeds?) .{0,30}context|(prompt|input) is too long|input token count .{0,30}exceeds/i, 'long'],
  [/model\b.{0,100}(not found|not exist)|(unknown|invalid|not a valid) model|模型不存在/i, 'model'],
];

function reasonByStatus(status: number): Reason {
  if (status === 401) return 'key';
  if (status === 402) return 'balance';
  if (status === 404) return 'model';
  if (status === 413) return 'long';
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
/** Under `error`, as an object or a string; flat; or in a list of one. */
const errorSchema = z.union([z.tuple([nested]).transform(([first]) => first), nested, flat]);

/** Past this, a wait is a spent quota and not a busy moment. */
const LONGEST_WAIT_MS = 300_000;

function retryAfterMs(answer: Answer): number {
  const value = answer.header('retry-after') ?? '0';
  const ms = Number(answer.header('retry-after-ms')) || Number(value) * 1000 || 0;
  return Number.isNaN(Number(value)) ? Math.max(ms, Date.parse(value) - Date.now() || 0) : Math.max(ms, 0);
}

/** The fault in an answer that is not a completion. A 200 may hold an error, with its real status as the code. */
export function faultOfAnswer(endpoint: Endpoint, answer: Answer): ProviderError {
  const error = errorSchema.safeParse(answer.body).data;
  const stated = error?.message || error?.msg || error?.detail;
  const words =
    stated || (typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body)) || 'no body';
  const code = error?.code ?? '';
  const detail = `HTTP ${answer.status}${code && `, code ${code}`}: ${words}`;
  const ok = answer.status < 300;
  if (ok && !stated && !code) return new ProviderError(endpoint, 'garbled', detail);

  const byStatus = reasonByStatus(ok && /^[45]\d\d$/.test(code) ? Number(code) : answer.status);
  const byCode = BY_CODE.find(([pattern]) => pattern.test(code) || pattern.test(error?.type ?? ''))?.[1];
  const byWords = BY_WORDS.find(([pattern]) => pattern.test(words.slice(0, 2000)))?.[1];
  // Words never turn a passing fault into a lasting one, save llama.cpp's 500 for a missing vision projector.
  const passing = byStatus === 'limited' || (byStatus === 'server' && !ok && byWords !== 'vision');
  const reason =
    (byCode === 'rejected' ? (byWords ?? byCode) : byCode) ?? (passing ? undefined : byWords) ?? byStatus;

  const wait = retryAfterMs(answer);
  if (wait > LONGEST_WAIT_MS && 'retry' in CAUSES[reason])
    return new ProviderError(
      endpoint,
      'balance',
      `asked to wait ${Math.ceil(wait / 60_000)} minutes, ${detail}`,
    );
  return new ProviderError(endpoint, reason, detail, wait);
}

/** Failures that come before anything is sent. */
const NEVER_SENT =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CONNECT_TIMEOUT|CERT|SSL|TLS|Proxy response|bad port/;

/** The fault in a client's error. Only its innermost words are kept, as the error itself holds the key and the request. */
export function faultOfError(endpoint: Endpoint, error: unknown): ProviderError {
  let inner = error;
  while (inner instanceof Error && inner.cause instanceof Error) inner = inner.cause;
  const { code } = inner as { code?: unknown };
  const words = messageOf(inner);
  const detail = typeof code === 'string' && !words.includes(code) ? `${code} ${words}` : words;
  return new ProviderError(endpoint, NEVER_SENT.test(detail) ? 'unreachable' : 'dropped', detail);
}
