import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stretchesOf } from '../../../src/browser/snapshot/text-search.js';
import { Secrets } from '../../../src/runtime/privacy/secrets.js';
import { open } from './stage.js';

const countOf = async (driver, words) => (await driver.pointsOnWords(words)).length;

test.each([
  ['ann’s CAFÉ', "At Ann's café", [{ start: 2, length: 9 }]],
  ['Row 18', 'Row 184', []],
  ['art', 'Start', []],
  ['1042', 'INV-1042', [{ start: 4, length: 4 }]],
  ['保存', '请保存文件', [{ start: 1, length: 2 }]],
  ['a.b (c', 'a.b (c) aXb (c', [{ start: 0, length: 5 }]],
])('%s in %s', (words, line, stretches) => expect(stretchesOf(words, line)).toEqual(stretches));

test('whether words are found does not depend on the value of a secret', () => {
  const text = fc.stringMatching(/^[ab1 -]{1,6}$/);
  const found = (words, before, secret, after) =>
    stretchesOf(words, before + secret + after, [
      { start: before.length, end: before.length + secret.length, name: 'KEY' },
    ]).length;
  fc.assert(
    fc.property(
      text,
      text,
      text,
      text,
      text,
      (words, before, one, other, after) =>
        found(words, before, one, after) === found(words, before, other, after),
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('words are found where a person sees them, and nowhere else', async () => {
  const { driver, page } = await open({
    '/': `<p>Save as draft</p><p>Save</p><p>Tea and <b>ca</b>ke, tea and toast</p><input type="submit" value="Order">
      <svg width="200" height="40"><rect width="200" height="40" fill="#eee"/><text x="9" y="20" pointer-events="none">Add tax</text></svg>
      <p hidden>Gone</p><details><summary>More</summary>Folded</details><p style="height:0;overflow:hidden">Clipped</p>
      <input type="password" value="hunter"><div style="position:relative">Under<div style="position:absolute;inset:0;background:#fff"></div></div>
      <div style="position:relative">Card<a href="#" style="position:absolute;inset:0"></a></div>
      <iframe src="OTHER/inner"></iframe><p style="margin-top:2000px">Below</p>`,
    '/inner': `<p onclick="this.textContent = 'Hit'" style="display:inline-block;margin:50px">Framed</p>`,
  });
  const expected = {
    Save: 1,
    tea: 2,
    'and cake': 1,
    Order: 1,
    'Add tax': 1,
    Card: 1,
    Framed: 1,
    Gone: 0,
    Folded: 0,
    Clipped: 0,
    hunter: 0,
    Under: 0,
    Below: 0,
  };
  for (const [words, count] of Object.entries(expected))
    expect(await countOf(driver, words), words).toBe(count);
  await driver.click({ point: (await driver.pointsOnWords('Framed'))[0] });
  expect(await page.frames()[1].textContent('p')).toBe('Hit');
});

test('neither words, find nor wait tells anything of masked or secret text', async () => {
  const page = `<p>Balance <span class="private">9120</span></p><p>Code 48-2193 for room 48</p>
    <table><tr><td>4111</td><td>2222</td><td>3333</td></tr></table><p style="margin-top:2000px" class="private">Diagnosis</p>`;
  const secrets = new Secrets({ CODE: '48-2193', CARD: '411122223333' });
  const { driver } = await open(page, { mask: ['.private'], secrets, timeoutMs: 3000 });
  for (const text of ['9120', 'Balance 9120', 'Diagnosis', '2193', '48-2193', 'Code 48', '2222']) {
    expect(await countOf(driver, text), text).toBe(0);
    await expect(driver.perform({ verb: 'find', text }), text).rejects.toThrow('not on the page');
  }
  for (const text of ['48', '${CODE}', 'Balance']) expect(await countOf(driver, text), text).toBe(1);
  await expect(driver.wait('48-21')).rejects.toThrow('did not appear');
  await driver.wait('Code ${CODE}');
});

/** A list of 300 rows that holds only those in its window. With `delayMs`, they are placeholders for that long. */
const virtualList = (delayMs = 0) => `<p>Open row 184, please</p>
  <div id="pane" style="height:400px;overflow:auto"><div id="all" style="height:6000px;position:relative"></div></div><script>
    const draw = (label) => { const first = Math.floor(pane.scrollTop / 20);
      all.innerHTML = Array.from({ length: Math.min(21, 300 - first) }, (_, at) => '<div style="position:absolute;top:' + (first + at) * 20 + 'px">' + label(first + at) + '</div>').join('') };
    const fill = () => draw((row) => 'Row ' + row); let timer; fill();
    pane.onscroll = ${delayMs} ? () => { draw(() => 'Loading'); clearTimeout(timer); timer = setTimeout(fill, ${delayMs}) } : fill</script>`;

test('find scrolls a virtual list either way, past a mere mention, and puts it back if the text is not there', async () => {
  const { driver, page, text } = await open(virtualList());
  await driver.perform({ verb: 'find', text: 'Row 184' });
  expect(await text()).toMatch(/^Row 184$/m);
  await driver.perform({ verb: 'find', text: 'row 18' });
  expect(await text()).toMatch(/^Row 18$/m);
  const offset = await page.evaluate('pane.scrollTop');
  await expect(driver.perform({ verb: 'find', text: 'Row 300' })).rejects.toThrow('not on the page');
  expect(await page.evaluate('pane.scrollTop')).toBe(offset);
});

test('find waits for rows that begin as placeholders', async () => {
  const { driver, text } = await open(virtualList(120));
  await driver.perform({ verb: 'find', text: 'Row 45' });
  expect(await text()).toMatch(/^Row 45$/m);
});

test('find reaches a line of a long text in a pane, and the end of a feed that loads more', async () => {
  const log = Array.from({ length: 200 }, (_, at) => `step ${at} passed`).join('\n');
  const { driver } =
    await open(`<div style="height:1500px"></div><pre style="height:100px;overflow:auto">${log}</pre><script>let posts = 0;
    onscroll = () => { if (scrollY + innerHeight > document.body.offsetHeight - 20) setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<p style="height:900px">Post ' + ++posts), 30) }</script>`);
  for (const text of ['step 150', 'Post 3']) {
    await driver.perform({ verb: 'find', text });
    expect(await countOf(driver, text), text).toBe(1);
  }
});

test('find reaches a row of a list that scrolls only under the mouse', async () => {
  const rows = Array.from({ length: 24 }, (_, hour) => `<div>Hour ${hour}</div>`).join('');
  const { driver } =
    await open(`<style>#hours { height: 100px; overflow: hidden } #hours:hover { overflow-y: auto }</style>
    <div id="hours" style="margin: 50px">${rows}</div>`);
  await driver.perform({ verb: 'find', text: 'Hour 19' });
  expect(await countOf(driver, 'Hour 19')).toBe(1);
});

test('scrolling skips no row of a list that the box round it cuts short, and find reaches them', async () => {
  const rows = Array.from({ length: 30 }, (_, at) => `<div style="height: 20px">Part ${at}</div>`).join('');
  const { driver, text, point } = await open(`<div style="position: relative; height: 60px; overflow: hidden">
    <div style="position: absolute; width: 200px; height: 240px; overflow: auto">${rows}</div><p style="height: 9px; width: 50px"></div>`);
  await driver.perform({ verb: 'scroll', direction: 'down', target: await point('p') });
  expect(await text()).toMatch(/^Part 3$/m);
  await driver.perform({ verb: 'find', text: 'Part 14' });
  expect(await countOf(driver, 'Part 14')).toBe(1);
});
