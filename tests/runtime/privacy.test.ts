import sharp from 'sharp';
import { expect, test } from 'vitest';
import { visit } from '../../src/runtime/visit.js';
import { Secrets } from '../../src/runtime/privacy/secrets.js';
import { shows } from '../../src/runtime/login/shown.js';
import { named, options, sharedBrowser, site } from './stage.js';
import { linesOf } from '../../src/routes/text/page-text.js';

const browser = await sharedBrowser();
const pixels = async (driver) =>
  (
    await sharp(await driver.screenshot())
      .raw()
      .toBuffer()
  ).toString('base64');
const style = '<style>*{font:16px monospace;caret-color:transparent}iframe{height:50px}</style>';

/** A page that shows `text` in every way that a page can. Two texts of one length take the same room. */
async function seenWith(text, guard) {
  const span = `<span class="private">${text}</span>`;
  const other = await site({ '/': style + span });
  const { url } = await site({
    '/': `${style}<p>Public ${span} <b class="private" style="text-transform:uppercase">${text}</b></p>
      <p class="private"><i style="visibility:visible">${text.slice(0, 3)}</i>${text.slice(3)}</p>
      <p hidden>${text}</p><button>Menu ${span}</button><label class="private" for="a">${text}</label><input id="a">
      <input class="private" value="${text}"><input class="private" placeholder="${text}">
      <textarea class="private">${text}</textarea><select><option class="private">${text}</option></select>
      <svg width="200" height="30"><text class="private" y="20">${text}</text></svg>
      <canvas class="private" height="30"></canvas>
      <style>u::after{content:attr(data-x)}</style><u class="private" data-x="${text}"></u>
      <div><template shadowrootmode="closed">${span}</template></div><div id="host"></div>
      <iframe src="${other.url.replace('127.0.0.1', 'localhost')}"></iframe>
      <iframe sandbox srcdoc='${style}${span}'></iframe>
      <script>
        const root = host.attachShadow({ mode: 'closed' });
        root.adoptedStyleSheets = [];
        root.innerHTML = '${span}';
        document.querySelector('canvas').getContext('2d').fillText('${text}', 0, 20);
      </script>`,
  });
  return visit(browser, { url, guard }, options, async (driver) => ({
    text: JSON.stringify(linesOf(await driver.snapshot('page'))),
    image: await pixels(driver),
    checked: await shows(driver.page, `Public ${text}`),
  }));
}

test.each([
  ['a mask', () => ({ mask: ['.private'] })],
  ['a secret', (text) => ({ secrets: new Secrets({ PIN: text }) })],
])('%s leaves no trace in text or pixels, and a check still sees it', async (_name, guardFor) => {
  const [one, two] = [
    await seenWith('maple-4821', guardFor('maple-4821')),
    await seenWith('birch-7356', guardFor('birch-7356')),
  ];
  expect(one.text).toContain('Public');
  expect(one.text).not.toMatch(/maple|4821/i);
  expect(one.image === two.image).toBe(true);
  expect(one.checked).toBe(true);
});

test('with no guard, those two pages do differ', async () => {
  const [one, two] = [await seenWith('maple-4821', {}), await seenWith('birch-7356', {})];
  expect(one.text).toContain('maple-4821');
  expect(one.image === two.image).toBe(false);
});

test('a typed secret reaches the site, and its echoes come back as its name', async () => {
  const secret = 'p@ss "wörd"&1';
  const { url, asked } = await site({
    '/': '<form action="/echo" onsubmit="alert(q.value)"><input name="q" aria-label="Code"></form>',
    '/echo': (request, response) => response.type('text').send(`Got ${request.query.q}`),
  });
  const play = visit(
    browser,
    { url, guard: { secrets: new Secrets({ CODE: secret }) } },
    options,
    async (driver) => {
      await driver.perform({ verb: 'type', target: await named(driver, 'Code'), text: '${CODE}' });
      expect((await named(driver, 'Code')).control.value).toBe('${CODE}');
      await driver.perform({ verb: 'press', key: 'Enter' });
      await driver.settle();
      expect(await driver.snapshot('page')).toMatchObject({
        url: `${url}/echo?q=\${CODE}`,
        blocks: [{ items: [{ kind: 'text', text: 'Got ${CODE}' }] }],
      });
      expect(driver.takeNotices().join()).toContain('said "${CODE}"');
      throw new Error(`Broke at ${driver.page.url()}`);
    },
  );
  await expect(play).rejects.toThrow(`Broke at ${url}/echo?q=\${CODE}`);
  expect(asked).toContain(`/echo?${new URLSearchParams({ q: secret })}`);
});

test('a secret is found cut short, in base64 and in part, and not in its own name', () => {
  const secrets = new Secrets({ PASSWORD: 'password', KEY: 'sk-0123456789abcdefghij' });
  expect(secrets.hide('sk-012… / 3456789abcdefghij / cGFzc3dvcmQ= / ${PASSWORD}')).toBe(
    '${KEY}… / ${KEY} / ${PASSWORD} / ${PASSWORD}',
  );
});

test('a mask that is no selector stops the episode', async () => {
  const { url } = await site({ '/': 'Hello' });
  await expect(
    visit(browser, { url, guard: { mask: ['.a', 'text=Ann'] } }, options, async () => {}),
  ).rejects.toThrow('mask: "text=Ann" is not a CSS selector');
});
