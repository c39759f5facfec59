// Logins, backend checks and the proxy, in a real browser.
import { expect, test } from 'vitest';
import { visit } from '../../../src/runtime/visit.js';
import { options, sharedBrowser, site } from '../../runtime/stage.js';
import { shop } from './shop.js';

const browser = await sharedBrowser();
const login = './login.ts';
const reset = { request: 'POST /reset' };
const FINISH = { kind: 'finish', answer: '' };

async function play(task, act = async () => {}) {
  const scene = await task.open(1);
  return visit(browser, scene, options, async (runtime) => {
    await runtime.page.getByText('Kettle costs 40').waitFor();
    await act(runtime.page, runtime);
    await runtime.settle();
    return scene.check(FINISH, runtime.page);
  }).finally(scene.close);
}
async function setPrice(page) {
  await page.getByLabel('Price', { exact: true }).fill('45');
  await page.getByText('Save').click();
  await page.getByText('Kettle costs 45').waitFor();
}
const signOut = (page) => page.getByText('Sign out').click();

test.for([undefined, 'Sign out'])(
  'a session lasts until an agent or a restore ends it (signedIn: %s)',
  async (signedIn) => {
    const { events, load } = shop({
      tasks: [
        { login, signedIn, reset },
        { login, signedIn, check: { url: '/none' } },
      ],
    });
    const [withReset, restored] = await load();
    await play(withReset, setPrice);
    await play(withReset);
    await play(restored);
    expect(events('login')).toHaveLength(1);
    await play(withReset);
    expect(events('login')).toHaveLength(2);
    // The check signs in for itself.
    const result = await play(withReset, (page) => setPrice(page).then(() => signOut(page)));
    expect([result.pass, events('login').length]).toEqual([true, 3]);
  },
);

test('a first page that looks the same to everyone proves no session, so each episode signs in', async () => {
  const script = `import login from './login.ts'; export default async (page) => { await page.goto('/login'); await login(page); }`;
  const { events, load } = shop({
    tasks: [{ login: './visit.ts', reset }],
    app: { env: { OPEN_SHOP: 1 } },
    files: { 'visit.ts': script },
  });
  const [task] = await load();
  await play(task);
  await play(task);
  expect(events('login')).toHaveLength(2);
});

test('the password is in nothing that the model sees, nor in the error of a login that fails', async () => {
  const wrong = `export default async (page) => { await page.getByLabel('Password').fill('Wrong#Kettle1'); throw new Error('Wrong#Kettle1 was refused'); }`;
  const files = { 'wrong.ts': wrong, 'idle.ts': 'export default () => {}' };
  const [task, throws, idle] = await shop({
    tasks: [{ login }, { login: './wrong.ts' }, { login: './idle.ts' }],
    files,
  }).load();
  await play(task, async (page, runtime) => {
    await page.getByText('/account').click();
    await runtime.settle();
    expect(JSON.stringify((await runtime.snapshot('page')).blocks)).toContain(
      'Your password is ${LOGIN_PASSWORD}',
    );
  });
  await expect(play(throws)).rejects.toThrow('login failed: wrong.ts:1: ${LOGIN_PASSWORD} was refused');
  await expect(play(idle)).rejects.toThrow('login failed: it ran, but the site went to its sign-in page');
});

test('a backend check says what it expected and found, or that it cannot run', async () => {
  const checks = [
    [{ request: 'GET /api/prices', json: [{ price: 40 }] }, /^Every check held/],
    [
      { request: 'GET /api/prices', json: [{ price: 45 }] },
      /^GET \/api\/prices: expected an item {"price":45}, .* has {"price":40}/,
    ],
    [{ request: '/api/prices', json: [{ price: 40 }] }, /^Every check held/],
    [{ request: 'get\t/api/prices', json: [{ price: 40 }] }, /^Every check held/],
    [{ request: 'GET /api/orders/1' }, /^GET \/api\/orders\/1: expected status 200, found 404/],
    [{ request: 'GET /api/broken' }, /^Error: check.request cannot run: .* status 500/],
    [{ request: 'GET /api/by-token' }, /status 401; if it takes a token .* add headers/],
    [{ request: 'GET /api/by-token', headers: { Authorization: 'Bearer abc' } }, /^Every check held/],
    [{ request: 'GET /', json: {} }, /^Error: check.request cannot run: .* not JSON/],
    [{ run: 'node check.mjs' }, /^check.run failed: expected 42.5, found 40/],
    [{ run: 'echo passed' }, /^Error: check.run cannot run: its last line must be "pass"/],
    [{ run: 'echo pass && exit 1' }, /^Error: check.run cannot run: the command exited with 1/],
  ];
  const tasks = await shop({ tasks: checks.map(([check]) => ({ check, login, reset })) }).load();
  for (const [at, task] of tasks.entries())
    expect(await play(task).then(({ detail }) => detail, String)).toMatch(checks[at][1]);
});

test("a check sends the token that the page sends, and a page's sockets, streams and other servers work", async () => {
  const other = await site({
    '/': (_, response) => response.set('access-control-allow-origin', '*').end('other'),
  });
  const server = `import { createServer } from 'node:http';
    import { WebSocketServer } from ${JSON.stringify(new URL('../../../node_modules/ws/wrapper.mjs', import.meta.url))};
    const server = createServer(({ url, headers }, response) => {
      if (url === '/events') return response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: event\\n\\n');
      if (url === '/me') return response.writeHead(headers.authorization === 'Bearer t0ken' ? 200 : 401).end('{}');
      response.end('Kettle costs 40');
    }).listen(process.env.PORT, process.env.HOST);
    new WebSocketServer({ server }).on('connection', (socket) => socket.on('message', (data) => socket.send(String(data))));`;
  const [task] = await shop({
    tasks: [{ check: { request: 'GET /me' } }],
    app: { run: 'node live.mjs' },
    files: { 'live.mjs': server },
  }).load();
  await expect(play(task)).rejects.toThrow('status 401; give the task a login');
  const result = await play(task, async (page) => {
    const heard = await page.evaluate(async (url) => {
      const first = (source) =>
        new Promise((resolve) => (source.onmessage = ({ data }) => (source.close(), resolve(data))));
      await fetch('/me', { headers: { authorization: 'Bearer t0ken' } });
      const socket = new WebSocket(`ws://${location.host}/`);
      socket.onopen = () => socket.send('echo');
      const others = [url, url.replace('127.0.0.1', 'localhost')].map(async (each) =>
        (await fetch(each)).text(),
      );
      return Promise.all([first(socket), first(new EventSource('/events')), ...others, isSecureContext]);
    }, other.url);
    expect(heard).toEqual(['echo', 'event', 'other', 'other', true]);
  });
  expect(result.pass).toBe(true);
});
