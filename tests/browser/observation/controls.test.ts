import { expect, test } from 'vitest';
import { shadow, usePages } from './pages.js';

const { open, read, serve } = usePages();

test('lists controls in nested and slotted roots once, where they are drawn', async () => {
  const inner = shadow('open', '<button>Deep</button>');
  expect(await read(shadow('open', `${inner}<slot></slot><p>After</p>`, '<a href="#">Slotted</a>'))).toBe(
    '[1] button "Deep"\n[2] link "Slotted"\nAfter',
  );
});

test('reads closed roots made by markup, by script, inside each other and after a first look', async () => {
  const { page, text } = await open(
    `${shadow('closed', `${shadow('closed', '<button>Inner</button>')}<button><slot></slot></button>`, 'Slotted')}
     <div id="late" style="height: 40px">Loading</div>`,
  );
  expect(await text()).toBe('[1] button "Inner"\n[2] button "Slotted"\nLoading');
  await page.evaluate(`late.attachShadow({ mode: 'closed' }).innerHTML = '<button>Late</button>'`);
  expect(await text()).toMatch(/\[3\] button "Late"$/);
});

test('finds a closed root among many possible hosts, and a banner hung on the end of a long page', async () => {
  const banner = shadow('closed', '<button style="position: fixed; top: 0">Accept</button>');
  const html = `${'<p>Line</p>'.repeat(400)}${banner}`;
  expect(await read(html, 'page')).toContain('button "Accept"');
  expect(await read(html)).toContain('button "Accept"');
});

test('lists an anchor with no address inside a clickable row, and only once if it is all of the row', async () => {
  const text = await read(`<div style="cursor: pointer"><a>INV-58</a> <span>Draft</span></div>
    <div style="cursor: pointer"><a>Next</a></div>`);
  expect(text).toMatch(/\[\d\] clickable "INV-58"/);
  expect(text.match(/Next/g)).toHaveLength(1);
  expect(text).toMatch(/\[\d\] clickable "Next"/);
});

test('lists what only a script makes clickable, but not a root that delegates', async () => {
  const { page, text } =
    await open(`<div id="root"><p id="a">Property</p><div id="b">Listener</div><a>Anchor</a>
    <p>Plain</p><span style="cursor: pointer">Hand <b>cursor</b></span><p ondrop="1">Bin</p></div>
    <script>a.onclick = f = () => {}; for (const on of [b, root, document.body]) on.addEventListener('click', f)</script>`);
  expect(await text()).toBe(
    '[1] clickable "Property"\n[2] clickable "Listener"\n[3] clickable "Anchor"\nPlain\n[4] clickable "Hand cursor"\n[5] clickable "Bin"',
  );
  await page.evaluate('a.onclick = null');
  expect(await text()).toMatch(/^Property\n/);
});

