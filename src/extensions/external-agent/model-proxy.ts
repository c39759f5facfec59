import { createServer } from 'node:http';
import express, { type ErrorRequestHandler, type Response } from 'express';
import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { listenOnLoopback } from '../../base/loopback.js';
import { messageOf } from '../../base/errors.js';
import { ModelError } from '../../models/model.js';
import type { ChatBody } from '../../models/providers/chat-request.js';
import { chatBodySchema } from './chat.js';

const LARGEST_REQUEST = '64mb';

export interface ModelProxy {
  baseUrl: string;
  /** Valid only at this proxy, for this episode. */
  key: string;
  close: () => Promise<void>;
}

/** Callers pass a 4xx status, which SDKs do not retry: our own client has already retried what it could. */
function refuse(response: Response, status: number, message: string, code: string | null = null): void {
  response.status(status).json({ error: { message, type: 'invalid_request_error', param: null, code } });
}

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- Express knows an error handler by its four parameters.
const handleError: ErrorRequestHandler = (error: Error & { status?: number }, _request, response, _next) => {
  const tooLong = error instanceof ModelError && error.kind === 'too-long';
  refuse(response, error.status ?? 400, messageOf(error), tooLong ? 'context_length_exceeded' : null);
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

/** An OpenAI-compatible server on loopback for one episode. `answer` gives a request's chat completion. */
export async function startModelProxy(
  model: string,
  answer: (body: ChatBody) => Promise<unknown>,
): Promise<ModelProxy> {
  const key = `sk-episode-${randomBytes(18).toString('hex')}`;
  const app = express();
  app.use((request, response, next) => {
    if (request.headers.authorization === `Bearer ${key}`) next();
    else refuse(response, 401, 'Send the key in OPENAI_API_KEY as a bearer token.', 'invalid_api_key');
  });
  app.get('/v1/models', (_, response) => {
    response.json({
      object: 'list',
      data: [{ id: model, object: 'model', created: 0, owned_by: 'routebench' }],
    });
  });
  const readJson = express.json({ limit: LARGEST_REQUEST, type: () => true });
  app.post('/v1/chat/completions', readJson, async (request, response) => {
    const { data, error } = chatBodySchema.safeParse(request.body);
    if (error) return refuse(response, 400, z.prettifyError(error).replace(/\s+/g, ' '));
    // The provider is asked for a whole reply, which can be retried and always states its usage.
    const { stream, stream_options: streaming, ...body } = data;
    const completion = await answer(body);
    if (stream)
      response.type('text/event-stream').end(asEvents(completion, streaming?.include_usage ?? false));
    else response.json(completion);
  });
  app.use(({ path }, response) =>
    refuse(response, 404, `routebench serves POST /v1/chat/completions, not ${path}.`),
  );
  app.use(handleError);

  const { origin, close } = await listenOnLoopback(createServer(app));
  return { baseUrl: `${origin}/v1`, key, close };
}
