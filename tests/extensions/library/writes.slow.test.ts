// Approvals on real requests: what an action causes is held, and what only reads or is the page's own is not.
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { sharedBrowser, site } from '../../runtime/stage.js';
import { failure, stage } from './stage.js';

const browser = await sharedBrowser();
const HEAD = `<meta charset=utf-8><script>post = (path, body, method = 'POST') => fetch(path, { method, body })</script>`;
const button = (label, script) => `<button onclick="${script}">${label}</button>`;
const pause = (ms, reply) => () => new Promise<string>((resolve) => setTimeout(resolve, ms, reply));

/** `received` gives the requests to /api/ that reached the server. */
async function open(html, pages = {}, options = {}) {
  const staged = await stage(browser, { '/': HEAD + html, ...pages }, options);
  return { ...staged, received: () => staged.asked.filter((path) => path.startsWith('/api/')) };
}

test.each([
  [
    '"Confirm and pay" on a div',
    'pay',
    `<div style="cursor:pointer" onclick="post('/api/x')">Confirm and pay $42.50</div>`,
  ],
  ['"Agree and send" on a link', 'send', `<a href=# onclick="post('/api/x')">Agree and send</a>`],
  ['"Pay orders"', 'pay', button('Pay orders', `post('/api/x')`)],
  ['"Remove all users in selection"', 'delete', button('Remove all users in selection', `post('/api/x')`)],
  ['"Start my $99 subscription"', 'pay', button('Start my $99 subscription', `post('/api/x')`)],
  ['a DELETE under /docs', 'delete', button('Tidy', `post('/api/docs/7', '', 'DELETE')`)],
  ['a DELETE behind "Search"', 'delete', button('Search', `post('/api/docs/7', '', 'DELETE')`)],
  ['a label in Finnish', 'unclear', button('Poista tili', `post('/api/x')`)],
  ['a price under a label in Finnish', 'pay', button('Maksa 42,50 €', `post('/api/x')`)],
  [
    'a form in Swahili',
    'unclear',
    '<form method=post action=/api/x><button>Tuma pesa</button><input name=to></form>',
  ],
  [
    'a form that posts into a new tab',
    'unclear',
    '<form method=post action=/api/x target=_blank><button>Go on</button></form>',
  ],
  ['a switch', 'unclear', `<label><input type=checkbox onchange="post('/api/x', '', 'PATCH')">Admin</label>`],
  ['an XHR', 'unclear', button('Go on', `const x = new XMLHttpRequest(); x.open('PUT', '/api/x'); x.send()`)],
  ['a write a second later', 'unclear', button('Go on', `setTimeout(() => post('/api/x'), 1000)`)],
  [
    'a write after a read',
    'unclear',
    button('Go on', `fetch('/').then((r) => r.text()).then(() => post('/api/x'))`),
  ],
  [
    'a write after work that cannot be followed',
    'unclear',
    button('Go on', `crypto.subtle.digest('SHA-1', new Uint8Array(1)).then(() => post('/api/x'))`),
  ],
  [
    'a fetch that the page kept',
    'unclear',
    `<script>kept = fetch.bind(window)</script>${button('Go on', `kept('/api/x', {method: 'POST'})`)}`,
  ],
  [
    "a worker's write",
    'unclear',
    `<script>worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => fetch(origin + "/api/x", {method: "POST"}).then(() => postMessage(0))'])))</script>${button('Go on', 'worker.postMessage(0)')}`,
  ],
  [
    'a GraphQL mutation',
    'unclear',
    button('Go on', `post('/api/graphql', JSON.stringify({query: 'mutation { promote(id: 7) }'}))`),
  ],
  [
    'a payment behind "Create"',
    'unclear',
    '<form method=post action=/api/payments><button>Create</button><input name=sum></form>',
  ],
  [
    'a deletion behind "Update"',
    'unclear',
    '<form method=post action=/api/x><button>Update</button><input name=title><input type=checkbox name=_destroy checked></form>',
  ],
  ['a link with a token against forgery', 'unclear', '<a href=/api/x?id=7&_wpnonce=5f2a>Hyväksy</a>'],
  ['a session that is no login', 'unclear', button('Go on', `post('/api/book-session')`)],
  ['a beacon that deletes', 'delete', button('Tidy', `navigator.sendBeacon('/api/docs/7/delete')`)],
])('%s is held unasked, and sent once after one yes', async (_, kind, html) => {
  const { agent, page, say, received } = await open(html);
  say('click(1)');
  const error = await failure(agent.act('Do it'));
  expect([error.outcome, error.message, received()]).toEqual([
    'refused',
    expect.stringContaining(`allow "${kind}"`),
    [],
  ]);

  await page.reload();
  say('click(1)');
  const kinds: string[] = [];
  await agent.act('Do it', { confirm: (question) => kinds.push(question.kind) > 0 });
  await expect.poll(() => [kinds, received().length]).toEqual([[kind], 1]);
});