test('numbers the items of a list that listens for them, and the regions of an image map', async () => {
  const { text, click, page } =
    await open(`<ul onclick="1"><li>One<li>Two</ul><progress value="3" max="10"></progress>
    <img usemap="#m" width="200" height="100" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
    <map name="m"><area href="#north" alt="North" shape="circle" coords="30,30,20"></map>`);
  expect(await text()).toBe(
    '[1] clickable "One"\n[2] clickable "Two"\n3 of 10\n[3] image ""\n[4] link "North"',
  );
  await click('North');
  await page.waitForURL(/#north$/);
});

test.each(['opacity: 0; position: absolute', 'display: none', 'position: absolute; left: -9999px'])(
  'boxes a checkbox hidden by "%s" on its label, and a click avoids the link in it',
  async (style) => {
    const { page, find, click, text } = await open(`<input type="checkbox" id="c" style="${style}">
      <label for="c">I accept <a href="#terms">the very long terms</a></label>`);
    expect(await text()).toBe(
      '[1] checkbox "I accept the very long terms" unchecked\n[2] link "the very long terms"',
    );
    expect((await find('I accept the very long terms')).box).toEqual(
      await page.locator('label').boundingBox(),
    );
    await click('I accept the very long terms');
    expect(await text()).toContain('terms" checked');
  },
);

test('offers nothing covered or inert, but keeps what is under a click-through layer', async () => {
  const frame = `<iframe src="${serve('<p>Framed text</p><button>Framed</button>', 'localhost')}"></iframe>`;
  const page = `<p>Text</p><button>Under</button>${frame}<p style="margin-top: 2000px"><button>Far</button></p>`;
  const layer = (style: string) =>
    `<div style="position: fixed; inset: 0; background: #0008; ${style}"><button style="pointer-events: auto; margin: 400px">Top</button></div>`;
  for (const scope of ['viewport', 'page'] as const)
    expect(await read(page + layer(''), scope)).toBe('[1] button "Top"');
  expect(await read(page + layer('pointer-events: none'))).toMatch(
    /Text.*"Under".*Framed text.*"Framed".*"Top"/s,
  );
  expect(await read(`<div inert><button>Off</button>${frame}</div>`)).toBe('Off\n\nFramed text\nFramed');
  expect(
    await read(`${page}<dialog id="d"><button>OK</button></dialog><script>d.showModal()</script>`, 'page'),
  ).toBe('[1] button "OK" focused');
});

test('leaves out the part of a frame that its parent covers', async () => {
  const frame = serve(
    '<button>Hidden</button><p style="margin-top: 80px"><button>Shown</button>',
    'localhost',
  );
  expect(
    await read(
      `<iframe src="${frame}"></iframe><div style="position: fixed; inset: 0; height: 60px; background: red"></div>`,
    ),
  ).toBe('[1] button "Shown"');
});

test('names icon buttons by tooltip, title or alt text, and keeps those with no name', async () => {
  const { text, click, page } =
    await open(`<style>#z { all: unset; position: absolute; top: 99px; width: 0; height: 0 }
    #z::before { content: ''; position: absolute; width: 20px; height: 20px; background: red }</style>
    <button title="Print">⎙</button><button><svg width="9" height="9"><title>Share</title></svg></button>
    <a href="#"><img alt="Home" width="20" height="20"></a><button><i class="fa fa-trash"></i></button>
    <button id="z" aria-label="Drawn" onclick="document.title = 'hit'"></button>`);
  expect(await text()).toBe(
    '[1] button "Print"\n[2] button "Share"\n[3] link "Home"\n[4] button "" icon="trash"\n[5] button "Drawn"',
  );
  await click('Drawn');
  expect(await page.title()).toBe('hit');
});

test('reports live state, and never a password', async () => {
  const { page, text, observer } =
    await open(`<label><input type="checkbox"> Gift</label><label>City <input id="c" value="Old"></label>
    <input type="password" value="marker-71"><button disabled>Pay</button><details><summary>More</summary>Folded</details>
    <select aria-label="Size"><option>S<option selected>M</select><div contenteditable>Draft</div>`);
  await page.check('[type=checkbox]');
  await page.fill('#c', 'New');
  expect((await text()).split('\n')).toEqual([
    '[1] checkbox "Gift" checked',
    '[2] textbox "City" value="New" focused',
    '[3] textbox "" filled type=password',
    '[4] button "Pay" disabled',
    '[5] button "More" collapsed',
    '[6] combobox "Size" value="M" options=["S","M"]',
    '[7] textbox "" value="Draft"',
  ]);
  expect(JSON.stringify(await observer.snapshot('page'))).not.toContain('marker-71');
});

test("a select's options can be seen and clicked, and the layout holds still", async () => {
  const { page, click, find, text } = await open(
    `<select aria-label="Size"><option>Small<option>Extra large</select><button>Next</button>`,
  );
  const boxes = async () => [(await find('Size')).box, (await find('Next')).box];
  const before = await boxes();
  await click('Size');
  expect(await boxes()).toEqual(before);
  await click('Extra large');
  expect(await text()).toContain('combobox "Size" value="Extra large" focused options');
  expect(await page.evaluate('document.adoptedStyleSheets.length + document.getAnimations().length')).toBe(0);
});

test('aims at the node observed, or says why it cannot', async () => {
  const { page, observer, find } =
    await open(`<button id="a">A</button><button id="b">B</button><button id="c">C</button>
    <p style="margin-top: 3000px"><button id="far">Far</button>`);
  const [a, b, c, far] = [await find('A'), await find('B'), await find('C'), await find('Far', 'page')];
  const hit = async (control) =>
    page.evaluate(({ x, y }) => document.elementFromPoint(x, y)?.id, await observer.pointFor({ control }));
  await page.evaluate(
    `a.before(document.createElement('textarea')); b.replaceWith(b.cloneNode(true)); c.disabled = true`,
  );
  expect([await hit(far), await hit(a)]).toEqual(['far', 'a']);
  await expect(hit(b)).rejects.toThrow('no longer');
  await expect(hit(c)).rejects.toThrow('disabled');
  await page.evaluate(
    `document.body.appendChild(document.createElement('div')).style = 'position: fixed; inset: 0'`,
  );
  await expect(hit(a)).rejects.toThrow('covered');
  await page.goto(serve('<button>A</button>', 'localhost'));
  await expect(hit(a)).rejects.toThrow('no longer');
  expect((await find('A')).id).toBe(1);
});

test('a card that opens with an avatar is not named by its initials alone', async () => {
  const card = `<div style="cursor: pointer" onclick=""><p>NW</p><p>Night baker</p><p>Full time</p><button>Save</button></div>`;
  expect(await read(card)).toBe('[1] clickable "NW Night baker"\nFull time\n[2] button "Save"');
});
