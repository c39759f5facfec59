// A scripted provider on loopback that speaks all three protocols, and the real clients pointed at a proxy.
import Anthropic from '@anthropic-ai/sdk';
import express from 'express';
import { createServer } from 'node:http';
import OpenAI from 'openai';
import { onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../../src/base/loopback.js';
import { ModelCalls } from '../../../src/extensions/external-agent/model-calls.js';
import { startModelProxy } from '../../../src/extensions/external-agent/model-proxy.js';
import { signal } from '../../models/set-up.js';

/** What each reply says that it used. */
export const USED = { input: 3000, output: 12 };

/** Each takes text or `{ name, input }` for a tool call, and gives the whole body and the events that stream it. */
const WRITERS = {
  'chat/completions'(said, id) {
    const call = {
      id,
      type: 'function',
      function: { name: said.name, arguments: JSON.stringify(said.input) },
    };
    const message = {
      role: 'assistant',
      ...(said.name ? { content: null, tool_calls: [call] } : { content: said }),
    };
    const choices = [{ index: 0, message, finish_reason: said.name ? 'tool_calls' : 'stop' }];
    const usage = {
      prompt_tokens: USED.input,
      completion_tokens: USED.output,
      total_tokens: USED.input + USED.output,
    };
    return { whole: { id, object: 'chat.completion', created: 1, model: 'scripted', choices, usage } };
  },
  responses(said, id) {
    const content = [{ type: 'output_text', text: said, annotations: [] }];
    const item = {
      id: `item_${id}`,
      status: 'completed',
      ...(said.name
        ? { type: 'function_call', call_id: id, name: said.name, arguments: JSON.stringify(said.input) }
        : { type: 'message', role: 'assistant', content }),
    };
    const head = { id: `resp_${id}`, object: 'response', created_at: 1, model: 'scripted' };
    const usage = {
      input_tokens: USED.input,
      output_tokens: USED.output,
      total_tokens: USED.input + USED.output,
    };
    const whole = { ...head, status: 'completed', output: [item], usage };
    const events = [
      { type: 'response.created', response: { ...head, status: 'in_progress', output: [] } },
      { type: 'response.output_item.added', output_index: 0, item },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: whole },
    ];
    return { whole, events: events.map((event, index) => ({ ...event, sequence_number: index })) };
  },
  messages(said, id) {
    const block = said.name ? { type: 'tool_use', id, ...said } : { type: 'text', text: said };
    const [empty, delta] = said.name
      ? [
          { ...block, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(said.input) },
        ]
      : [
          { ...block, text: '' },
          { type: 'text_delta', text: said },
        ];
    const head = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted' };
    const stop = { stop_reason: said.name ? 'tool_use' : 'end_turn' };
    const usage = { input_tokens: USED.input, output_tokens: USED.output };
    const events = [
      { type: 'message_start', message: { ...head, content: [], usage: { ...usage, output_tokens: 1 } } },
      { type: 'content_block_start', index: 0, content_block: empty },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: stop, usage: { output_tokens: USED.output } },
      { type: 'message_stop' },
    ];
    return { whole: { ...head, ...stop, content: [block], usage }, events };
  },
};

/**
 * `reply` gives what the model says, or `{ status, body }` for a refusal. A stream stops after its first event until
 * `beforeRest` resolves, and is cut there if that gives `cut`.
 */
export async function startUpstream({ reply = () => 'Hi there', beforeRest = () => {} } = {}) {
  const requests = [];
  const app = express().use(express.json({ limit: '64mb' }));
  for (const [path, write] of Object.entries(WRITERS))
    app.post(`/v1/${path}`, async ({ body, headers }, response) => {
      const id = `n${requests.length}`;
      requests.push({ path, body, headers });
      const said = await reply(body);
      if (said.status) return void response.status(said.status).json(said.body);
      const { whole, events } = write(said, id);
      requests.at(-1).answer = body.stream ? events : whole;
      if (!body.stream) return void response.json(whole);
      const [first, ...rest] = events.map(
        (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
      );
      response.type('text/event-stream').write(first);
      if ((await beforeRest()) === 'cut') response.destroy();
      else response.end(rest.join(''));
    });
  const { origin, close } = await listenOnLoopback(createServer(app));
  onTestFinished(close);
  return { url: `${origin}/v1`, requests };
}

/** An episode's proxy to a model, with a step limit of three. */
export async function proxyTo(model) {
  const [steps, interruptions] = [[], []];
  const calls = new ModelCalls(
    { model, maxSteps: 3, signal, steps },
    (cause) => interruptions.push(cause),
    (text) => text,
  );
  const { origin, key, close } = await startModelProxy('small', (request) => calls.answer(request));
  onTestFinished(close);
  const openai = new OpenAI({ baseURL: `${origin}/v1`, apiKey: key });
  const anthropic = new Anthropic({ baseURL: origin, apiKey: key, authToken: null });
  return { steps, interruptions, calls, openai, anthropic };
}