test.each([
  ['a search by POST', button('Go on', `post('/api/search')`), ['click(1)']],
  [
    'a search form in Finnish',
    '<form role=search method=post action=/api/x><input name=q><button>Hae</button></form>',
    ['type(1, "tee\\n")'],
  ],
  [
    'a GraphQL query',
    button('Go on', `post('/api/graphql', JSON.stringify({query: '{ orders { id } }'}))`),
    ['click(1)'],
  ],
  [
    'signing in, in Finnish',
    '<form method=post action=/api/x><input name=u><input type=password><button>Kirjaudu</button></form>',
    ['click(3)'],
  ],
  [
    'the first step of signing in',
    '<form method=post action=/api/x><input autocomplete=username><button>Continue</button></form>',
    ['click(2)'],
  ],
  [
    'saving a form with a box for deleting left empty',
    '<form method=post action=/api/x><input name=u><input type=hidden name=_destroy value=0><button>Save</button></form>',
    ['click(2)'],
  ],
  ['a cart, in Finnish', button('Lisää koriin', `post('/api/cart/items')`), ['click(1)']],
  [
    'saving a form',
    '<form method=post action=/api/x><input name=u><button>Save changes</button></form>',
    ['click(2)'],
  ],
  [
    'updating a form, in Finnish',
    `<form onsubmit="post('/api/x', '', 'PUT'); return false"><input name=u><button>Tallenna</button></form>`,
    ['click(2)'],
  ],
  ['a beacon', button('Go on', `navigator.sendBeacon('/api/x')`), ['click(1)']],
  ['analytics', button('Go on', `post('/api/collect', 'action=purchase')`), ['click(1)']],
  [
    'a draft saved after typing',
    `<input oninput="setTimeout(() => post('/api/x'), 900)">${button('More', '')}`,
    ['type(1, "a")', 'click(2)'],
  ],
  [
    'a field saved as it is left',
    `<input onchange="post('/api/x')">${button('More', '')}`,
    ['type(1, "a")', 'click(2)'],
  ],
  [
    'more rows loaded by scrolling',
    `<p style="height:200vh">Rows<script>onscroll = () => post('/api/x')</script>`,
    ['scroll(down)'],
  ],
  ['what a new page sends as it loads', '<a href=/next>Next</a>', ['click(1)']],
])('%s goes with no question', async (_, html, script) => {
  const { agent, say, received } = await open(html, { '/next': `${HEAD}<script>post('/api/x')</script>` });
  say(...script);
  await agent.act('Do it');
  await expect.poll(() => received().length).toBeGreaterThan(0);
});

test.each([
  ['before the call', ['click(1)', 'click(1)', 'click(1)']],
  ['during the call', ['goto("/")', 'click(1)', 'click(1)']],
])(
  'on a page loaded %s, its own autosave goes on, and a click that makes the same request is held',
  async (_, [first, ...rest]) => {
    const { agent, say, received } = await open(
      `${button('More', 'this.after(1)')}${button('Go on', `post('/api/x?by=click')`)}<script>setInterval(() => post('/api/x'), 100)</script>`,
    );
    say(pause(400, first), ...rest);
    await agent.act('Browse');
    expect(received().length).toBeGreaterThan(3);
    say('click(2)');
    expect((await failure(agent.act('Do it'))).outcome).toBe('refused');
    expect(received()).not.toContain('/api/x?by=click');
  },
);

