import { parseJson } from '../../base/values.js';
import type { Endpoint } from '../providers/endpoint.js';

/** A server's response, whatever its status. */
export interface HttpResponse {
  status: number;
  header(name: string): string | undefined;
  /** Parsed if it is JSON, else the text. */
  body: unknown;
}

/** Posts one chat request. The signal covers the whole exchange. Rejects only if no whole response came. */
export type Send = (body: object, signal: AbortSignal) => Promise<HttpResponse>;

const PATH = '/chat/completions';
/** The limit on a response's body after decompression. A reply of 128,000 tokens takes under 1 MB. */
const LARGEST_REPLY_MB = 16;

export class ReplyTooLargeError extends Error {}

/** Reads the body before an SDK does, since they would read any amount of it, for an error too. */
async function withLimitedBody(response: Response): Promise<Response> {
  if (!response.body) return response;
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  // Leaving the loop by an error cancels the download.
  for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > LARGEST_REPLY_MB * 2 ** 20)
      throw new ReplyTooLargeError(`the limit is ${LARGEST_REPLY_MB} MB`);
    chunks.push(chunk);
  }
  // A server may send a status above 599, which a Response cannot hold.
  return new Response(Buffer.concat(chunks), {
    status: Math.min(response.status, 599),
    headers: [...response.headers],
  });
}

const parseBody = (text: string): unknown => parseJson(text) ?? text;

/** One fetch for both SDKs, so that they agree about proxies. It follows no redirect, which could leak the key. */
async function fetchFor({ proxy }: Endpoint): Promise<typeof fetch> {
  const undici = await import('undici');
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
  return async (url, init) => withLimitedBody(await send(url, { ...init, dispatcher, redirect: 'manual' }));
}

function authorization({ key }: Endpoint): Record<string, string> {
  return key ? { Authorization: `Bearer ${key.value}` } : {};
}

async function openaiSender(endpoint: Endpoint): Promise<Send> {
  const [{ OpenAI }, send] = await Promise.all([import('openai'), fetchFor(endpoint)]);
  class StatusError extends OpenAI.APIError {}
  class Client extends OpenAI {
    // The library's own error drops any body that has no `error` key.
    protected override makeStatusError(
      status: number,
      json: object,
      text: string,
      headers: Headers,
    ): StatusError {
      return new StatusError(status, { body: json ?? text }, undefined, headers);
    }
  }
  // The library adds headers from OPENAI_* variables, which are meant for OpenAI alone.
  const isOpenAi = endpoint.official && endpoint.name.startsWith('openai:');
  const headers = {
    'Content-Type': 'application/json',
    Accept: 'application/json',
    ...authorization(endpoint),
  };
  const client = new Client({
    baseURL: endpoint.url.href,
    apiKey: endpoint.key?.value ?? 'none',
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
    fetch: isOpenAi ? send : (url, init) => send(url, { ...init, headers }),
  });
  const toResponse = (status: number, received: Headers | undefined, body: unknown): HttpResponse => ({
    status,
    header: (name) => received?.get(name) ?? undefined,
    body,
  });
  return async (body, signal) => {
    try {
      const response = await client.post(PATH, { body, signal }).asResponse();
      return toResponse(response.status, response.headers, parseBody(await response.text()));
    } catch (error) {
      if (!(error instanceof StatusError)) throw error;
      return toResponse(error.status ?? 0, error.headers, (error.error as { body: unknown }).body);
    }
  };
}

/** `createCompletions` drops fields, statuses and abort signals, so this posts through the SDK's HTTP client. */
async function zhipuSender(endpoint: Endpoint): Promise<Send> {
  const [{ ZhipuAI }, send] = await Promise.all([import('zhipuai-sdk-nodejs-v4'), fetchFor(endpoint)]);
  class Client extends ZhipuAI {
    // The SDK's own signed token has its times 1000 times too large; Zhipu documents a bearer key too.
    override authHeaders(): Record<string, string> {
      return authorization(endpoint);
    }
  }
  const client = new Client({ baseUrl: endpoint.url.href, apiKey: endpoint.key?.value });
  return async (body, signal) => {
    const { status, headers, data } = await client.request.request.post<string>(PATH, body, {
      signal,
      adapter: 'fetch',
      // Null makes axios pass a URL, not Node's own Request, which undici's fetch does not take.
      env: { fetch: send, Request: null as never, Response: null as never },
      responseType: 'text',
      validateStatus: null,
    });
    return { status, header: (name) => headers[name] as string | undefined, body: parseBody(data) };
  };
}

/** Loads the provider's client library, which is why it is asynchronous. */
export function openTransport(endpoint: Endpoint): Promise<Send> {
  return endpoint.provider.client === 'zhipu' ? zhipuSender(endpoint) : openaiSender(endpoint);
}
