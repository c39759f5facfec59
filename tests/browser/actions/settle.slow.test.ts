import { describe, expect, test } from 'vitest';
import { NetworkActivity } from '../../../src/browser/settle/network-activity.js';
import { PageTimeout } from '../../../src/browser/timeouts.js';
import { drive } from '../../runtime/shorthand.js';
import { never, newPage, open, serve, slowly } from './stage.js';

const button = (script: string, extra = '') => `<button id="b">Go</button><p id="out">before</p>${extra}
  <script>const done = () => { out.textContent = 'after'; };
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  b.onclick = async () => { ${script} };</script>`;

describe('settling is never stale after', () => {
  test.each(
    Object.entries({
      'a timer of 500 ms': 'setTimeout(done, 500)',
      'a chain of timers': 'await sleep(60); await sleep(60); setTimeout(done, 60)',
      'an interval that ends':
        'let n = 0; const id = setInterval(() => ++n === 4 && (clearInterval(id), done()), 40)',
      'animation frames': 'let n = 0; (function f() { ++n < 10 ? requestAnimationFrame(f) : done(); })()',
      'an idle callback': 'requestIdleCallback(() => setTimeout(done, 60))',
      'a fetch and a timer': 'await (await fetch("/slow")).text(); setTimeout(done, 60)',
      'a body that comes late': 'await (await fetch("/drip")).text(); done()',
      XHR: 'const x = new XMLHttpRequest(); x.open("GET", "/slow"); x.onload = () => setTimeout(done, 60); x.send()',
      'a lazy module': 'await import("/module.js"); setTimeout(done, 60)',
      'a message port':
        'const c = new MessageChannel(); c.port1.onmessage = () => setTimeout(done, 60); c.port2.postMessage(0)',
      IndexedDB: 'indexedDB.open("a").onsuccess = () => setTimeout(done, 60)',
      'a transition':
        'out.ontransitionend = done; out.style.cssText = "transition: opacity .2s; opacity: .9"',
      'an animation in a closed root': `const root = host.attachShadow({ mode: 'closed' }); root.innerHTML = '<p>x';
      root.firstChild.animate({ opacity: [0, 1] }, 200).onfinish = done`,
      'a smooth scroll':
        'onscroll = () => scrollY === 900 && done(); scrollTo({ top: 900, behavior: "smooth" })',
      'an intersection': 'new IntersectionObserver(() => setTimeout(done, 60)).observe(out)',
      'a font': `const font = new FontFace('f', 'url(/slow)'); document.fonts.add(font); font.load().catch(done)`,
      'a navigation': 'location = "/next"',
      'a navigation from a timer': 'await sleep(60); location = "/next"',
    }),
  )('%s', async (_, script) => {
    const { page, click } = await open({
      '/': button(script, '<div id="host" style="height: 3000px"></div>'),
      '/slow': slowly(150, 'x'),
      '/drip': (_, response) => response.write('x', () => setTimeout(() => response.end(), 150)),
      '/module.js': slowly(150, '', { 'content-type': 'text/javascript' }),
      '/next': slowly(150, '<p id="out"></p><script>setTimeout(() => out.append("after"), 100)</script>'),
    });
    await click('Go');
    expect(await page.evaluate('out.textContent')).toBe('after');
  });

  test('work that a cross-origin frame does for the page', async () => {
    const { click, text } = await open({
      '/': button(
        'onmessage = () => setTimeout(done, 80); frames[0].postMessage(0, "*")',
        '<iframe src="OTHER/f"></iframe>',
      ),
      '/f': '<script>onmessage = () => setTimeout(() => parent.postMessage(0, "*"), 80)</script>',
    });
    await click('Go');
    expect(await text()).toContain('after');
  });
});

// With an hour to spend, a wait that runs to its cap fails by the test's own time-out.
const PATIENT = { timeoutMs: 3_600_000 };

test('clocks, polling, a long poll, spinners and idle frames do not hold it up, nor hide an answer', async () => {
  const { click, text, page } = await open(
    {
      '/':
        button(
          'window.clicked = ticks; await sleep(50); done()',
          `<p id="clock"></p><p id="spin">*</p><iframe sandbox src="/f"></iframe><iframe hidden src="OTHER/f"></iframe>
        <iframe style="margin-top: 9000px" src="OTHER/f"></iframe><iframe loading="lazy" src="/f"></iframe>`,
        ) +
        `<script>let ticks = 0;
        setInterval(() => (clock.textContent = ++ticks), 50);
        (function f() { requestAnimationFrame(f); })();
        (async () => { for (;;) { await (await fetch('/f')).text(); await sleep(20); } })();
        const c = new MessageChannel(); c.port1.onmessage = () => setTimeout(() => c.port2.postMessage(0), 30); c.port2.postMessage(0);
        fetch('/never');
        spin.animate({ opacity: [0, 1] }, { duration: 300, iterations: Infinity });</script>`,
      '/f': '<script>(function f() { requestAnimationFrame(f); })()</script>',
      '/never': never,
    },
    PATIENT,
  );
  await click('Go');
  expect(await text()).toContain('after');
  const result = await page.evaluate(
    'window[Symbol.for("routebench.tracker")].waitUntilIdle({ limitMs: 60000 })',
  );
  expect(result).toMatchObject({ worked: false });
});

