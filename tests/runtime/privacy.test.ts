import sharp from 'sharp';
import { expect, test } from 'vitest';
import { visit } from '../../src/runtime/visit.js';
import { Secrets } from '../../src/runtime/privacy/secrets.js';
import { shows } from '../../src/runtime/login/shown.js';
import { textsOf } from '../../src/browser/snapshot/content.js';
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
async function seenWith(text, policy) {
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
      <span contenteditable>Note ${span}</span><u data-x="${text}" class="private">Sum</u>
      <span role="meter" aria-valuetext="${text}">Used</span>
      <table style="display:inline-table"><tr><td rowspan="2">${span}<td>1<tr><td>2</table>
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
  return visit(browser, { url, policy }, options, async (driver) => ({
    text: JSON.stringify(linesOf(await driver.snapshot('page'))),
    image: await pixels(driver),
    checked: await shows(driver.page, `Public ${text}`),
  }));
}

test.each([
  ['a mask', () => ({ mask: ['.private'] })],
  ['a secret', (text) => ({ secrets: new Secrets({ PIN: text }) })],
])('%s leaves no trace in text or pixels, and a check still sees it', async (_name, policyFor) => {
  const [one, two] = [
    await seenWith('maple-4821', policyFor('maple-4821')),
    await seenWith('birch-7356', policyFor('birch-7356')),
  ];
  expect(one.text).toContain('Public');
  expect(one.text).not.toMatch(/maple|4821/i);
  expect(one.image === two.image).toBe(true);
  expect(one.checked).toBe(true);
});

