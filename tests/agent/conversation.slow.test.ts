import { describe, expect, test } from 'vitest';
import { measuresOf } from '../../src/models/client/measures.js';
import { ModelError } from '../../src/models/model.js';
import { allTexts, imagesOf, messageTexts } from '../../src/models/request.js';
import { text as textRoute } from '../../src/routes/text.js';
import { forecast } from '../../src/runner/preflight/estimate.js';
import { playWith } from './scripted.js';

const COUNTER = '<button onclick="n.textContent++">Add</button><p id="n">0</p>';
const CLICK = 'Note: counting\nAction: click(1)';
const FINISH = 'finish("42")';
const usageOf = (input) => ({ input, output: 10, cached: 0, reasoning: 0, estimated: false });

async function talk(route, replies, options = {}) {
  const requests = [];
  const onCall = (_, request) => void requests.push(request);
  const played = await playWith(
    route,
    COUNTER,
    replies,
    {},
    { options: { memory: 'conversation', ...options }, onCall },
  );
  return { ...played, requests };
}

const withoutMarks = ({ messages }) => messages.map((message) => ({ ...message, cacheMark: undefined }));
const marksOf = ({ messages }) => messages.flatMap(({ cacheMark }, index) => (cacheMark ? index : []));

test('each request of a conversation begins with the one before, and hands its reasoning back', async () => {
  const reasoning = { model: 'm', items: [{ signature: 'abc' }] };
  const { requests } = await talk('both', [{ text: CLICK, reasoning }, '', FINISH], { effort: 'low' });
  const [first, second, third] = requests.map(withoutMarks);
  expect([second.slice(0, 2), third.slice(0, 4)]).toEqual([first, second]);
  expect(third[2]).toMatchObject({ role: 'assistant', reasoning });
  expect(messageTexts(requests[2]).slice(2, 5)).toEqual([
    CLICK,
    expect.stringMatching(/^Results:\n1\. click\(1\) -> ok\n\nPage: /),
    '(empty reply)',
  ]);
  expect(requests.map(marksOf)).toEqual([
    [0, 1],
    [0, 3],
    [0, 5],
  ]);
  expect(requests.map(({ effort }) => effort)).toEqual(['low', 'low', 'low']);
});

test('with a note, no request holds an earlier page or asks for a cache', async () => {
  const { requests } = await talk('text', [CLICK, FINISH], { memory: 'note' });
  expect(requests.map((request) => [request.messages.length, marksOf(request)])).toEqual([
    [2, []],
    [2, []],
  ]);
});

describe('a conversation starts again, with the goal, the actions and the note', () => {
  const FRESH =
    /^Goal: Count\.\n\nActions so far:\n1\. click\(1\) -> ok\n2\. click\(1\) -> ok\n\nYour note: counting\n/;
  const refuseLong = (request) => (request.messages.length > 2 ? new ModelError('too-long', 'Long.') : CLICK);

  test.each([
    ['images', [CLICK, CLICK, CLICK, FINISH], { maxImages: 2 }],
    ['length', [CLICK, { text: CLICK, usage: usageOf(100_000) }, CLICK, FINISH], {}],
    ['length', [CLICK, { text: CLICK, promptCut: true }, CLICK, FINISH], {}],
    ['refused', [CLICK, CLICK, refuseLong, FINISH], {}],
  ])('for %s', async (reason, replies, options) => {
    const { steps, requests, episode } = await talk('vision', replies, options);
    expect(steps.map(({ continues, restart }) => restart ?? continues)).toEqual([
      undefined,
      true,
      reason,
      true,
    ]);
    expect(steps[2].prompt).toMatch(FRESH);
    expect(requests.slice(-2).map((request) => imagesOf(request).length)).toEqual([1, 2]);
    expect(episode).toMatchObject({ outcome: 'pass', steps: 4 });
  });

  test('but one page that is too long fails the episode', async () => {
    const { episode } = await talk('text', [CLICK, new ModelError('too-long', 'Long.')]);
    expect(episode).toMatchObject({ reason: 'prompt-too-long', steps: 2 });
  });
});

describe('tool calls', () => {
  const call = (id, name, args) => ({ id, name, arguments: JSON.stringify(args) });
  const clicks = {
    toolCalls: [call('a', 'click', { note: 'twice', target: '1' }), call('b', 'click', { target: '9' })],
  };
  const finish = { toolCalls: [call('c', 'finish', { answer: '42' })] };

  test('are offered in place of the list of actions, and their note is kept', async () => {
    const { requests, steps, episode } = await talk('text', [clicks, finish], {
      calls: 'tools',
      memory: 'note',
    });
    expect(requests[0].tools.map(({ name }) => name)).toEqual(textRoute.actions.map(({ name }) => name));
    expect(messageTexts(requests[0])[0]).not.toContain('click(N)');
    expect(steps[1].prompt).toContain('Your note: twice');
    expect(episode).toMatchObject({ outcome: 'pass', actions: 3, replies: { bad: 0, repaired: 0 } });
  });

  test('are each answered in a conversation, even when they were cut off', async () => {
    const broken = {
      cutOff: true,
      toolCalls: [call('x', 'click', {}), { id: 'y', name: 'click', arguments: '{"ta' }],
    };
    const { requests } = await talk('text', [clicks, broken, finish], { calls: 'tools' });
    const { messages } = requests[2];
    const answers = messages.filter(({ role }) => role === 'tool');
    expect(answers.map(({ toolCallId, content }) => `${toolCallId} ${content[0].text}`)).toEqual([
      'a 1. click(1) -> ok',
      expect.stringMatching(/^b 2\. click\(9\) -> failed/),
      expect.stringMatching(/^x 3\. \(no action\) -> .*cut off/),
      'y See the first result.',
    ]);
    expect(messages.findLast(({ role }) => role === 'assistant').toolCalls[1].arguments).toBe('{}');
  });
});

test.each([
  { memory: 'conversation', calls: 'text' },
  { memory: 'conversation', calls: 'tools' },
])("a step's observation tokens are those of its own page, with $calls in a $memory", async (options) => {
  const { estimate } = measuresOf('mock');
  const counted = (text) => (request) => {
    const images = imagesOf(request).reduce((tokens, image) => tokens + estimate('', image), 0);
    return { text, usage: usageOf(estimate(allTexts(request).join('\n\n')) + images) };
  };
  const replies = [CLICK, CLICK, CLICK, FINISH].map(counted);
  const alone = await talk('vision', replies, { memory: 'note' });
  const { steps } = await talk('vision', replies, options);
  for (const [index, { observationTokens }] of steps.entries())
    expect(Math.abs(observationTokens - alone.steps[index].observationTokens)).toBeLessThan(5);
});

test("a conversation's forecast reads earlier messages from the cache, and writes only the new ones", () => {
  const priced = [];
  const model = {
    estimate: (text) => text.length,
    price: (usage) => (priced.push(usage), { amount: 1, currency: 'USD' }),
  };
  const sample = { text: 'x'.repeat(1920), observation: 'x'.repeat(910), image: { width: 1, height: 1 } };
  const route = { ...textRoute, options: { memory: 'conversation', maxImages: 3 } };
  expect(forecast(model, route, [sample], { steps: 8, episodes: 2 })).toEqual({
    tokens: 22_400,
    cost: { amount: 8, currency: 'USD' },
  });
  expect(priced.map(({ input, cached, cacheWrites }) => [input, cached, cacheWrites])).toEqual([
    [2000, 0, 2000],
    [3000, 2000, 1000],
    [4000, 3000, 1000],
    [2000, 0, 2000],
  ]);
});
