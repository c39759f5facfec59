import dns from 'node:dns';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request as relay } from 'node:http';
import { inspect } from 'node:util';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { UsageError } from '../../src/base/errors.js';
import { resolveEndpoint } from '../../src/models/providers/endpoint.js';
import { readEnvironment } from '../../src/base/environment.js';
import { completion, refusal } from './provider-server.js';
import { BOTH, call, connect, failure, serve, setUp, signal, ZHIPU_KEY } from './set-up.js';

const KEY = 'sk-made-up-0123456789/abcdef+XYZ';

// Every name leads to this machine, so a made-up host stands for a distant server.
beforeEach(() => {
  const found = { address: '127.0.0.1', family: 4 };
  vi.spyOn(dns, 'lookup').mockImplementation((_name, options, done) =>
    options.all ? done(null, [found]) : (done ?? options)(null, found.address, found.family),
  );
});
const distant = ({ url }) => url.replace('127.0.0.1', 'models.test');

test.each([
  [{ models: ['gpt-4o'] }, /as PROVIDER:NAME, with one of zhipu, openai/],
  [{ models: ['openai:'] }, /as PROVIDER:NAME/],
  [{ models: ['constructor:x'] }, /Unknown provider "constructor"; choose from zhipu/],
  [{ models: ['zhipu:glm-4v-plus'] }, /needs a key: set ZHIPUAI_API_KEY/],
  [{ models: ['openai:gpt-4o'] }, /needs a key: set OPENAI_API_KEY/],
  [{ models: ['ollama:a'], textModel: 'gemini:b' }, /gemini:b needs a key: set GEMINI_API_KEY/],
  [{ baseUrl: 'localhost:8080/v1' }, /--base-url must be an http/],
  [{ baseUrl: '' }, /--base-url must be an http/],
  [{ baseUrl: 'http://me:hunter2@localhost/v1' }, /^--base-url must have no user, password(?!.*hunter2)/],
  [{ models: ['ollama:a'], timeoutMs: NaN }, /time limit/],
])('%j is refused at once', (options, message) => {
  expect(() => connect(options)).toThrow(UsageError);
  expect(() => connect(options)).toThrow(message);
});

test.each(['no-dot-in-this-one', 'two words.secret', 'id.sécret', 'id.one\ntwo'])(
  'the malformed key %j is refused without being shown',
  (key) => {
    vi.stubEnv('ZHIPUAI_API_KEY', key);
    expect(() => connect({ models: ['zhipu:glm-4v-plus'] })).toThrow(
      /^ZHIPUAI_API_KEY in the environment (holds a space or a character that no key has|should be an id and a secret joined by a dot); paste the (whole )?key( again)?\.$/,
    );
  },
);

test('a dry run needs no key', () => {
  expect(connect({ models: ['openai:gpt-4o'], dryRun: true }).model.estimate('hello world')).toBe(2);
});

describe('.env', () => {
  test.each([
    `OPENAI_API_KEY=${KEY}`,
    `\ufeffOPENAI_API_KEY=${KEY}\r\n`,
    `# keys\r\n\r\n  # old\r\nstray words\r\n  export OPENAI_API_KEY = "${KEY}"  # mine\r\n`,
    `OPENAI_API_KEY=\nOTHER=1\nOPENAI_API_KEY='${KEY}' \n`,
    `OPENAI_API_KEY=“${KEY}”\u00a0\r`,
  ])('%j gives the key, and leaves the environment alone', async (text) => {
    writeFileSync('.env', text);
    const { model } = await setUp({ key: KEY });
    expect((await model.complete(call())).text).toBe('OK');
    expect(process.env.OPENAI_API_KEY).toBeUndefined();
  });

  test('loses to the environment, unless that is blank', () => {
    writeFileSync('.env', 'A=saved\nB=saved');
    vi.stubEnv('A', '"set"');
    vi.stubEnv('B', ' ');
    expect(['A', 'B'].map((name) => readEnvironment()(name)?.value)).toEqual(['set', 'saved']);
  });

  test('may be UTF-16, as PowerShell writes it', () => {
    writeFileSync('.env', `\ufeffOPENAI_API_KEY=${KEY}`, 'utf16le');
    expect(readEnvironment()('OPENAI_API_KEY')?.value).toBe(KEY);
  });

  test('may be a folder', () => {
    mkdirSync('.env');
    expect(connect({ models: ['ollama:a'] }).model.name).toBe('ollama:a');
  });
});