test("a shared worker's script is not awaited once the worker runs", async () => {
  const { origin } = await serve({
    '/': `<script>new SharedWorker('/worker.js').port.onmessage = () => (document.title = 'running')</script>`,
    '/worker.js': slowly(0, 'onconnect = ({ ports }) => ports[0].postMessage(0)', {
      'content-type': 'text/javascript',
    }),
  });
  const page = await newPage();
  const network = new NetworkActivity(page, await page.context().newCDPSession(page));
  await network.start();
  for (let visit = 0; visit < 2; visit++) {
    await page.goto(origin);
    await page.waitForFunction('document.title');
    expect(network.busy).toBe(false);
  }
});

test('a long timer is not waited for', async () => {
  const { click, text } = await open(button('setTimeout(done, 600_000)'), PATIENT);
  await click('Go');
  expect(await text()).toContain('before');
});

test('a watched page behaves as it would unwatched', async () => {
  const probe = `(async () => {
    const seen = [];
    onunhandledrejection = () => seen.push('unhandled');
    clearTimeout(setTimeout(() => seen.push('cancelled')));
    await new Promise((resolve) => setTimeout(function (a) { seen.push(this === window, a); resolve(); }, 0, 'argument'));
    setTimeout('window.fromString = 1');
    try { requestAnimationFrame(1); } catch (error) { seen.push(error.name); }
    await new Promise((resolve) => { addEventListener('unhandledrejection', resolve); fetch('/', { signal: AbortSignal.abort() }); });
    await new Promise((resolve) => setTimeout(resolve));
    return [seen, window.fromString, setTimeout.name, fetch.length, /native code/.test(fetch), Object.keys(window).length];
  })()`;
  const { page, origin } = await open(`<script>window.result = ${probe}</script>`);
  const bare = await newPage();
  await bare.goto(origin);
  expect(await page.evaluate('result')).toEqual(await bare.evaluate('result'));
});

test('a page that is already loaded is watched, and left as it was', async () => {
  const { origin } = await serve({ '/': button('setTimeout(done, 100)') });
  const page = await newPage();
  await page.goto(origin);
  await page.evaluate('window.kept = [setTimeout, fetch, Element.prototype.attachShadow]');
  const driver = await drive(page);
  await driver.click({ control: (await driver.snapshot('viewport')).controls[0] });
  await driver.settle();
  expect(await page.evaluate('out.textContent')).toBe('after');
  await driver.detach();
  const marks = 'Object.getOwnPropertySymbols(window).length';
  expect(
    await page.evaluate('[setTimeout, fetch, Element.prototype.attachShadow].every((f, i) => f === kept[i])'),
  ).toBe(true);
  expect(await page.evaluate(marks)).toBe(0);
  await page.reload();
  expect(await page.evaluate(marks)).toBe(0);
});

test('a hung page ends every method with an ordinary error', async () => {
  const { driver, page, spot } = await open(button(''), { timeoutMs: 3000 });
  const go = await spot('Go');
  await page.evaluate('void setTimeout(() => { for (;;); })');
  await driver.settle();
  const calls = [
    driver.snapshot('viewport'),
    driver.click(go),
    driver.type(go, 'a'),
    driver.press('a'),
    driver.scroll('down'),
    driver.wait(),
  ];
  const errors = await Promise.all(calls.map((call) => call.catch((error) => error)));
  expect(errors.map((error) => error?.constructor)).toEqual(calls.map(() => PageTimeout));
  await driver.detach();
});

test('a crashed page is an error at once', async () => {
  const { driver, page } = await open('', PATIENT);
  const crashed = page.waitForEvent('crash');
  void (await page.context().newCDPSession(page)).send('Page.crash').catch(() => {});
  await crashed;
  await expect(driver.snapshot('viewport')).rejects.toThrow('crashed');
  await expect(driver.settle()).rejects.toThrow('crashed');
});

test('wait ends on the text or on a change, and fails on text that does not come', async () => {
  const { driver, click, text } = await open(
    button('setTimeout(done, 700); setTimeout(() => out.append(" Ready"), 1400)'),
  );
  await click('Go');
  await driver.wait('ready');
  expect(await text()).toContain('after Ready');
  await driver.page.evaluate('void setTimeout(() => out.append(" more"), 600)');
  await driver.wait();
  expect(await text()).toContain('more');
  const impatient = await open('Nothing', { timeoutMs: 3000 });
  await expect(impatient.driver.wait('absent')).rejects.toThrow('did not appear');
});
