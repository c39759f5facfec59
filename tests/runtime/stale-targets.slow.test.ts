import { describe, expect, test } from 'vitest';
import { routes } from '../../src/routes/index.js';
import { playWith } from '../agent/scripted.js';
import { usePages } from '../browser/observation/pages.js';
import { drive } from './shorthand.js';

const pages = usePages();
const REFUSED = /changed or is no longer on the page/;

/** `fill` puts other names into the same nodes. The address says whose row was acted on. */
const list = (row, names = ['Ann', 'Bob', 'Cyd']) => `<div id="list">${names.map(row).join('')}</div><script>
  const cells = () => [...document.querySelectorAll('b, input')];
  window.fill = (...names) => cells().forEach((cell, at) => cell.matches('b') ? cell.textContent = names[at] : cell.value = names[at]);
  window.archive = (at) => location.hash = cells()[at].value ?? cells()[at].textContent;
</script>`;
const button = (at) => `<button id="row${at}" onclick="archive(${at})">Archive</button>`;
const item = (name, at) => `<li><b>${name}</b> ${button(at)}</li>`;

async function open(html) {
  const { page } = await pages.open(html);
  const driver = await drive(page);
  const buttons = async () =>
    (await driver.snapshot('viewport')).controls
      .filter(({ role }) => role === 'button')
      .map((control) => ({ control }));
  return { page, driver, buttons, archived: () => page.evaluate('decodeURI(location.hash.slice(1))') };
}

