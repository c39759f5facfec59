import { expect, test } from 'vitest';
import { open } from './stage.js';

const words = async (driver, text) => ({ point: (await driver.pointsOnWords(text))[0], isOnWords: true });

test('a click may use the right button or hold keys, which are let go afterwards', async () => {
  const { driver, page, spot } = await open(`<button>Plan</button><script>seen = [];
    onclick = oncontextmenu = (e) => { e.preventDefault(); seen.push([e.type, e.shiftKey, e.ctrlKey || e.metaKey].join()) }</script>`);
  const target = await spot('Plan');
  await driver.perform({ verb: 'right_click', target });
  await driver.perform({ verb: 'click', target, hold: 'ctrl+Shift' });
  await driver.click(target);
  expect(await page.evaluate('seen')).toEqual([
    'contextmenu,false,false',
    'click,true,true',
    'click,false,false',
  ]);
});

test.each(['Control', 'Shift'])(
  'with %s held, the page gets a click on a link or a form, and the tab that opens is followed',
  async (hold) => {
    const { driver, page, spot } = await open(`<a href="/file" onclick="clicks++">File</a>
    <form action="/send"><button onclick="clicks++">Send</button></form><script>clicks = 0</script>`);
    const paths = [];
    for (const name of ['File', 'Send']) {
      await driver.perform({ verb: 'click', target: await spot(name), hold });
      await driver.settle();
      paths.push(new URL(driver.page.url()).pathname);
      await driver.perform({ verb: 'back' });
      await driver.settle();
    }
    expect([await page.evaluate('clicks'), paths]).toEqual([2, ['/file', '/send']]);
  },
);

test('a key is pressed as often as asked, up to a limit', async () => {
  const { driver, page } = await open('<input type="range" value="0" autofocus>');
  await driver.perform({ verb: 'press', key: 'ArrowRight', times: 8 });
  await expect(driver.perform({ verb: 'press', key: 'ArrowRight', times: 51 })).rejects.toThrow('at most 50');
  expect(await page.inputValue('input')).toBe('8');
});

const SPLITTER = `<div role="separator" tabindex="0" aria-label="Split" style="position:fixed;left:200px;width:6px;height:300px;background:#999"></div>
  <script>const bar = document.querySelector('div');
    bar.onpointerdown = (down) => { const from = bar.offsetLeft; onpointermove = (e) => (bar.style.left = from + e.x - down.x + 'px') };
    onpointerup = () => (onpointermove = null)</script>`;

test('a drag by a distance goes exactly that far, or to the edge of the window, and says what moved', async () => {
  const { driver, page, point } = await open(SPLITTER);
  const dragBy = async (dx) => driver.perform({ verb: 'drag_by', target: await point('div'), dx, dy: 0 });
  await dragBy(47);
  await dragBy(-3);
  expect(await page.evaluate('bar.offsetLeft')).toBe(244);
  expect(driver.takeNotices()).toEqual([
    'What you dragged moved 47 px right.',
    'What you dragged moved 3 px left.',
  ]);
  await dragBy(5000);
  expect(driver.takeNotices()[0]).toContain('edge of the window');
});

test('a path is one stroke through each of its places, which must be in view together', async () => {
  const { driver, page, spot } =
    await open(`<body style="margin:0"><canvas aria-label="Pad" width="200" height="200"></canvas>
    <p style="margin-top:2000px"><button>Far</button></p><script>seen = [];
    onpointerdown = onpointerup = (e) => seen.push(e.type); onpointermove = (e) => e.buttons && seen.push(e.x + ' ' + e.y)</script>`);
  const { control } = await spot('Pad');
  const path = [
    { control, at: { x: 0.1, y: 0.1 } },
    { point: { x: 180, y: 20 } },
    { control, at: { x: 0.5, y: 0.9 } },
  ];
  await driver.perform({ verb: 'drag_path', path });
  const corners = (await page.evaluate('seen')).filter((each) => /pointer|^180 20$|^100 180$/.test(each));
  expect([...new Set(corners)]).toEqual(['pointerdown', '180 20', '100 180', 'pointerup']);
  const apart = [await spot('Far'), await spot('Pad')];
  await expect(driver.perform({ verb: 'drag_path', path: apart })).rejects.toThrow('not all in view');
});

const rows = (
  grip,
) => `<style>li { height: 40px; width: 400px } b { display: inline-block; width: 20px; cursor: ${grip} }</style>
  <ul>${['Ann', 'Bob', 'Cy'].map((name) => `<li role="option"><div><b>::</b><span>${name}</span> works in the long-range planning department</div></li>`).join('')}</ul>
  <script>let held; onpointerdown = (e) => { if (e.target.matches('b')) { held = e.target.closest('li'); e.preventDefault() } };
    onpointerup = (e) => { if (held) e.target.closest('li').after(held); held = null }</script>`;
const rowOf = async (driver, name) => ({
  control: (await driver.snapshot('viewport')).controls.find((each) => each.name.includes(name)),
});