test('with no policy, those two pages do differ', async () => {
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
    { url, policy: { secrets: new Secrets({ CODE: secret }) } },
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

test('a secret is not found again in its own placeholder, and a part is restored as the part', () => {
  const secrets = new Secrets({ PASSWORD: 'password', KEY: 'sk-0123456789abcdefghij' });
  const hidden = secrets.hide('sk-012… / cGFzc3dvcmQ= / ${PASSWORD}');
  expect(hidden).toBe('${KEY_1to6}… / ${PASSWORD_base64} / ${PASSWORD}');
  expect(secrets.hide(hidden)).toBe(hidden);
  expect(secrets.restore(hidden)).toBe('sk-012… / ${PASSWORD_base64} / password');
});

test('short and regrouped values are hidden, and an earlier value gets a name of its own', () => {
  const first = new Secrets({ cvc: '123', card: '4242424242424242', who: '张三', phone: '5551234567' });
  expect(first.hide('123, 41234, 4242 4242 4242 4242, 欢迎张三, (555) 123-4567')).toBe(
    '${cvc}, 41234, ${card}, 欢迎${who}, (${phone}',
  );
  expect(first.followedBy({ who: '李四' }).hide('张三 李四')).toBe('${earlier_who_3} ${who}');
});

test("a card's last digits and an address's user name are hidden, but not the same name at another domain", () => {
  const secrets = new Secrets().followedBy({ card: '4111222233334444', email: 'ada.l@example.com' });
  expect(secrets.hide('Ending 4444, ada.l, ada.l@other.example')).toBe(
    'Ending ${card_last4}, ${email_user}, ada.l@other.example',
  );
});

/** Shows each value in pieces. Any two sets of values with the same lengths take the same room. */
async function seenInPieces({ card, first, last, code, password }, policy) {
  const groups = card.match(/..../g);
  const { url } = await site({
    '/': `${style}<table><tr>${groups.map((group) => `<td> ${group} </td>`).join('\n')}</table>
      <p>${groups.map((group, at) => `<label>Group ${at + 1} <input size="4" value="${group}"></label>`).join('')}
      <dl><dt>Surname<dd>${last}<dt>Town<dd>Leeds</dl><p>First name: ${first}
      <p>${[...code].map((digit) => `<input size="1" aria-label="Digit" value="${digit}">`).join('')}
      <p>Authorization: Basic ${btoa(`bob:${password}`)}<p><b>Surname</b><span>${first} ${last}</span>`,
  });
  return visit(browser, { url, policy }, options, async (driver) => {
    const snapshot = await driver.snapshot('page');
    return { text: JSON.stringify(snapshot.blocks), image: await pixels(driver) };
  });
}

test('a value that is spread over cells, fields or lines leaves no trace in text or pixels', async () => {
  const seen = (values) => {
    const { card, first, last, code, password } = values;
    return seenInPieces(values, { secrets: new Secrets({ card, name: `${first} ${last}`, code, password }) });
  };
  const one = await seen({
    card: '4111222233334444',
    first: 'Ada',
    last: 'Lovelace',
    code: '905678',
    password: 'maple-tree',
  });
  const two = await seen({
    card: '5500666677778888',
    first: 'Eva',
    last: 'Marchand',
    code: '786590',
    password: 'birch-wood',
  });
  expect(one.text).toMatch(
    /\$\{card_5to8\}.*Leeds.*First name: \$\{name_1to3\}.*Basic Ym9iO\$\{password_base64\}/,
  );
  expect(one.text).toBe(two.text);
  expect(one.image === two.image).toBe(true);
});

test('text that only shares characters with a secret is left as it is, beside the secret itself', async () => {
  const others = ['joanna@northwind-traders.com', 'bob@northwind-traders.com', 'Ada Byron', 'Order 41110'];
  const { url } = await site({
    '/': `<p><b>anna</b>@northwind-traders.com<p><b>Ada</b> <b>Lovelace</b><p>4111 2222 3333 4444
      ${others.map((text) => `<p>${text}</p><button aria-label="Edit ${text}">Edit</button>`).join('')}`,
  });
  const secrets = new Secrets({
    email: 'anna@northwind-traders.com',
    name: 'Ada Lovelace',
    card: '4111222233334444',
  });
  await visit(browser, { url, policy: { secrets } }, options, async (driver) => {
    expect(textsOf(await driver.snapshot('page'))).toEqual([
      '${email}',
      '${name}',
      '${card}',
      ...others.flatMap((text) => [text, `Edit ${text}`]),
    ]);
  });
});

test("a long secret is hidden where the window's edge cuts it, and so is each line of one", async () => {
  const letter = Array.from({ length: 3000 }, (_, at) => `zq${at}`).join(' ');
  const { url } = await site({ '/': `<pre>12 High St\nLondon</pre><p>Dear Sir ${letter} Yours</p>` });
  const secrets = new Secrets({ letter, address: '12 High St\nLondon' });
  await visit(browser, { url, policy: { secrets } }, options, async (driver) => {
    for (const y of [0, 700, 1e6]) {
      await driver.page.evaluate((top) => scrollTo(0, top), y);
      const text = textsOf(await driver.snapshot('viewport')).join('\n');
      expect(text).toMatch(/\$\{letter_\d+to\d+\}/);
      expect(text).not.toMatch(/zq|High|London/);
    }
  });
});

test('masked text that a dialog repeats is hidden, even once its page is gone', async () => {
  const { url } = await site({
    '/': `<p>Send to <span class="private">Maple Birch, balance $1,234.50</span><input class="private" value="pin-7731">
      <button onclick="confirm('Send $1,234.50 to\\nMAPLE with pin-7731?'); location = '/done'">Pay</button>`,
    '/done': 'Send to another?',
  });
  await visit(browser, { url, policy: { mask: ['.private'] } }, options, async (driver) => {
    await driver.perform({ verb: 'click', target: await named(driver, 'Pay') });
    await driver.settle();
    await driver.snapshot('page');
    expect(driver.takeNotices()).toEqual([
      'A dialog asked "Send $[hidden] to\\n[hidden] with [hidden]?" and was answered OK.',
    ]);
  });
});

test('a mask that is no selector stops the episode', async () => {
  const { url } = await site({ '/': 'Hello' });
  await expect(
    visit(browser, { url, policy: { mask: ['.a', 'text=Ann'] } }, options, async () => {}),
  ).rejects.toThrow('mask: "text=Ann" is not a CSS selector');
});