test.each(routes.map(({ name }) => name))(
  'on %s, a run archives the row that the model saw, or none',
  async (route) => {
    const html = list(
      (
        name,
        at,
      ) => `<li style="position:absolute;top:${100 * at}px;left:0;width:200px;height:40px"><b>${name}</b>
    <button id="row${at}" onclick="archive(${at})" style="position:absolute;left:100px;top:0;width:100px;height:40px">Archive</button></li>`,
    );
    const reply =
      {
        anchors: 'click(e2)',
        selectors: '{"action":"click","selector":"#row1"}',
        pixels: 'click(150, 120)',
        assisted: 'click(150, 120, "Archive")',
      }[route] ?? 'click(2)';
    const onCall = (tab) => tab.evaluate(`fill('New', 'Ann', 'Bob')`);
    const { steps } = await playWith(route, html, [reply, 'finish("42")'], {}, { onCall });
    const isPoint = /pixels|assisted/.test(route);
    expect(steps[0].result).toMatch(isPoint ? REFUSED : 'ok');
    expect(/^Page: [^#\n]*#?(.*)/m.exec(steps[1].prompt)[1]).toBe(isPoint ? '' : 'Bob');
  },
);

describe.each(
  Object.entries({
    'list items': item,
    'cards with a form': (name, at) =>
      `<div class="card"><b>${name}</b><form onsubmit="return false">Note ${button(at)}</form></div>`,
    'the cells of a grid': (name, at) => `<b>${name}</b>${button(at)}`,
    'rows of fields': (name, at) => `<li><input value="${name}"> ${button(at)}</li>`,
    'bare buttons': (name, at) => `<button onclick="archive(${at})"><b>${name}</b></button>`,
  }),
)('among %s', (_, row) => {
  test('an action never lands on the row that took the place of its own', async () => {
    const { page, driver, buttons, archived } = await open(list(row, ['Ann', 'Bob', 'Cyd', 'Dee']));
    const [, bob, , dee] = await buttons();
    await page.evaluate(`fill('Eve', 'Ann', 'Bob', 'Cyd')`);
    await expect(driver.click(dee)).rejects.toThrow(REFUSED);
    await page.evaluate(`fill('Ann', 'Dee', 'Bob', 'Cyd')`);
    await driver.click(bob);
    expect(await archived()).toBe('Bob');
  });
});

test("a list's only row is checked too, in a shadow root as well", async () => {
  const { page, driver, buttons } = await open(`<div id="host"></div><script>
    host.attachShadow({ mode: 'open' }).innerHTML = '<li><b>Bob</b> <button>Archive</button></li>'</script>`);
  const [bob] = await buttons();
  await page.evaluate(`host.shadowRoot.querySelector('b').firstChild.data = 'Ann'`);
  await expect(driver.click(bob)).rejects.toThrow(REFUSED);
});

test('both ends of a drag, a hover and a point beside a control are checked', async () => {
  const { page, driver, buttons } = await open(list(item));
  const [ann, , cyd] = await buttons();
  const beside = { point: { x: 600, y: cyd.control.box.y + 5 } };
  for (const action of [
    { verb: 'drag', from: ann, to: cyd },
    { verb: 'drag', from: cyd, to: ann },
    { verb: 'hover', target: cyd },
    { verb: 'click', target: beside },
  ]) {
    await page.evaluate(`fill('Ann', 'Bob', 'Eve')`);
    await expect(driver.perform(action)).rejects.toThrow(REFUSED);
  }
});

test('amounts may tick, and a row that never stands still is refused only once', async () => {
  const { page, driver, buttons, archived } = await open(
    list((name, at) => item(name, at).replace('</b>', '</b><p>0:59</p>')),
  );
  const say = (text) => page.evaluate((text) => (document.querySelectorAll('p')[1].textContent = text), text);
  let [, bob] = await buttons();
  await say('0:58');
  await driver.click(bob);
  [, bob] = await buttons();
  await say('typing');
  await expect(driver.click(bob)).rejects.toThrow(REFUSED);
  [, bob] = await buttons();
  await say('away');
  await page.evaluate(`fill('Ann', 'Cyd', 'Bob')`);
  await driver.click(bob);
  expect(await archived()).toBe('Bob');
});

test.each([
  ['its own name', `<button onclick="location.hash = 'done'">Stop at <i>100</i></button>`],
  [
    'the text between it and its twin',
    `<button>Go</button><p>Try <i>100</i></p><button onclick="location.hash = 'done'">Go</button>`,
  ],
  [
    'the first cell of its row',
    `<table><tr><td><i>100</i> ms<td><button onclick="location.hash = 'done'">Go</button></table>`,
  ],
])('a control is refused only once if %s never stands still', async (_, html) => {
  const { page, driver, buttons, archived } = await open(html);
  async function clickLate() {
    const target = (await buttons()).at(-1);
    await page.evaluate(`document.querySelector('i').textContent++`);
    await driver.click(target);
  }
  await expect(clickLate()).rejects.toThrow(REFUSED);
  await clickLate();
  expect(await archived()).toBe('done');
});

test.each([
  [
    ['Ann', 'Bob'],
    ['Ann', 'Cyd'],
    ['Ann', 'Dee'],
  ],
  [['Bob'], ['Cyd'], ['Dee']],
  [
    ['Ann 100', 'Bob 100'],
    ['Ann 101', 'Bob 101'],
    ['Ann 102', 'Cyd 102'],
  ],
])('a row that is replaced after a refusal is refused again (%j)', async (first, ...later) => {
  const { page, driver, buttons } = await open(list(item, first));
  for (const names of later) {
    const target = (await buttons()).at(-1);
    await page.evaluate(`fill(...${JSON.stringify(names)})`);
    await expect(driver.click(target)).rejects.toThrow(REFUSED);
  }
});

test('a lone card that shows its next record is refused, once, and a line that comes or goes is no such change', async () => {
  const { page, driver, buttons, archived } = await open(
    `<div><a href="/who"><b>Ann</b></a><p>Asks for a refund</p><i>Loading</i><button>Reject</button>${button(0)}</div>
    ${list(() => '', [])}`,
  );
  async function archiveAfter(script) {
    const target = (await buttons()).at(-1);
    await page.evaluate(script);
    await driver.click(target);
    return archived();
  }
  expect(await archiveAfter(`document.querySelector('i').remove()`)).toBe('Ann');
  expect(await archiveAfter(`location.hash = ''; document.querySelector('p').after('Urgent')`)).toBe('Ann');
  await expect(archiveAfter(`fill('Bob')`)).rejects.toThrow(REFUSED);
  expect(await archived()).toBe('Ann');
  expect(await archiveAfter(`document.querySelector('p').textContent = 'Is typing'`)).toBe('Bob');
});

test('editing the fields above a button does not make it stale', async () => {
  const { driver, archived } = await open(
    `<input aria-label="Name" value="Ann"><button onclick="this.textContent = 'Hide'">Show</button>
    <button onclick="location.hash = 'saved'">Save</button>`,
  );
  const [name, show, save] = (await driver.snapshot('viewport')).controls.map((control) => ({ control }));
  await driver.type(name, 'Bob');
  await driver.click(show);
  await driver.click(save);
  expect(await archived()).toBe('saved');
});

test("a control that is drawn again is followed, but not into another dialog's words", async () => {
  const { page, driver, buttons, archived } = await open(
    `<p>Drop Bob?</p><button onclick="location.hash = 'ok'">OK</button>`,
  );
  const [ok] = await buttons();
  await page.evaluate(`document.body.innerHTML += ''`);
  await driver.click(ok);
  expect(await archived()).toBe('ok');
  await page.evaluate(`document.body.innerHTML = document.body.innerHTML.replace('Bob', 'Ann')`);
  await expect(driver.click(ok)).rejects.toThrow(/no longer on the page/);
});

test.each(['Saved', 'Saved <button>Undo</button>'])(
  'the last control is followed when the page is drawn again without its toast: %s',
  async (toast) => {
    const html = `<h1>People</h1><button onclick="location.hash = 'Ann'">Open Ann</button>`;
    const { page, driver, buttons, archived } = await open(
      `${html}<div style="position: fixed; bottom: 0">${toast}</div>`,
    );
    const [ann] = await buttons();
    await page.evaluate((html) => (document.body.innerHTML = html), html);
    await driver.click(ann);
    expect(await archived()).toBe('Ann');
  },
);

test('a page that has not changed is not read again before an action', async () => {
  const { driver, buttons } = await open(list(item));
  const [, bob] = await buttons();
  const before = driver.lastSnapshot;
  await driver.click(bob);
  expect(driver.lastSnapshot).toBe(before);
});
