// Posts a request through the SDK of its protocol. Each SDK is loaded at first use, and is given our own `fetch`, so that
// all of them agree about proxies, redirects, headers and the size of a reply. None of them retries.
import { parseJson } from '../../base/values.js';
import type { Endpoint } from '../providers/endpoint.js';
import type { Api } from '../request.js';

/** A server's response, whatever its status. */
export interface HttpResponse {
  status: number;
  header(name: string): string | undefined;
  /** Parsed if it is JSON, else the text. A stream has none. */
  body: unknown;
}

export interface HttpRequest {
  api: Api;
  path: string;
  body: object;
  headers?: Record<string, string>;
  /** Covers the whole exchange. */
  signal: AbortSignal;
  /** Given a stream's text as it arrives, if the response is one. */
  onStream?: (text: string) => void;
}

/** Rejects only if no whole response came. */
export type Send = (request: HttpRequest) => Promise<HttpResponse>;

/** The limit on a response's body after decompression. A reply of 128,000 tokens takes under 1 MB. */
const LARGEST_REPLY_MB = 16;
/** A stream takes a few hundred bytes for each token. */
const LARGEST_STREAM_MB = 64;

export class ReplyTooLargeError extends Error {}

/** Reads the body before an SDK does, since they would read any amount of it, and drop parts of an error. */
async function readResponse(response: Response, onStream?: (text: string) => void): Promise<HttpResponse> {
  const header = (name: string): string | undefined => response.headers.get(name) ?? undefined;
  const isStream = onStream && response.ok && /event-stream/i.test(header('content-type') ?? '');
  const limit = isStream ? LARGEST_STREAM_MB : LARGEST_REPLY_MB;
  const decoder = new TextDecoder();
  let [bytes, text] = [0, ''];
  // Leaving the loop by an error cancels the download.
  for await (const chunk of (response.body ?? []) as unknown as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > limit * 2 ** 20) throw new ReplyTooLargeError(`the limit is ${limit} MB`);
    const piece = decoder.decode(chunk, { stream: true });
    if (isStream) onStream(piece);
    else text += piece;
  }
  return { status: response.status, header, body: parseJson(text) ?? text };
}

/**
 * The SDKs take headers from variables such as ANTHROPIC_CUSTOM_HEADERS, which are meant for another program and may
 * hold its key. So only those listed here are kept. OpenAI's two choose the account to bill, and go to OpenAI alone.
 */
function headersFor(endpoint: Endpoint, request: HttpRequest, fromSdk: Headers): Record<string, string> {
  const isOpenAi = endpoint.official && endpoint.name.startsWith('openai:');
  const kept = [
    'user-agent',
    'anthropic-version',
    ...(isOpenAi ? ['openai-organization', 'openai-project'] : []),
  ];
  const headers = [
    ...[...fromSdk].filter(([name]) => kept.includes(name)),
    ...Object.entries({
      'content-type': 'application/json',
      accept: 'application/json',
      ...(endpoint.key && { authorization: `Bearer ${endpoint.key.value}` }),
    }),
    ...Object.entries(request.headers ?? {}),
    ...Object.entries(endpoint.headers ?? {}),
  ];
  return Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value]));
}

type Post = (baseURL: string, request: HttpRequest, fetch: typeof globalThis.fetch) => Promise<unknown>;

/** With a key given, an SDK looks for no credentials of its own. The real one is added by `headersFor`. */
const SDK_OPTIONS = { apiKey: 'unused', maxRetries: 0, timeout: 2 ** 31 - 1, logLevel: 'off' } as const;

const postWithOpenAi: Post = async (baseURL, { path, body, signal }, fetch) => {
  const { OpenAI } = await import('openai');
  return new OpenAI({ ...SDK_OPTIONS, baseURL, fetch }).post(path, { body, signal }).asResponse();
};

const postWithAnthropic: Post = async (baseURL, { path, body, signal }, fetch) => {
  const { BaseAnthropic } = await import('@anthropic-ai/sdk');
  const client = new BaseAnthropic({ ...SDK_OPTIONS, baseURL, fetch, openTelemetry: false });
  return client.post(path, { body, signal }).asResponse();
};

/** axios holds on to every `fetch` that it is given, so it gets this one, which calls the one for the request. */
function fetchForAxios(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const { fetch, ...rest } = init as RequestInit & { fetch: typeof globalThis.fetch };
  return fetch(url, rest);
}

/** `createCompletions` drops fields, statuses and abort signals, so this posts through the SDK's HTTP client. */
const postWithZhipu: Post = async (baseUrl, { path, body, signal }, fetch) => {
  const { ZhipuAI } = await import('zhipuai-sdk-nodejs-v4');
  class Client extends ZhipuAI {
    // The SDK's own signed token has its times 1000 times too large; Zhipu documents a bearer key too.
    override authHeaders(): Record<string, string> {
      return {};
    }
  }
  return new Client({ baseUrl, apiKey: SDK_OPTIONS.apiKey }).request.request.post(path, body, {
    signal,
    adapter: 'fetch',
    fetchOptions: { fetch },
    // Null makes axios pass a URL, not Node's own Request, which undici's fetch does not take.
    env: { fetch: fetchForAxios, Request: null as never, Response: null as never },
  });
};

function posterFor({ provider }: Endpoint, api: Api): Post {
  if (api === 'messages') return postWithAnthropic;
  return api === 'chat' && provider.client === 'zhipu' ? postWithZhipu : postWithOpenAi;
}

export async function openTransport(endpoint: Endpoint): Promise<Send> {
  const undici = await import('undici');
  const { proxy } = endpoint;
  const noTimeouts = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher = proxy
    ? new undici.EnvHttpProxyAgent({
        ...noTimeouts,
        httpProxy: proxy.url,
        httpsProxy: proxy.url,
        noProxy: proxy.except,
        proxyTunnel: false,
      })
    : new undici.Agent(noTimeouts);
  const send = undici.fetch as unknown as (url: unknown, init: object) => Promise<Response>;

  return async (request) => {
    let received: HttpResponse | undefined;
    await posterFor(endpoint, request.api)(endpoint.url.href, request, async (url, init) => {
      const headers = headersFor(endpoint, request, new Headers(init?.headers));
      // undici checks a string character by character, which is slow for megabytes of images.
      const body = typeof init?.body === 'string' ? Buffer.from(init.body) : init?.body;
      // A redirect could take the key to another server.
      const response = await send(url, { ...init, body, headers, dispatcher, redirect: 'manual' });
      received = await readResponse(response, request.onStream);
      return new Response();
    });
    return received!;
  };
}