describe("a vendor's key", () => {
  beforeEach(() => void vi.stubEnv('OPENAI_API_KEY', KEY));

  test('is not sent to a distant server, which is told of the variable to use', async () => {
    const server = await serve({ key: 'their-own-key' });
    const error = await failure(connect({ baseUrl: distant(server) }).probe(BOTH, signal));
    expect(error.message).toMatch(/wants a key .*; set ROUTEBENCH_API_KEY\.$/);
    expect(server.requests[0].headers.authorization).toBeUndefined();
    vi.stubEnv('ROUTEBENCH_API_KEY', 'their-own-key');
    expect((await connect({ baseUrl: distant(server) }).model.complete(call())).text).toBe('OK');
  });

  test("is not sent for another provider's model, nor are OpenAI's headers", async () => {
    vi.stubEnv('OPENAI_ORG_ID', 'org-private');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Secret: private');
    const { server, model } = await setUp({}, { models: ['ollama:a'] });
    await model.complete(call());
    expect(JSON.stringify(server.requests[0].headers)).not.toMatch(/private|sk-/);
  });

  test('goes to OPENAI_BASE_URL only if the two were set together', async () => {
    const server = await serve();
    writeFileSync('.env', `OPENAI_BASE_URL=${distant(server)}`);
    await connect().model.complete(call());
    vi.stubEnv('OPENAI_BASE_URL', distant(server));
    await connect().model.complete(call());
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, `Bearer ${KEY}`]);
  });

  test("is chosen for the vendor's own address, and not for a look-alike", () => {
    const keyFor = (url) => resolveEndpoint('openai:gpt-4o', url, readEnvironment()).key?.name;
    const urls = [
      undefined,
      'https://api.openai.com/v1/',
      'http://api.openai.com/v1',
      'https://api.openai.com.test/v1',
    ];
    expect(urls.map(keyFor)).toEqual(['OPENAI_API_KEY', 'OPENAI_API_KEY', undefined, undefined]);
  });
});

describe.each(['openai', 'zhipu'] as const)('the %s client', (dialect) => {
  const key = dialect === 'zhipu' ? ZHIPU_KEY : KEY;
  const models = [`${dialect}:small`];
  const echo = `${key} ${encodeURIComponent(key)} ${btoa(key)} ${key.slice(0, 14)}… ${key.slice(-16)}`;
  beforeEach(() => void vi.stubEnv('ROUTEBENCH_API_KEY', key));

  test.each([
    ['an error', refusal(400, key, echo)],
    ['a page', { status: 403, body: `${'x'.repeat(270)} ${echo}` }],
    ['a reply', completion(echo, { model: key })],
  ])('hides a key that is echoed in %s', async (_where, raw) => {
    const { model } = await setUp({ dialect, reply: () => raw }, { ledger: 'ledger' });
    const result = await model.complete(call()).catch((error) => error);
    const shown =
      inspect([result, model], { depth: null, showHidden: true }) + readFileSync('ledger', 'utf8');
    expect(shown).toContain('[key]');
    for (const part of [key.slice(0, 9), key.slice(-9), btoa(key).slice(0, 9)])
      expect(shown).not.toContain(part);
  });

  test('follows no redirect', async () => {
    const other = await serve();
    const moved = { status: 307, headers: { location: `${other.url}/chat/completions` }, body: '' };
    const { model } = await setUp({ dialect, fault: () => moved });
    await expect(model.complete(call())).rejects.toMatchObject({ kind: 'fatal' });
    expect(other.requests).toEqual([]);
  });

  /** A proxy that notes what it is asked for, relays plain requests to `port`, and refuses tunnels. */
  async function startProxy(port: number) {
    const seen: string[] = [];
    const proxy = createServer((request, response) => {
      const { hostname, pathname: path } = new URL(request.url!);
      seen.push(hostname);
      const options = { host: '127.0.0.1', port, path, method: 'POST', headers: request.headers };
      request.pipe(relay(options, (answer) => answer.pipe(response)));
    }).on('connect', (request, socket) => {
      seen.push(`CONNECT ${request.url}`);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close().closeAllConnections());
    return { seen, address: `127.0.0.1:${proxy.address().port}` };
  }

  test('uses HTTP_PROXY, but not for loopback or NO_PROXY', async () => {
    const server = await serve({ dialect });
    const { seen, address } = await startProxy(server.port);
    vi.stubEnv('HTTP_PROXY', address);
    await connect({ models, baseUrl: distant(server) }).model.complete(call());
    await connect({ models, baseUrl: server.url }).model.complete(call());
    vi.stubEnv('NO_PROXY', 'other.example, .test');
    await connect({ models, baseUrl: distant(server) }).model.complete(call());
    expect(server.requests).toHaveLength(3);
    expect(seen).toEqual(['models.test']);
  });

  test('tunnels through HTTPS_PROXY, and says so if the proxy refuses', async () => {
    const server = await serve({ dialect });
    const { seen, address } = await startProxy(server.port);
    writeFileSync('.env', `HTTPS_PROXY=http://me:hunter2@${address}`);
    const { probe } = connect({ models, baseUrl: distant(server).replace('http:', 'https:') });
    expect((await failure(probe(BOTH, signal))).message).toMatch(
      /^(?!.*hunter2).*cannot be reached.*Proxy response \(403\)/,
    );
    expect(seen[0]).toBe(`CONNECT models.test:${server.port}`);
  });
});