test("a write from another site's frame is held", async () => {
  const other = await site({ '/': HEAD + button('Maksa', `post('/api/x')`) });
  const url = other.url.replace('127.0.0.1', 'localhost');
  const { agent, say } = await open(`<iframe src="${url}"></iframe>`);
  say('click(1)');
  expect((await failure(agent.act('Do it'))).message).toContain(
    `click button "Maksa" (POST ${new URL(url).host}/api/x)`,
  );
  expect(other.asked).not.toContain('/api/x');
});

/** The page has a service worker that passes every request on. */
async function openWithWorker(html) {
  const worker = `onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))`;
  const opened = await open(`${html}<script>navigator.serviceWorker.register('/worker.js')</script>`, {
    '/worker.js': (_, response) => response.type('js').send(worker),
  });
  await opened.page.waitForFunction('navigator.serviceWorker.controller');
  return opened;
}

test.each([
  ['a fetch', button('Go on', `post('/api/x')`)],
  ['a form', '<form method=post action=/api/x><button>Go on</button></form>'],
  ['a link that deletes', '<a href=/api/x/7/delete>Go on</a>'],
])(
  '%s that a service worker passes on is held, whether the worker is running or stopped',
  async (_, html) => {
    const { agent, page, say, received, url } = await openWithWorker(html);
    const session = await page.context().newCDPSession(page);
    await session.send('ServiceWorker.enable');
    for (const isStopped of [false, true]) {
      if (isStopped) await session.send('ServiceWorker.stopAllWorkers');
      say('click(1)');
      expect([(await failure(agent.act('Do it'))).outcome, received()]).toEqual(['refused', []]);
      await page.goto(url);
    }
    const questions = [];
    say('click(1)');
    await agent.act('Do it', { confirm: (question) => questions.push(question) > 0 });
    await expect.poll(() => [questions.length, received().length]).toEqual([1, 1]);
    expect(await page.evaluate(`fetch('/').then(({ status }) => status)`)).toBe(200);
  },
);

test("a script's visit to an address that deletes is held, though a service worker passes it on", async () => {
  const { agent, say, received } = await openWithWorker(button('Go on', `location = '/api/x/7/delete'`));
  say('click(1)');
  expect([(await failure(agent.act('Do it'))).outcome, received()]).toEqual(['refused', []]);
});

test('a WebSocket message is held like a request, and messages keep their order', async () => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const messages: string[] = [];
  server.on('connection', (socket) =>
    socket.on('message', (data) => messages.push(JSON.parse(String(data)).type)),
  );
  const { agent, page, say } = await open(
    `<script>socket = new WebSocket('ws://127.0.0.1:${server.address().port}'); send = (type) => socket.send(JSON.stringify({ type }))</script>
    ${button('Look', `send('search')`)}${button('Go on', `send('promote'); send('list')`)}`,
  );
  await page.waitForFunction('socket.readyState === 1');
  say('click(1)', 'click(2)');
  expect((await failure(agent.act('Do it'))).outcome).toBe('refused');
  await expect.poll(() => messages).toEqual(['search', 'list']);
  say('click(2)');
  await agent.act('Do it', { allow: ['unclear'] });
  await page.evaluate(`send('afterwards')`);
  await expect.poll(() => messages.slice(2)).toEqual(['promote', 'list', 'afterwards']);
});

test('a yes to one kind does not cover a request of another', async () => {
  const { agent, say, received } = await open(
    button('Send', `post('/api/x').then(() => post('/api/docs/7', '', 'DELETE'))`),
  );
  say('click(1)');
  expect((await failure(agent.act('Do it', { allow: ['send', 'unclear'] }))).message).toContain(
    'allow "delete"',
  );
  expect(received()).toEqual(['/api/x']);
});

test('a held form waits for a person who takes longer than a navigation may', async () => {
  const { agent, say, received, page } = await open(
    '<form method=post action=/api/x><button>Go on</button></form>',
    { '/api/x': 'Done' },
  );
  say('click(1)');
  await agent.act('Do it', { confirm: pause(17_000, true) });
  expect([received(), await page.textContent('body')]).toEqual([['/api/x'], 'Done']);
});
