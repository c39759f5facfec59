import type { Endpoint } from '../providers/endpoint.js';

/** A server's answer, whatever its status. */
export interface Answer {
  status: number;
  header(name: string): string | undefined;
  /** Parsed if it is JSON, else the text. */
  body: unknown;
}

/** Posts one chat request. The signal covers the whole exchange. Rejects only if no whole answer came. */
export type Send = (body: object, signal: AbortSignal) => Promise<Answer>;

const PATH = '/chat/completions';

function parseBody(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** One fetch for both clients, so that they agree about proxies. It follows no redirect, which could carry off the key. */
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
  const send: typeof undici.fetch = (url, init) =>
    undici.fetch(url, { ...init, dispatcher, redirect: 'manual' });
  return send as unknown as typeof fetch;
}

function authorization({ key }: Endpoint): Record<string, string> {
  return key ? { Authorization: `Bearer ${key.value}` } : {};
}

async function openaiSender(endpoint: Endpoint): Promise<Send> {
  const [{ OpenAI }, send] = await Promise.all([import('openai'), fetchFor(endpoint)]);
  class Refusal extends OpenAI.APIError {}
  class Client extends OpenAI {
    // The library's own error drops any body that has no `error` key.
    protected override makeStatusError(
      status: number,
      json: object,
      text: string,
      headers: Headers,
    ): Refusal {
      return new Refusal(status, { body: json ?? text }, undefined, headers);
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
  const answer = (status: number, received: Headers | undefined, body: unknown): Answer => ({
    status,
    header: (name) => received?.get(name) ?? undefined,
    body,
  });
  return async (body, signal) => {
    try {
      const response = await client.post(PATH, { body, signal }).asResponse();
      return answer(response.status, response.headers, parseBody(await response.text()));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return answer(error.status ?? 0, error.headers, (error.error as { body: unknown }).body);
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
