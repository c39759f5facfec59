import { expect, onTestFinished, test } from 'vitest';
import { openRuntime } from '../../src/runtime/runtime.js';
import { visit } from '../../src/runtime/visit.js';
import { named, options, sharedBrowser, site } from './stage.js';

const browser = await sharedBrowser();
const FORBIDDEN = '<h1>Forbidden</h1>';
const script = (source) => (_request, response) => response.type('js').send(source);
/** Another host name puts a frame in a process of its own. */
const distant = ({ url }) => url.replace('127.0.0.1', 'localhost');

const textOf = async (runtime) => JSON.stringify(await runtime.snapshot('page'));

async function click(runtime, name) {
  await runtime.perform({ verb: 'click', target: await named(runtime, name) });
  await runtime.settle();
}

async function expectStopped(runtime, home, way?) {
  let notices = '';
  await expect
    .poll(
      async () => {
        expect(await textOf(runtime), way).not.toContain('Forbidden');
        return (notices += runtime.takeNotices().join());
      },
      { message: way, timeout: 10_000 },
    )
    .toContain('Stay on this site.');
  expect(runtime.page.url(), way).toBe(`${home.url}/`);
}

test.each([
  ['another port', ({ url }) => url],
  ['another host', distant],
])('no form is sent to %s, whatever its target', async (_name, addressOf) => {
  const away = await site({ '/widget': 'Widget', '/take': FORBIDDEN });
  const [widget, take] = [`${addressOf(away)}/widget`, `${addressOf(away)}/take`];
  const ways = {
    'empty frame': `method="post" action="${take}" target="empty"`,
    'empty frame by GET': `action="${take}" target="empty"`,
    'written frame': `method="post" action="${take}" target="written"`,
    'embedded frame': `method="post" action="${take}" target="widget"`,
    'embedded address': `method="post" action="${widget}" target="widget"`,
    'new window': `method="post" action="${take}" target="_blank"`,
    'named window': `method="post" action="${take}" target="other"`,
    'redirected frame': 'method="post" action="/pass" target="empty"',
    'frame made at once': `method="post" action="${take}" target="made"
      onsubmit="document.body.append(Object.assign(document.createElement('iframe'), { name: 'made' }))"`,
  };
  const home = await site({
    '/': `${Object.entries(ways)
      .map(
        ([way, form]) =>
          `<form ${form}><input type="hidden" name="pin" value="1"><button>${way}</button></form>`,
      )
      .join('')}
      <form method="post" action="/"><button formaction="${take}" formtarget="empty">formaction</button></form>
      <iframe name="empty"></iframe><iframe name="written" srcdoc="Hello"></iframe>
      <iframe name="widget" src="${widget}"></iframe>`,
    '/pass': (_request, response) => response.redirect(307, take),
  });
  await visit(browser, { url: home.url, policy: {} }, options, async (runtime) => {
    for (const way of [...Object.keys(ways), 'formaction']) {
      await click(runtime, way);
      await expectStopped(runtime, home, way);
    }
  });
  expect(away.asked).toEqual(['/widget']);
});

test('a page may embed any site at any time, but the frame cannot move on', async () => {
  const away = await site({
    '/outer': 'Outer <a href="/next">next</a> <iframe name="inner" src="/inner"></iframe>',
    '/inner': 'Inner <form action="/next" method="post"><button>send</button></form>',
    '/late': 'Late',
    '/next': FORBIDDEN,
  });
  const home = await site({
    '/': `<button onclick="this.after(box.content)">show</button>
      <template id="box"><iframe height="250" src="${distant(away)}/outer#top"></iframe><iframe src="/moved"></iframe>
      <object data="${away.url}/late"></object><iframe src="${away.url}/late"></iframe></template>`,
    '/moved': (_request, response) => response.redirect(`${away.url}/late`),
  });
  await visit(browser, { url: home.url, policy: {} }, options, async (runtime) => {
    await click(runtime, 'show');
    await expect.poll(() => textOf(runtime), { timeout: 10_000 }).toMatch(/Outer.*Inner.*Late.*Late/);
    expect(runtime.takeNotices()).toEqual([]);
    for (const way of ['next', 'send']) {
      await click(runtime, way);
      await expectStopped(runtime, home, way);
    }
  });
  expect(away.asked.toSorted()).toEqual(['/inner', '/late', '/late', '/late', '/outer']);
});

