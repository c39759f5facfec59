// The server on loopback through which an external agent calls the run's model, in any of the three protocols.
import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import express, { type ErrorRequestHandler, type Request, type Response } from 'express';
import { z } from 'zod';
import { messageOf } from '../../base/errors.js';
import { listenOnLoopback } from '../../base/loopback.js';
import { ModelError } from '../../models/model.js';
import { hasReason } from '../../models/providers/provider-error.js';
import type { Api, OriginalRequest } from '../../models/request.js';
import { apiSchema } from '../../records/request-settings.js';
import { BODY_SCHEMAS } from './read-request.js';

const PATHS: Record<Api, string> = {
  chat: '/v1/chat/completions',
  responses: '/v1/responses',
  messages: '/v1/messages',
};
/** The headers that choose a protocol's features. No other header of the agent's reaches the provider. */
const FORWARDED_HEADERS = ['anthropic-beta', 'anthropic-version', 'openai-beta'];
const LARGEST_REQUEST = '64mb';
/** How often a stream gets a comment, so that its client does not time out while the call is queued or retried. */
const KEEP_ALIVE_MS = 10_000;

export interface ModelProxy {
  origin: string;
  /** Valid only at this proxy, for this episode. */
  key: string;
  close: () => Promise<void>;
}

/** Gives the provider's whole body, unless the reply went to the request's `onEvent`. */
type Answer = (request: OriginalRequest) => Promise<unknown>;

/** A form that both OpenAI's clients and Anthropic's read. */
function errorBody(message: string, code: string | null = null): object {
  return { type: 'error', error: { message, type: 'invalid_request_error', param: null, code } };
}

/** Callers pass a 4xx status, which SDKs do not retry: our own client has already retried what it could. */
function refuse(response: Response, status: number, body: unknown): void {
  if (response.headersSent) response.end(`event: error\ndata: ${JSON.stringify(body)}\n\n`);
  else response.status(status).json(body);
}

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- Express knows an error handler by its four parameters.
const handleError: ErrorRequestHandler = (error: Error & { status?: number }, { path }, response, _next) => {
  const refusal = hasReason(error, 'rejected', 'too-long', 'request-too-large') ? error.response : undefined;
  // An agent may act on its provider's own words. On chat completions they vary too much, so it gets OpenAI's code.
  if (refusal && refusal.status >= 400 && typeof refusal.body === 'object' && path !== PATHS.chat)
    return refuse(response, refusal.status, refusal.body);
  const code = error instanceof ModelError && error.kind === 'too-long' ? 'context_length_exceeded' : null;
  refuse(response, error.status ?? 400, errorBody(messageOf(error), code));
};

interface CompletionBody {
  choices: { index?: number; message?: { tool_calls?: object[] | null }; finish_reason?: unknown }[];
  usage?: unknown;
}

/** A whole chat completion as the server-sent events that a streaming client expects. */
function asEvents(completion: unknown, withUsage: boolean): string {
  const { choices, usage, ...head } = completion as CompletionBody;
  const said = choices.map(({ message, ...choice }, index) => {
    const calls = message?.tool_calls?.map((call, place) => ({ ...call, index: place }));
    const delta = { role: 'assistant', ...message, tool_calls: calls };
    return { index, ...choice, delta, finish_reason: null };
  });
  const ended = choices.map(({ index, finish_reason }, place) => ({
    index: index ?? place,
    delta: {},
    finish_reason,
  }));
  const chunks = [{ choices: said }, { choices: ended }, ...(withUsage ? [{ choices: [], usage }] : [])];
  const events = chunks.map((chunk) =>
    JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk }),
  );
  return [...events, '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
}

async function forward(api: Api, request: Request, response: Response, answer: Answer): Promise<void> {
  const { error } = BODY_SCHEMAS[api].safeParse(request.body);
  if (error) return refuse(response, 400, errorBody(z.prettifyError(error).replace(/\s+/g, ' ')));
  // Not the schema's copy, which has its keys in another order. That would change the prompt of a tool's definition.
  const body = request.body as Record<string, unknown>;
  const { stream, stream_options: streamOptions, ...unstreamed } = body;
  const headers = FORWARDED_HEADERS.flatMap((name) => {
    const value = request.get(name);
    return value ? [[name, value] as const] : [];
  });
  const disconnection = new AbortController();
  response.on('close', () => disconnection.abort());
  const send = (text: string): void => {
    if (!response.headersSent) response.type('text/event-stream');
    response.write(text);
  };

  const keepAlive = stream ? setInterval(() => send(': waiting\n\n'), KEEP_ALIVE_MS) : undefined;
  const whole = await answer({
    api,
    // Many chat servers leave the usage out of a stream, so they are asked for a whole reply.
    body: api === 'chat' ? unstreamed : body,
    headers: Object.fromEntries(headers),
    onEvent: send,
    abandoned: disconnection.signal,
  }).finally(() => clearInterval(keepAlive));

  if (!stream) return void response.json(whole);
  if (api === 'chat')
    send(asEvents(whole, Boolean((streamOptions as { include_usage?: boolean } | null)?.include_usage)));
  response.end();
}

export async function startModelProxy(model: string, answer: Answer): Promise<ModelProxy> {
  const key = `sk-episode-${randomBytes(18).toString('hex')}`;
  const app = express();
  app.use(({ headers }, response, next) => {
    if (headers.authorization === `Bearer ${key}` || headers['x-api-key'] === key) return next();
    const message = 'Send the key in OPENAI_API_KEY or ANTHROPIC_API_KEY, as a bearer token or as x-api-key.';
    refuse(response, 401, errorBody(message, 'invalid_api_key'));
  });
  app.get('/v1/models', (_, response) => {
    response.json({
      object: 'list',
      data: [{ id: model, object: 'model', created: 0, owned_by: 'routebench' }],
    });
  });
  const readJson = express.json({ limit: LARGEST_REQUEST, type: () => true });
  for (const api of apiSchema.options)
    app.post(PATHS[api], readJson, (request, response) => forward(api, request, response, answer));
  // Vercel's AI SDK expects ANTHROPIC_BASE_URL to end in /v1, and Anthropic's own clients expect it not to.
  app.post('/messages', readJson, (request, response) => forward('messages', request, response, answer));
  app.use(({ method, path }, response) => {
    const served = Object.values(PATHS).join(', ');
    refuse(response, 404, errorBody(`routebench serves POST ${served}, not ${method} ${path}.`));
  });
  app.use(handleError);

  const { origin, close } = await listenOnLoopback(createServer(app));
  return { origin, key, close };
}
