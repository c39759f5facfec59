// A loopback stand-in for the model providers. It keeps their documented rules, and misbehaves on request.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readBody } from 'node:stream/consumers';
import sharp from 'sharp';
import { UNKNOWN_IMAGES, countTokens, imageTokens } from '../../src/models/providers/tokens.js';

export interface Received {
  headers: IncomingHttpHeaders;
  path: string;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  body: any;
  /** The text of every message, joined. */
  text: string;
  image?: Buffer;
  /** From 0, in order of arrival. */
  index: number;
  at: number;
}

/** A whole HTTP response. A body that is not a string goes as JSON. */
export interface Raw {
  status?: number;
  headers?: Record<string, string>;
  body: unknown;
}

export function completion(
  content: unknown,
  { finish = 'stop', message = {}, ...rest }: Record<string, unknown> = {},
): Raw {
  const choice = {
    index: 0,
    finish_reason: finish,
    message: { role: 'assistant', content, ...(message as object) },
  };
  return { body: { id: 'c1', object: 'chat.completion', choices: [choice], ...rest } };
}

export function refusal(status: number, code: string | number | null, message: string, headers = {}): Raw {
  return { status, headers, body: { error: { code, message } } };
}

function send(response: ServerResponse, { status = 200, headers, body }: Raw) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

const FAULTS = {
  'rate-limit': (response) =>
    send(response, refusal(429, '1302', 'Too many requests', { 'retry-after': '0' })),
  overloaded: (response) => send(response, refusal(503, null, 'Overloaded')),
  'bad-gateway': (response) => send(response, { status: 502, body: '<html>Bad Gateway</html>' }),
  reset: (response) => response.socket?.resetAndDestroy(),
  'reset-in-body': (response) => response.writeHead(200).write('{"choices":[', () => response.destroy()),
  stall: () => {},
  trickle: (response) => {
    const timer = setInterval(() => response.write(' '), 20);
    response.writeHead(200).on('close', () => clearInterval(timer));
  },
  'half-json': (response) => send(response, { body: '{"choices":[{"message":{"content":"cli' }),
  html: (response) => send(response, { headers: { 'content-type': 'text/html' }, body: '<html>Wait</html>' }),
  'no-choices': (response) => send(response, { body: { choices: [] } }),
  'error-in-200': (response) => send(response, refusal(200, 502, 'Provider returned error')),
  'network-error': (response) => send(response, completion('cli', { finish: 'network_error' })),
} satisfies Record<string, (response: ServerResponse) => unknown>;

export type FaultName = keyof typeof FAULTS;
/** `stall` and `trickle` never end, so they need a short time limit in the client. */
export const FAULT_NAMES = Object.keys(FAULTS) as FaultName[];

/** Breaks a share of the requests, by a seeded draw. */
export function randomFaults(share: number, names = FAULT_NAMES, seed = 1): () => FaultName | undefined {
  const draw = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  return () => (draw() < share ? names[Math.floor(draw() * names.length)] : undefined);
}

export interface ProviderOptions {
  /** Whose rules to keep; `openai` stands for any compatible server. */
  dialect?: 'openai' | 'zhipu';
  /** The bearer key to demand. */
  key?: string;
  /** The models that exist; any, if absent. */
  models?: string[];
  /** The kind of call that it rejects. */
  rejects?: 'text' | 'image';
  /** Calls in flight beyond this many get a 429. */
  concurrency?: number;
  fault?: (request: Received) => FaultName | Raw | undefined;
  /** A string becomes a completion with counted usage. The default is `OK`. */
  reply?: (request: Received) => string | Raw | undefined | Promise<string | Raw | undefined>;
  /**
   * Takes the reply's text from another server, unless `reply` gave one. The request goes on in OpenAI's form, under the
   * name that `model` picks (for the mock, a task id); if it picks none, as for a probe, the reply is `OK`.
   */
  forward?: { baseUrl: string; model?: (request: Received) => string | undefined };
}

const partsOf = (body: Received['body']) =>
  body.messages.flatMap(({ content }) =>
    typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []),
  );

