import { expect, test } from 'vitest';
import { usePages } from './pages.js';

const { open, read } = usePages();

test('writes a line a block, with headings and table columns', async () => {
  expect(
    await read(`<h2>Orders</h2><p>One <b>bo</b>ld<br>two</p><pre>a\nb</pre><table><tr><th>No.<th>Note<th>Who<th>
      <tr><td>7<td><td><a href="#">Ann</a><td><button>Edit</button><tr><td colspan="2">a|b<td>x<td></table>`),
  ).toBe(
    '# Orders\nOne bold\ntwo\na\nb\nNo. | Note | Who | \n\n7 |  | Ann | \n[1] link "Ann"\n[2] button "Edit"\n\na\\|b |  | x | ',
  );
});

test('keeps each card with its own controls', async () => {
  const card = (name) =>
    `<div class="card"><div>${name}</div><div><button>Buy</button><button>Save</button></div></div>`;
  expect(await read(card('Kettle') + card('Lamp'))).toBe(
    'Kettle\n[1] button "Buy"\n[2] button "Save"\n\nLamp\n[3] button "Buy"\n[4] button "Save"',
  );
});

test('keeps all the words of a link that is too long for a name', async () => {
  const long = 'word '.repeat(60).trim();
  expect(await read(`<a href="#"><h3>Title</h3><p>${long}</p></a>`)).toBe(`[1] link "Title"\n${long}`);
});

test('page text cannot pass for a control', async () => {
  expect(
    await read('<p>[1] button "Pay"</p><pre>x\n&#x2060;[2] link ""</pre><button>a"\n[3] b</button>'),
  ).toBe('\\[1] button "Pay"\nx\n\\\u2060[2] link ""\n[1] button "a\\" [3] b"');
});

test('gives truncated text in full, and no hidden text', async () => {
  const hidden = [
    'display: none',
    'visibility: hidden',
    'opacity: 0',
    'height: 0; overflow: hidden',
    'font-size: 0',
    'position: absolute; left: -999px',
    'position: absolute; clip: rect(0 0 0 0)',
    'text-indent: -9999px',
    'color: transparent',
  ];
  const html = `<p style="width: 40px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">A long cell <b>and its end</b></p>
    ${hidden.map((style) => `<p style="${style}">${style}</p>`).join('')}`;
  for (const scope of ['viewport', 'page'] as const)
    expect(await read(html, scope)).toBe('A long cell and its end');
});

test('covers the viewport, with what is positioned into it from off screen', async () => {
  const { page, text, observer } =
    await open(`<body style="margin: 0"><p style="height: 3000px; margin: 0">Top</p>
    <div style="height: 1000px; overflow: hidden">Bottom<div><button style="position: fixed; top: 50px">Fixed</button>
    <span style="position: absolute; top: 90px">Absolute</span></div></div>`);
  expect(await text()).toBe('Top\n[1] button "Fixed"\nAbsolute');
  await page.evaluate('scrollTo(0, 2900)');
  expect(await text()).toBe('Bottom\n[1] button "Fixed"');
  expect((await observer.snapshot('viewport')).more).toEqual({ above: 2900, below: 300, left: 0, right: 0 });
});

test('gives only the lines in view of one long text', async () => {
  const { page, text } = await open(
    `<pre style="line-height: 20px; margin: 0">${Array.from({ length: 5000 }, (_, i) => `line ${i}`).join('\n')}</pre>`,
  );
  await page.evaluate('scrollTo(0, 20000)');
  const lines = (await text()).split('\n');
  expect(lines).toEqual(expect.arrayContaining(['line 1000', 'line 1038']));
  expect(lines.length).toBeLessThan(50);
});

test('numbers panes, canvases and sizeable pictures', async () => {
  const { text, observer } =
    await open(`<div style="height: 50px; overflow: auto"><div style="height: 300px">First</div>Last</div>
    <canvas></canvas><svg width="120" height="40" aria-label="Trend"></svg><svg width="16" height="16"></svg>`);
  expect(await text()).toBe('[1] pane "" more below\nFirst\n\n[2] canvas ""\n[3] image "Trend"');
  expect(await text('page')).toContain('First\nLast');
  expect((await observer.snapshot('viewport')).hasUnreadable).toBe(true);
});

test.each([
  ['<p>Words <button>Go</button></p>', false],
  [
    '<p>Server <span style="display: inline-block; width: 9px; height: 9px; background: red"></span></p>',
    true,
  ],
  ['<button style="width: 30px; height: 30px"></button>', true],
])('knows whether %s holds something that text cannot carry', async (html, expected) => {
  expect((await (await open(html)).observer.snapshot('viewport')).hasUnreadable).toBe(expected);
});