test('a frame may forward itself within its own site as it loads, and no further', async () => {
  const forward = (to) => `<script>location.replace('${to}')</script>`;
  const third = await site({ '/': FORBIDDEN });
  const away = await site({ '/': forward('/map'), '/map': 'The map', '/out': forward(third.url) });
  const home = await site({
    '/': `<button onclick="this.after(box.content)">show</button>
      <template id="box"><iframe src="${distant(away)}/"></iframe><iframe src="${away.url}/"></iframe><iframe src="${away.url}/out"></iframe></template>`,
  });
  await visit(browser, { url: home.url, policy: {} }, options, async (runtime) => {
    await click(runtime, 'show');
    await expect.poll(() => textOf(runtime), { timeout: 10_000 }).toMatch(/The map.*The map/);
  });
  expect(third.asked).toEqual([]);
});

test.each([
  ['prefetch', '_self'],
  ['prefetch', '_blank'],
  ['prerender', '_self'],
])('a link that the page loads early by %s is not shown, with target %s', async (kind, target) => {
  const away = await site({ '/': FORBIDDEN });
  const rules = JSON.stringify({ [kind]: [{ urls: [`${away.url}/`] }] });
  const home = await site({
    '/': `<script type="speculationrules">${rules}</script><a target="${target}" href="${away.url}/">go</a>`,
  });
  await visit(browser, { url: home.url, policy: {} }, options, async (runtime) => {
    await expect.poll(() => away.asked, { timeout: 10_000 }).toContain('/');
    await click(runtime, 'go');
    await expectStopped(runtime, home);
  });
});

/** A tab of the library's user, who has been to both sites. Each has a service worker that answers without a request. */
async function tabWithServiceWorkers() {
  const worker = (answer) => script(`oninstall = () => skipWaiting(); onfetch = (event) => { ${answer} }`);
  const register = `<script>navigator.serviceWorker.register('/worker.js')</script>`;
  const away = await site({
    '/': register + FORBIDDEN,
    '/worker.js': worker(
      `event.respondWith(new Response('${FORBIDDEN}', { headers: { 'content-type': 'text/html' } }))`,
    ),
  });
  const home = await site({
    '/': `${register}<a href="${away.url}/">link</a> <a href="/out">redirect</a>
      <a href="${away.url}/" target="_blank">pop-up</a> <a href="${away.url}/" target="box">frame</a>
      <button onclick="history.back()">history</button> <iframe name="box"></iframe>`,
    '/worker.js': worker(
      `if (event.request.url.endsWith('/out')) event.respondWith(Response.redirect('${away.url}/'))`,
    ),
  });
  const context = await browser.newContext();
  onTestFinished(() => context.close());
  const page = await context.newPage();
  for (const { url } of [away, home]) {
    await page.goto(url);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  }
  return { page, home };
}

test.each(['back', 'history', 'link', 'redirect', 'pop-up', 'frame'])(
  'a site that a service worker answers for is not shown by way of %s',
  async (way) => {
    const { page, home } = await tabWithServiceWorkers();
    const runtime = await openRuntime(page, { sites: [home.url] });
    if (way === 'back') await runtime.perform({ verb: 'back' }).then(() => runtime.settle());
    else await click(runtime, way);
    await expectStopped(runtime, home);
    expect(page.context().pages()).toEqual([page]);
    await runtime.close();
  },
);

test("limits hold beside the user's own routes, and leave their other tabs alone", async () => {
  const away = await site({ '/': FORBIDDEN });
  const home = await site({
    '/': `<form method="post" action="${away.url}/" target="box"><button>send</button></form><iframe name="box"></iframe>`,
  });
  const context = await browser.newContext();
  onTestFinished(() => context.close());
  await context.route('**', (route) => route.continue());
  const [page, other] = [await context.newPage(), await context.newPage()];
  await Promise.all([page.goto(home.url), other.goto(home.url)]);
  const runtime = await openRuntime(page, { sites: [home.url] });
  await click(runtime, 'send');
  await expectStopped(runtime, home);
  expect(away.asked).toEqual([]);

  await other.click('button');
  await expect.poll(() => other.frames()[1].url()).toBe(`${away.url}/`);
  await other.goto(away.url);
  await runtime.settle();
  expect(other.url()).toBe(`${away.url}/`);
  await runtime.close();
});
