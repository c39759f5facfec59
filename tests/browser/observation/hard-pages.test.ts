import { expect, test } from 'vitest';
import { usePages } from './pages.js';

const { open, read } = usePages();

test('works under a policy that bans scripts and styles and requires Trusted Types', async () => {
  const headers = { 'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'" };
  const { text, click } = await open('<select aria-label="Size"><option>S<option>M</select>', { headers });
  await click('Size');
  await click('M');
  expect(await text()).toBe('[1] combobox "Size" value="M" focused options=["S","M"]');
});

test("is not broken by a page's scripts or by fields named like properties", async () => {
  const names =
    'children firstChild nextSibling parentNode localName getAttribute matches shadowRoot id parentElement contains clientHeight querySelector querySelectorAll getRootNode getClientRects labels';
  const fields = names
    .split(' ')
    .map((name) => `<input type="hidden" name="${name}">`)
    .join('');
  expect(
    await read(`<form style="position: absolute; overflow: auto; background: #eee">${fields}<button>Go</button></form><img name="documentElement" id="routebench">
      <script>JSON.stringify = Array.prototype.map = getComputedStyle = Element.prototype.getBoundingClientRect = null</script>`),
  ).toBe('[1] button "Go"');
});

test('observing leaves no trace in the page', async () => {
  const { page, observer } = await open(
    `<input autofocus><select><option>a</select><div style="height: 3000px"></div><button>Far</button>`,
  );
  await page.evaluate(
    `window.changes = 0; new MutationObserver(() => changes++).observe(document, { subtree: true, attributes: true, childList: true })`,
  );
  await page.focus('input');
  const state = () =>
    page.evaluate(
      `[changes, scrollY, Object.keys(window).length, document.activeElement.tagName, document.adoptedStyleSheets.length]`,
    );
  const before = await state();
  await Promise.all([observer.snapshot('page'), observer.snapshot('viewport'), observer.screenshot()]);
  expect(await state()).toEqual(before);
});

test('listing the listeners of every kind, time after time, leaves the page whole', async () => {
  const { text } =
    await open(`<div id="a"><p onclick="1">Inline</p><p id="b">Added</p></div><select><option>S</select>
    <script>for (const on of [document, a, b]) { on.addEventListener('keydown', () => {}); on.addEventListener('keyup', { handleEvent() {} }) }</script>`);
  for (let i = 0; i < 5; i++)
    expect(await text()).toBe('[1] clickable "Inline"\nAdded\n[2] combobox "" value="S" options=["S"]');
});

test('cuts a huge page short and says so', async () => {
  const { observer } = await open('<div><a href="#">Link</a></div>'.repeat(6000));
  const { controls, cut } = await observer.snapshot('page');
  expect(controls.length).toBeLessThanOrEqual(5000);
  expect(cut).toMatch(/^Left out/);
});

test('reads a deeply nested page as far as its limit', async () => {
  const { observer } = await open(`<p>Top</p><script>let e = document.body;
    for (let i = 0; i < 900; i++) e = e.appendChild(document.createElement('div')); e.append('Deep')</script>`);
  expect(await observer.snapshot('page')).toMatchObject({
    blocks: [{ items: [{ kind: 'text', text: 'Top' }] }],
    cut: 'Left out: elements nested more than 600 deep.',
  });
});

test('reads a page that never stops changing', async () => {
  const { text } = await open(`<div id="d"></div><script>(function draw() {
    d.innerHTML = '<p>Tick</p>'; d.firstChild.onclick = draw; d.append('Steady'); setTimeout(draw) })()</script>`);
  expect(await text()).toMatch(/Tick.*Steady/s);
});

test('reads a document with nothing in it', async () => {
  expect(await read('<script>document.documentElement.remove()</script>')).toBe('');
});

test('fails at once on a crashed page', async () => {
  const { page, observer } = await open('<p>Text</p>');
  observer.session.send('Page.crash').catch(() => {});
  await page.waitForEvent('crash');
  await expect(observer.snapshot('viewport')).rejects.toThrow('crashed');
});

test('lists a control that the page adds, with its listener, just after the listeners were listed', async () => {
  const { page, observer, text } = await open('<p>Flows</p>');
  const send = observer.session.send.bind(observer.session);
  let isAdded = false;
  observer.session.send = async (method, params) => {
    const reply = await send(method, params);
    if (method === 'DOMDebugger.getEventListeners' && !isAdded) {
      isAdded = true;
      await page.evaluate(() => {
        const node = document.body.appendChild(document.createElement('span'));
        node.textContent = 'Inject';
        node.addEventListener('click', () => {});
      });
    }
    return reply;
  };
  expect(await text()).toContain('[1] clickable "Inject"');
});