function brokenRule({ body, headers, image, text }: Received, options: ProviderOptions): Raw | undefined {
  const zhipu = options.dialect === 'zhipu';
  const bad = (message: string) =>
    refusal(400, zhipu ? '1210' : null, zhipu ? 'API 调用参数有误，请检查文档。' : message);
  const url = partsOf(body).find((part) => part.type === 'image_url')?.image_url.url;
  if (options.key && headers.authorization !== `Bearer ${options.key}`)
    return refusal(
      401,
      zhipu ? '1000' : 'invalid_api_key',
      `Incorrect API key provided: ${headers.authorization}`,
    );
  if (options.models && !options.models.includes(body.model))
    return zhipu
      ? refusal(400, '1211', '模型不存在，请检查模型代码。')
      : refusal(404, 'model_not_found', 'No such model');
  if (options.rejects === (image ? 'image' : 'text')) return bad('Invalid content.');
  if (url && url.startsWith('data:') === zhipu) return bad('Invalid image URL.');
  if (text.trim() === '' || body.stream) return bad('Invalid request.');
  if (zhipu) {
    const system = body.messages.some(({ role }) => role === 'system');
    const tooLong = body.model === 'glm-4v-plus' && body.max_tokens > 1024;
    const outOfRange = body.temperature <= 0 || body.temperature >= 1 || (image?.length ?? 0) >= 5e6;
    if (system || tooLong || outOfRange || 'stop' in body || 'max_completion_tokens' in body) return bad('');
  } else if (/^(gpt-5|o\d)/.test(body.model)) {
    if ('max_tokens' in body)
      return bad("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    if ('temperature' in body)
      return bad("Unsupported value: 'temperature' does not support 0 with this model.");
  }
  return undefined;
}

async function forwarded(
  request: Received,
  { baseUrl, model: pick }: NonNullable<ProviderOptions['forward']>,
) {
  const model = pick ? pick(request) : request.body.model;
  if (!model) return undefined;
  const body = structuredClone({ ...request.body, model });
  for (const { image_url: image } of partsOf(body))
    if (image && !image.url.startsWith('data:')) image.url = `data:image/jpeg;base64,${image.url}`;
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${baseUrl}/chat/completions`, {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
  });
  if (!response.ok) return { status: response.status, body: await response.text() };
  return (await response.json()).choices[0].message.content as string;
}

export async function startProvider(options: ProviderOptions = {}) {
  const requests: Received[] = [];
  /** What it counted for the replies that it made from strings, and the most calls that it served at once. */
  const totals = { input: 0, output: 0, peak: 0 };
  const base = options.dialect === 'zhipu' ? '/api/paas/v4' : '/v1';
  let inFlight = 0;

  async function answer(request: Received): Promise<Raw> {
    const reply =
      (await options.reply?.(request)) ??
      (options.forward && (await forwarded(request, options.forward))) ??
      'OK';
    if (typeof reply !== 'string') return reply;
    const image = request.image ? imageTokens(UNKNOWN_IMAGES, await sharp(request.image).metadata()) : 0;
    const [input, output] = [countTokens(request.text) + image, countTokens(reply)];
    totals.input += input;
    totals.output += output;
    const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
    return completion(reply, { model: `${request.body.model}-0101`, usage });
  }

  async function serve(path: string, headers: IncomingHttpHeaders, json: string, response: ServerResponse) {
    if (path !== `${base}/chat/completions`)
      return send(response, { status: 404, body: '404 page not found' });
    const body = JSON.parse(json);
    const parts = partsOf(body);
    const url = parts.find((part) => part.type === 'image_url')?.image_url.url;
    const text = parts.flatMap((part) => part.text ?? []).join('\n\n');
    const image = url && Buffer.from(url.replace(/^data:.*?,/, ''), 'base64');
    const request = { headers, path, body, text, image, index: requests.length, at: performance.now() };
    requests.push(request);

    const busy = inFlight >= (options.concurrency ?? Infinity) ? 'rate-limit' : undefined;
    const trouble = brokenRule(request, options) ?? busy ?? options.fault?.(request);
    if (trouble) return typeof trouble === 'string' ? FAULTS[trouble](response) : send(response, trouble);
    totals.peak = Math.max(totals.peak, ++inFlight);
    send(response, await answer(request).finally(() => inFlight--));
  }

  const server = createServer((request, response) => {
    readBody(request)
      .then((json) => serve(request.url ?? '', request.headers, json, response))
      .catch((error) => send(response, refusal(400, null, String(error))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    /** The base URL. */
    url: `http://127.0.0.1:${port}${base}`,
    port,
    requests,
    totals,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
