// Gives each test an empty folder and environment, so that nobody's real key, proxy or .env is ever read.
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import sharp from 'sharp';
import { beforeEach, onTestFinished, vi } from 'vitest';
import { listenOnLoopback } from '../../src/base/loopback.js';
import { connectModels, type ConnectOptions } from '../../src/models/connect.js';
import { DEFAULT_RETRY_POLICY } from '../../src/models/client/retry.js';
import type { Image, ModelCall } from '../../src/models/model.js';
import { singleTurn } from '../../src/models/request.js';
import { type ProviderOptions, startProvider } from './provider-server.js';

export const ZHIPU_KEY = 'f00dfeedf00dfeed.NotARealSecret99';
export const signal = new AbortController().signal;
export const BOTH = { text: true, image: true };

export function setFirstBackoff(ms: number) {
  vi.spyOn(DEFAULT_RETRY_POLICY, 'firstMs', 'get').mockReturnValue(ms);
}

beforeEach(() => {
  const [home, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), 'routebench-'))];
  for (const name of Object.keys(process.env))
    if (/_(API_KEY|BASE_URL|PROXY)$|^OPENAI_/i.test(name)) vi.stubEnv(name, undefined);
  process.chdir(folder);
  setFirstBackoff(0);
  return () => {
    process.chdir(home);
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
    rmSync(folder, { recursive: true });
  };
});

const blank = sharp({ create: { width: 1280, height: 800, channels: 3, background: 'white' } });
export const image: Image = {
  width: 1280,
  height: 800,
  type: 'image/jpeg',
  data: await blank.jpeg().toBuffer(),
};

export const INSTRUCTIONS = 'Reply with one action.';

export function call(
  {
    instructions = INSTRUCTIONS,
    text = '[1] button "Go"',
    image,
  }: { instructions?: string; text?: string; image?: Image } = {},
  rest: Partial<ModelCall> = {},
): ModelCall {
  return {
    episode: { task: 'search', seed: 1, repeat: 1, route: 'text', model: 'openai:small' },
    step: 1,
    request: singleTurn(instructions, text, image),
    signal,
    ...rest,
  };
}

export async function serve(options: ProviderOptions = {}) {
  const server = await startProvider(options);
  onTestFinished(server.close);
  return server;
}

export function connect(options: Partial<ConnectOptions> = {}) {
  const connection = connectModels({ models: ['openai:small'], concurrency: 8, ...options });
  return { ...connection, model: connection.models[0]! };
}

/** A server, and a model of its dialect connected to it. */
export async function setUp(provider: ProviderOptions = {}, options: Partial<ConnectOptions> = {}) {
  const server = await serve(provider);
  const zhipu = provider.dialect === 'zhipu';
  if (zhipu) vi.stubEnv('ZHIPUAI_API_KEY', ZHIPU_KEY);
  const models = [zhipu ? 'zhipu:glm-4v-plus' : 'openai:small'];
  return { server, ...connect({ models, baseUrl: server.url, ...options }) };
}

/**
 * A server of any protocol that checks nothing, and a model connected to it. `answer` is given each request and its
 * response. It returns `{ status, headers, body }`, or nothing if it writes the response itself.
 */
export async function scripted(answer, options: Partial<ConnectOptions> = {}) {
  const requests = [];
  const server = await listenOnLoopback(
    createServer(async (incoming, response) => {
      const request = {
        path: incoming.url,
        headers: incoming.headers,
        body: await json(incoming),
        index: requests.length,
      };
      requests.push(request);
      const raw = await answer(request, response);
      if (raw) response.writeHead(raw.status ?? 200, raw.headers).end(JSON.stringify(raw.body));
    }),
  );
  onTestFinished(server.close);
  return { requests, ...connect({ baseUrl: `${server.origin}/v1`, ...options }) };
}

/** What a promise rejects with. */
export function failure(promise: Promise<unknown>) {
  return promise.then(
    () => Promise.reject(new Error('Expected a failure.')),
    (error) => error,
  );
}
