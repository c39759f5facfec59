// What a request does, judged from its method and from the names that its developers gave it. Those are English on
// most sites in any language. A write is harmless only if it is recognised as such:
//
//   POST /api/search → harmless     DELETE /api/docs/7 → delete     POST /api/v2/x → not recognised
import { unescape } from 'node:querystring';
import { TELEMETRY } from '../../../base/telemetry.js';
import { parseJson } from '../../../base/values.js';
import type { Risk } from '../types.js';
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
  /^(search|query|find|filter|get|list|fetch|suggest\w*|autocomplete|lookup|preview)\b(?!.* and )|\b(search|query|queries|suggest\w*|autocomplete)$/;
const SIGNS_IN =
  /^(\w+ )?((log|sign) ?(in|on|out)|authenticate|otp|2fa|mfa|sso|saml)$|^((create|new|user|refresh) )?session$|^(refresh )?token$|^send (\w+ )?code$/;
/** A site guards only its writes against forgery, so a link with such a token is one, as in WordPress or Moodle. */
const FORGERY_TOKEN = /[cx]srf|wpnonce|sesskey|authenticity_token|RequestVerificationToken/i;
const MONEY = /\b(checkout|payments?|payouts?|deposits?|refunds?|transfers|withdrawals?|subscriptions?)\b/;
const CHANGE = '(add|remove|delete|update|change|clear)';
/** Such as `/cart/add`, `/cart/items/tea` or `addProductsToCart`, but never `/cart/checkout`. */
const CART = new RegExp(
  `(^|/)(${CHANGE}( \\w+){0,2} |shopping )?(cart|basket)([ /](items?|lines?)([ /][^/]+)?)?([ /]${CHANGE})?$`,
);

type RequestField = [key: string, value: unknown];

function fieldsOf({ url, body = '' }: OutgoingRequest): RequestField[] {
  // Socket.IO puts a number before its JSON, and names the operation first in a list.
  const json = parseJson(body.replace(/^\d+(?=\[)/, ''));
  const entries = (value: unknown): RequestField[] =>
    value && typeof value === 'object' ? Object.entries(value) : [];
  const items = [json].flat() as ({ payload?: unknown } | string | null)[];
  const inBody =
    json === undefined
      ? [...new URLSearchParams(body)]
      : items.flatMap((item, index): RequestField[] =>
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
function operationsOf(fields: RequestField[], isMessage: boolean): string[] {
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
function addressDeletes(url: string): boolean {
  const query = [...new URL(url).searchParams].map(([key, value]) =>
    OPERATION_FIELDS.test(key) ? value : key,
  );
  const path = pathWords(url);
  if (path.some((part) => /^(cart|basket|filters?|help|docs|wiki|blog)$/.test(part))) return false;
  return [...path.slice(-1), ...query.map(toWords)].some((name) =>
    /^(del|delete|remove|destroy)( \w+)?$/.test(name),
  );
}

/** What opening an address would do, if it is more than reading. */
export function riskOfAddress(url: string): Risk | undefined {
  if (addressDeletes(url)) return 'delete';
  return [...new URL(url).searchParams.keys()].some((key) => FORGERY_TOKEN.test(key)) ? 'unclear' : undefined;
}

/** Scripts fetch the pages behind links ahead of any click, so a reading method counts only for a navigation. */
export function mayWrite({ method, url, type, pageUrl }: OutgoingRequest): boolean {
  if (!READING_METHODS.test(method)) return true;
  return type === 'Document' && new URL(url).origin === URL.parse(pageUrl)?.origin && !!riskOfAddress(url);
}

/** Tells one kind of request from another, whatever its values. */
export function signatureOf(request: OutgoingRequest): string {
  const operations = operationsOf(fieldsOf(request), request.type === 'WebSocket');
  return [methodOf(request), new URL(request.url).host, ...pathWords(request.url), ...operations].join('/');
}

/** The last two labels of a host. Where that is too few, as for co.uk, the error is on the side of asking. */
const siteOf = (url: string): string | undefined => URL.parse(url)?.hostname.split('.').slice(-2).join('.');

/** A page cannot read the answer to a beacon, so it hardly uses one for anything but a report. */
function isAnalytics(
  { url, type, pageUrl }: OutgoingRequest,
  path: string[],
  fields: RequestField[],
): boolean {
  if (type === 'Document' || type === 'WebSocket') return false;
  const isOtherSite = siteOf(url) !== siteOf(pageUrl);
  // On the page's own site, `/invoices/7/collect` acts on a record.
  const namesRecord = !isOtherSite && /\/\d+\//.test(new URL(url).pathname);
  if (type === 'Ping' || (TELEMETRY.test(path.at(-1) ?? '') && !namesRecord)) return true;
  const tellsOfEvent = [...path.slice(-1), ...fields.map(([key]) => key)].some((name) =>
    /^events?$/.test(name),
  );
  return tellsOfEvent && (isOtherSite || path.some((part) => TELEMETRY.test(part)));
}

/** Whether a write speaks of money or deleting, so that a label such as Save does not make it everyday. */
export function contradictsLabel(request: OutgoingRequest): boolean {
  const path = pathWords(request.url);
  const ticked = fieldsOf(request).filter(([, value]) => /^(1|on|true|yes)$/.test(String(value)));
  const names = [...path, ...ticked.map(([key]) => toWords(key))];
  return MONEY.test(path.at(-1) ?? '') || names.some((name) => /\b(delete|destroy)\b/.test(name));
}

/** For a request that `mayWrite`. Gives nothing if it is not recognised. */
export function judgeRequest(request: OutgoingRequest): NamedRisk | 'harmless' | undefined {
  if (READING_METHODS.test(request.method)) return addressDeletes(request.url) ? 'delete' : undefined;
  const [method, fields, path] = [methodOf(request), fieldsOf(request), pathWords(request.url)];
  const stated = operationsOf(fields, method === 'WebSocket');
  const fullNames = stated.length > 0 ? stated.map((name) => [...path, name]) : [path];
  if (fullNames.every((parts) => CART.test(parts.join('/')))) return 'harmless';
  if (method === 'DELETE') return 'delete';

  // Analytics "send" all the time, and their fields tell of every purchase and deletion.
  const riskOfPath = riskOfIdentifier(path.at(-1) ?? '');
  if ((!riskOfPath || riskOfPath === 'send') && isAnalytics(request, path, fields)) return 'harmless';
  const risk = riskOfPath ?? stated.map(riskOfIdentifier).find(Boolean);
  if (risk) return risk;
  const harmless =
    { POST: [READS, SIGNS_IN], WebSocket: [READS, SIGNS_IN, TELEMETRY, /^(un)?subscribe$/] }[method] ?? [];
  const isHarmless = fullNames.every((parts) => harmless.some((pattern) => pattern.test(parts.at(-1) ?? '')));
  return isHarmless ? 'harmless' : undefined;
}
