// The client against a server that we did not write. docs/reference/models.md says how to start it.
// These test the protocols and not the model, so they ask only what a very small one can do.
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { singleTurn } from '../../src/models/request.js';
import { readRun, readTrace } from '../../src/records/folder.js';
import { routebench } from '../cli/command.js';
import { BOTH, call, connect, failure, signal } from './set-up.js';

const baseUrl = process.env.LLAMA_CPP_URL;
const said = (role, text, rest = {}) => ({ role, content: [{ type: 'text', text }], ...rest });
const parameters = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
const weather = { name: 'get_weather', description: 'Gives the temperature in a city.', parameters };
const QUESTION = 'What is the capital of France?';

describe.skipIf(!baseUrl).each(['chat', 'responses', 'messages'] as const)('llama.cpp on %s', (api) => {
  const open = (options = {}) => connect({ baseUrl, api, maxOutput: 60, timeoutMs: 600_000, ...options });
  const ask = (model, request) => model.complete(call({}, { request }));

  test('plays a task with tool calls and a conversation, whose start is read from the cache', async () => {
    writeFileSync(
      'page.html',
      `<title>Lamp</title><button onclick="this.after('The lamp is on.')">Switch on</button>`,
    );
    const task = {
      id: 'lamp',
      url: './page.html',
      goal: 'Click the button.',
      check: { text: 'The lamp is on.' },
    };
    writeFileSync('tasks.yaml', JSON.stringify({ tasks: [task] }));
    const flags = `--suite tasks.yaml --route text --model openai:small --base-url ${baseUrl} --api ${api} --out run`;
    const limits = '--calls tools --memory conversation --max-steps 2 --max-output 40 --timeout 900';
    const { code, stderr } = await routebench('.', `run ${flags} ${limits}`.split(' '));
    expect(code, stderr).toBe(0);
    const { info, episodes } = readRun('run');
    const { steps } = readTrace('run', episodes[0]);
    expect(info.served['openai:small'].api).toBe(api);
    expect(steps).toHaveLength(2);
    expect(steps[1].reply.usage.cached).toBeGreaterThan(steps[0].reply.usage.input * 0.9);
  });

  test('answers, and counts the same input whether or not it was cached', async () => {
    const { model } = open();
    const request = singleTurn('Answer in one word.', QUESTION);
    const [first, second] = [await ask(model, request), await ask(model, request)];
    expect(first).toMatchObject({ text: expect.stringMatching(/Paris/), cutOff: false, promptCut: false });
    expect(second.usage).toMatchObject({ input: first.usage.input, estimated: false });
    expect(second.usage.cached).toBeGreaterThan(first.usage.input / 2);
  });

  test('calls a tool, and reads its result', async () => {
    const { model } = open();
    const messages = [
      said('system', 'Use the tool.', { cacheMark: true }),
      said('user', 'How warm is it in Oslo?'),
    ];
    const { text, toolCalls, reasoning } = await ask(model, {
      messages,
      tools: [weather],
      toolChoice: 'required',
    });
    expect(toolCalls[0].name).toBe('get_weather');
    expect(JSON.parse(toolCalls[0].arguments)).toEqual({ city: 'Oslo' });
    messages.push(
      said('assistant', text, { toolCalls, reasoning }),
      ...toolCalls.map(({ id }) => said('tool', '17 degrees', { toolCallId: id })),
      said('user', 'Say how many degrees it is, in a sentence.', { cacheMark: true }),
    );
    expect((await ask(model, { messages })).text).toMatch(/17/);
  });

  test('says when a reply stopped at the limit', async () => {
    const reply = await ask(open({ maxOutput: 4 }).model, singleTurn('Be thorough.', 'Tell a long story.'));
    expect(reply).toMatchObject({ cutOff: true, usage: { output: 4 } });
  });

  test('finds a prompt too long for its context', async () => {
    const error = await failure(ask(open().model, singleTurn('Be brief.', 'word '.repeat(20_000))));
    expect(error).toMatchObject({ kind: 'too-long' });
  });

  test('tells the probe that this model takes no images', async () => {
    await expect(open().probe(BOTH, signal)).rejects.toThrow(/does not take images/);
  });

  test.skipIf(api === 'chat')(
    "streams an agent's request, and its usage is read from the events",
    async () => {
      const { model, spent } = open();
      const turns = [{ role: 'user', content: QUESTION }];
      const body = { stream: true, temperature: 0, [api === 'messages' ? 'messages' : 'input']: turns };
      const events = [];
      const original = { api, body, onEvent: (event) => events.push(event) };
      const reply = await ask(model, { messages: [said('user', QUESTION)], original });
      expect(reply).toMatchObject({ text: expect.stringMatching(/Paris/), usage: { estimated: false } });
      expect(events.length).toBeGreaterThan(4);
      expect(spent()).toMatchObject({ calls: 1, lost: 0 });
    },
  );
});
