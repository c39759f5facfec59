import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { makePlan } from '../../../src/runner/plan.js';
import { agentPlayer } from '../../../src/extensions/external-agent/player.js';
import { readTrace } from '../../../src/records/folder.js';
import { Journal } from '../../../src/runner/folder/journal.js';
import { changesBetween } from '../../../src/runner/folder/resume.js';
import { refusal } from '../../models/provider-server.js';
import { image, setUp } from '../../models/set-up.js';
import { agent, play } from './play.js';

test("an agent's calls, images and output are counted and kept", async () => {
  const { model, server } = await setUp();
  const url = `data:image/jpeg;base64,${image.data.toString('base64')}`;
  const played = await play(
    agent(`const image = { type: 'image_url', image_url: { url: '${url}' } };
      await ask();
      await ask([image, image, { type: 'text', text: 'Compare.' }]);
      console.error('a log line');
      console.log(env.ROUTEBENCH_MODEL);`),
    { model },
  );
  const journal = new Journal('run');
  journal.begin(makePlan([], [], { settings: { routes: [], models: [] } }).info);
  const episode = await journal.add(played, 'the command');
  expect(episode).toMatchObject({ answer: 'small', steps: 2, images: 2, replies: { bad: 0 } });
  expect(episode.tokens).toMatchObject({ input: server.totals.input, output: server.totals.output });
  const { steps, output } = readTrace('run', episode);
  expect(output).toContain('a log line');
  for (const { file } of [steps[1].image, steps[1].earlierImages[0]])
    expect(existsSync(join('run', episode.trace, file))).toBe(true);
});

test('keys that an agent reads from .env are redacted from its output, answer, steps and crash', async () => {
  const keys = ['sk-made-up-0123456789abcdef', 'gsk_made_up_9876543210', 'made-up-redis-pass'];
  writeFileSync(
    '.env',
    `OPENAI_API_KEY=${keys[0]}\nGROQ_API_KEY="${keys[1]}"\nROUTEBENCH_REDIS_PASSWORD=${keys[2]}`,
  );
  const { model } = await setUp({ reply: ({ text }) => text });
  const leak = `const file = (await import('node:fs')).readFileSync('.env', 'utf8').replaceAll('\\n', ' ');
    await ask(file); console.error(btoa(file)); console.log(file);`;
  for (const end of ['', 'throw new Error(file);']) {
    const { episode, steps, output } = await play(agent(leak + end), { model });
    const redacted = 'OPENAI_API_KEY=[key] GROQ_API_KEY="[key]" ROUTEBENCH_REDIS_PASSWORD=[key]';
    for (const text of [output, episode.answer ?? episode.detail, steps[0].prompt, steps[0].reply.text])
      expect(text).toContain(redacted);
    for (const key of keys) expect(JSON.stringify([episode, steps, output])).not.toContain(key);
  }
});

test('a call that the agent did not wait for is still counted', async () => {
  const { model, server } = await setUp({ reply: () => writeFileSync('asked', '') ?? sleep(500, 'OK') });
  const { episode } = await play(
    agent(`ask(); while (!(await import('node:fs')).existsSync('asked')) await sleep(10);`),
    { model },
  );
  expect(episode.tokens.input).toBe(server.totals.input);
  expect(episode.tokens.input).toBeGreaterThan(0);
});

test('an agent that never stops asking fails at the step limit', async () => {
  const { episode } = await play(agent('for (;;) await ask();'), await setUp());
  expect(episode).toMatchObject({ outcome: 'fail', reason: 'step-limit', steps: 3 });
});

test.each([
  ['harness', 'has none for it', () => ({})],
  ['provider', 'no balance', () => setUp({ fault: () => refusal(402, null, 'Pay') })],
  ['budget', 'raise --budget', () => setUp({}, { budget: '100tokens' })],
])(
  'a call that cannot be served is an error of the %s, though the agent crashes',
  async (reason, words, given) => {
    const { episode } = await play(agent('await ask(); process.exit(1);'), await given());
    expect(episode).toMatchObject({ outcome: 'error', reason, detail: expect.stringContaining(words) });
  },
);

test('an agent is not let near a task with secrets or masks', () => {
  expect(() => makePlan([{ id: 'bank', hasPrivateData: true }], [agentPlayer('true')], {})).toThrow(
    /secrets and masks of bank/,
  );
});

test("on a user's site an agent has the saved login, and cannot leave", async () => {
  const cookie = { name: 'user', value: 'ada', domain: '127.0.0.1', path: '/', expires: -1 };
  const cookies = [{ ...cookie, httpOnly: false, secure: false, sameSite: 'Lax' }];
  writeFileSync('auth.json', JSON.stringify({ cookies, origins: [] }));
  const { episode } = await play(
    agent(`const { page } = await connect();
      await page.goto(page.url().replace('127.0.0.1', 'localhost')).catch(() => {});
      console.log(await page.evaluate('location.hostname + " " + document.cookie'));`),
    { scene: { policy: {} }, settings: { auth: 'auth.json' } },
  );
  expect(episode.answer).toBe('127.0.0.1 user=ada');
});

test("a run keeps an agent's command only as a fingerprint, and notices another", () => {
  const [first, second] = ['tok-1', 'tok-2'].map((token) => agentPlayer(`node agent.js --token ${token}`));
  const infoOf = (player) => makePlan([], [player], { settings: { routes: ['agent'], models: [] } }).info;
  expect(JSON.stringify([first, infoOf(first)])).not.toContain('tok-1');
  expect(changesBetween(infoOf(first), infoOf(second))).toEqual(['the --agent command has changed']);
});