test('a row is dragged by its grip, whether it is named by number or by words', async () => {
  const { driver, page } = await open(rows('grab'));
  await driver.drag(await rowOf(driver, 'Ann'), await rowOf(driver, 'Cy'));
  expect(driver.takeNotices()).toEqual(['What you dragged moved 80 px down.']);
  await driver.snapshot('viewport');
  await driver.drag(await words(driver, 'Bob'), await words(driver, 'Cy'));
  expect(await page.locator('span').allTextContents()).toEqual(['Cy', 'Bob', 'Ann']);
});

test('a drop follows its list when a notice pushes that down on the way', async () => {
  const { driver, page } =
    await open(`<div id="notice" style="height: 40px" hidden>Unsaved</div>${rows('grab')}
    <script>onpointermove = (e) => { if (held && !held.contains(e.target)) notice.hidden = false }</script>`);
  await driver.drag(await rowOf(driver, 'Ann'), await rowOf(driver, 'Cy'));
  expect(await page.locator('span').allTextContents()).toEqual(['Bob', 'Cy', 'Ann']);
});

test('a drop does not follow a row that makes way, though its parts inherit the grab cursor', async () => {
  const row = (name: string) =>
    `<div role="button" style="height: 50px; cursor: grab; user-select: none"><i>⠿</i> <span>${name}</span></div>`;
  const { driver, page, spot } = await open(`<main>${row('Ann') + row('Bob')}</main><script>
    const bob = document.querySelector('main').lastChild;
    onpointermove = ({ buttons, y }) => buttons && (bob.style.translate = y > 58 ? '0 -50px' : '');
    onpointerup = ({ y }) => (document.title = y > 58 ? 'Moved' : 'Put back');
  </script>`);
  await driver.drag(await spot('⠿ Ann'), await spot('⠿ Bob'));
  expect(await page.title()).toBe('Moved');
});

test('a drag of a row that only selects text fails, and one between points may select it', async () => {
  const { driver } = await open(rows('auto'));
  await expect(driver.drag(await rowOf(driver, 'Ann'), await rowOf(driver, 'Cy'))).rejects.toThrow(
    'Nothing moved',
  );
  await driver.click({ point: { x: 900, y: 500 } });
  await driver.drag({ point: { x: 100, y: 25 } }, { point: { x: 300, y: 25 } });
  expect(driver.takeNotices()).toEqual([expect.stringContaining('selected text')]);
});

test('scrolling shows every row, though a bar sticks only on the way', async () => {
  const lines = Array.from({ length: 80 }, (_, at) => `<div style="height:24px">Order ${at}</div>`).join('');
  const { driver, text } = await open(`<body style="margin:0"><p style="height:70px">Sale</p>
    <div style="position:sticky;top:0;height:220px;background:#eee">Search</div>${lines}`);
  const seen = new Set((await text()).match(/Order \d+/g));
  while (
    await driver.scroll('down').then(
      () => true,
      () => false,
    )
  )
    for (const line of (await text()).match(/Order \d+/g)) seen.add(line);
  expect(seen.size).toBe(80);
});

test.each([
  ['scrolls it', 'pane.scrollTop += e.deltaY'],
  [
    'shifts its content by a notch',
    "list.style.top = Math.min(0, list.offsetTop - Math.sign(e.deltaY) * 40) + 'px'",
  ],
])('a pane in a corner scrolls a step down and up again, when the wheel %s', async (_, onWheel) => {
  const lines = Array.from({ length: 60 }, (_, at) => `<div style="height:20px">Entry ${at}</div>`).join('');
  const { driver, page } =
    await open(`<div id="pane" style="position:relative;width:280px;height:200px;overflow:hidden">
    <div id="list" style="position:absolute;top:0">${lines}</div></div><script>pane.onwheel = (e) => { e.preventDefault(); ${onWheel} }</script>`);
  const offset = () => page.evaluate('pane.scrollTop - list.offsetTop');
  await driver.scroll('down');
  expect(await offset()).toBeGreaterThan(150);
  expect(await offset()).toBeLessThan(200);
  await driver.scroll('up');
  expect(await offset()).toBe(0);
  await expect(driver.scroll('up')).rejects.toThrow('already at its top');
});

test.each([
  ['is clicked', 'Ann', true],
  ['is not clicked for another person', 'Bob', false],
])('a control that was drawn again when a toast expired %s', async (_, name, isClicked) => {
  const card = (who) => `<p>${who}</p><button onclick="hit = true">Archive</button><p>Joined in May</p>`;
  const { driver, page, spot } = await open(`<script>hit = false</script>${card('Ann')}<p>Saved.</p>`);
  const target = await spot('Archive');
  await page.evaluate((html) => (document.body.innerHTML = html), card(name));
  const isDone = await driver.click(target).then(
    () => true,
    () => false,
  );
  expect([isDone, await page.evaluate('hit')]).toEqual([isClicked, isClicked]);
});
