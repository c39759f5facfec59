// What a request does, judged from its method and from the names that its developers gave it. Those are English on
// most sites in any language. A write is harmless only if it is recognised as such:
//
//   POST /api/search → harmless     DELETE /api/docs/7 → delete     POST /api/v2/x → not recognised
import { unescape } from 'node:querystring';
import { parseJson } from '../../../base/values.js';
import { type NamedRisk, riskOfIdentifier, toWords } from './words.js';

export interface OutgoingRequest {
  method: string;
  url: string;
  body?: string;
  /** Chromium's resource type (`Document`, `Fetch`, `XHR`, or `Ping` for a beacon), or `WebSocket` for a message. */
  type: string;
  pageUrl: string;
}

const READING_METHODS = /^(GET|HEAD|OPTIONS|QUERY|SEARCH|PROPFIND|REPORT)$/;
/** Fields that say which operation is meant, when one address serves many. */
const OPERATION_FIELDS = /^(action|act|do|op|cmd|command|method|operationName)$/i;
const GRAPHQL = /^\s*(#.*\s+)*(query|mutation|subscription|fragment|(?=\{\s*\w))[^{]*\{/;

const READS =
  /^(search|query|find|filter|get|list|load|fetch|suggest\w*|autocomplete|lookup|preview|validate)\b(?!.* and )|\b(search|query|queries|suggest\w*|autocomplete)$/;
const SIGNS_IN =
  /^(\w+ )?((log|sign) ?(in|on|out)|session|authenticate|otp|2fa|mfa|sso|saml)$|^(refresh )?token$|^send (\w+ )?code$/;
const TELEMETRY =
  /^(analytics|collect|track|telemetry|metrics|beacon|rum|logs?|envelope|ping|heartbeat|typing)$/;
const CHANGE = '(add|remove|delete|update|change|clear)';
/** Such as `/cart/add`, `/cart/items/tea` or `addProductsToCart`, but never `/cart/checkout`. */
const CART = new RegExp(
  `(^|/)(${CHANGE}( \\w+){0,2} |shopping )?(cart|basket)([ /](items?|lines?)([ /][^/]+)?)?([ /]${CHANGE})?$`,
);

type Field = [key: string, value: unknown];

function fieldsOf({ url, body = '' }: OutgoingRequest): Field[] {
  // Socket.IO puts a number before its JSON, and names the operation first in a list.
  const json = parseJson(body.replace(/^\d+(?=\[)/, ''));
  const entries = (value: unknown): Field[] =>
    value && typeof value === 'object' ? Object.entries(value) : [];
  const items = [json].flat() as ({ payload?: unknown } | string | null)[];
  const inBody =
    json === undefined
      ? [...new URLSearchParams(body)]
      : items.flatMap((item, index): Field[] =>
          typeof item === 'string' && index === 0
            ? [['action', item]]
            : [...entries(item), ...entries((item as { payload?: unknown } | null)?.payload)],
        );
  return [...new URL(url).searchParams, ...inBody];
}

/** The top-level fields of a GraphQL document, from its first mutation on: none, if it only reads. */
function mutationsIn(document: string): string[] {
  if (!/\bmutation\b/.test(document)) return [];
  const names: string[] = [];
  let [depth, isMutation] = [0, false];
  for (const [token] of document.matchAll(/"(?:[^"\\]|\\.)*"|#.*|[{}()]|\w+\s*:?/g)) {
    if (/^[{(]/.test(token)) depth++;
    else if (/^[})]/.test(token)) depth--;
    else if (depth === 0) isMutation ||= token.trim() === 'mutation';
    else if (depth === 1 && isMutation && /^\w+\s*$/.test(token)) names.push(token.trim());
  }
  return names;
}

/** The parts of a path that are names, in words. Ids and file extensions are left out. */
function pathWords(url: string): string[] {
  return unescape(new URL(url).pathname)
    .replace(/\.(php|aspx?|jsp|do|js|json|html?)$/, '')
    .split(/[/:]/)
    .filter((part) => /^[\w.-]+$/.test(part) && !/\d(?!fa$)/.test(part))
    .map(toWords);
}

/** The operations that a request names in its fields, in words. A GraphQL query is called "query". */
function operationsOf(fields: Field[], isMessage: boolean): string[] {
  const texts = fields.filter((field): field is [string, string] => typeof field[1] === 'string');
  const documents = texts.filter(([key, value]) => key === 'query' && GRAPHQL.test(value));
  const names =
    documents.length > 0
      ? documents.flatMap(([, document]) => mutationsIn(document))
      : texts
          .filter(([key]) => OPERATION_FIELDS.test(key) || (isMessage && /^(type|event)$/.test(key)))
          .flatMap(([, value]) => (/^[\w./:-]+$/.test(value) ? value : []));
  return documents.length > 0 && names.length === 0 ? ['query'] : names.map(toWords);
}

/** Frameworks let a form, which can only POST, name its real method in a field. */
export function methodOf(request: OutgoingRequest): string {
  const named = fieldsOf(request).find(([key]) => key === '_method')?.[1];
  return typeof named === 'string' ? named.toUpperCase() : request.method;
}

/** Older sites delete through a plain link, such as `/items/7/delete` or `/items?delete=7`. */
export function addressDeletes(url: string): boolean {
  const query = [...new URL(url).searchParams].map(([key, value]) =>
    OPERATION_FIELDS.test(key) ? value : key,
  );
  const path = pathWords(url);
  if (path.some((part) => /^(cart|basket|filters?|help|docs|wiki|blog)$/.test(part))) return false;
  return [...path.slice(-1), ...query.map(toWords)].some((name) =>
    /^(del|delete|remove|destroy)( \w+)?$/.test(name),
  );
}

/** Scripts fetch the pages behind links ahead of any click, so a reading method counts only for a navigation. */
export function mayWrite({ method, url, type, pageUrl }: OutgoingRequest): boolean {
  if (!READING_METHODS.test(method)) return true;
  return type === 'Document' && new URL(url).origin === URL.parse(pageUrl)?.origin && addressDeletes(url);
}

/** Tells one kind of request from another, whatever its values. */
export function signatureOf(request: OutgoingRequest): string {
  const operations = operationsOf(fieldsOf(request), request.type === 'WebSocket');
  return [methodOf(request), new URL(request.url).host, ...pathWords(request.url), ...operations].join('/');
}

/** For a request that `mayWrite`. Gives nothing if it is not recognised. */
export function judgeRequest(request: OutgoingRequest): NamedRisk | 'harmless' | undefined {
  const { url, type, pageUrl } = request;
  if (READING_METHODS.test(request.method)) return 'delete';
  const [fields, path] = [fieldsOf(request), pathWords(url)];
  const stated = operationsOf(fields, type === 'WebSocket');
  const operations = stated.length > 0 ? stated : path.slice(-1);
  const allAre = (...patterns: RegExp[]): boolean =>
    operations.length > 0 && operations.every((name) => patterns.some((pattern) => pattern.test(name)));

  const fullNames = stated.length > 0 ? stated.map((name) => [...path, name]) : [path];
  if (fullNames.every((parts) => CART.test(parts.join('/')))) return 'harmless';
  if (methodOf(request) === 'DELETE') return 'delete';
  // Analytics tell of every "purchase" and "delete", so they are recognised before any such word is.
  const isOtherSite = new URL(url).hostname !== URL.parse(pageUrl)?.hostname;
  const tellsOfEvent = [...path.slice(-1), ...fields.map(([key]) => key)].some((name) =>
    /^events?$/.test(name),
  );
  const risk = [...path.slice(-1), ...stated].map(riskOfIdentifier).find(Boolean);
  const isTelemetry = TELEMETRY.test(path.at(-1) ?? '') || path.includes('analytics') || allAre(TELEMETRY);
  if (isTelemetry || (isOtherSite && type !== 'WebSocket' && type !== 'Document' && tellsOfEvent))
    return 'harmless';
  // A page cannot read the answer to a beacon, so only its address can say that it is more than a report.
  if (type === 'Ping')
    return (
      path
        .slice(-1)
        .map(riskOfIdentifier)
        .find((kind) => kind !== 'send') ?? 'harmless'
    );
  if (risk) return risk;
  const reads = /^(POST|WebSocket)$/.test(methodOf(request)) && allAre(READS, SIGNS_IN);
  return reads || (type === 'WebSocket' && allAre(/^(un)?subscribe$/)) ? 'harmless' : undefined;
}
