import { expect, test } from 'vitest';
import { button, GOAL, onDevice, redBox, TAG } from './on-device.js';

const PHONE = 'Pixel 7';
const sheet = (width: number, height: number) => `<div style="width:${width}px;height:${height}px"></div>`;

test('two clicks stay single taps, and a double click is a double tap', async () => {
  const { driver, spot, events } = await onDevice(PHONE, TAG + GOAL);
  const kinds = async () => (await events()).map((event) => event.split(' ')[0]).join(' ');
  const go = await spot('Go');
  await driver.click(go);
  await driver.click(go);
  expect(await kinds()).toBe('touchstart click touchstart click');
  await driver.click(go, 2);
  expect(await kinds()).toMatch(/^touchstart .*click dblclick$/);
});

test('a desktop device keeps its mouse', async () => {
  const { driver, spot, events } = await onDevice('Desktop Chrome HiDPI', GOAL);
  await driver.click(await spot('Go'));
  expect(await events()).toEqual(['click 240,320']);
});

test('hover opens a menu and presses nothing, and a field is tapped before it is typed in', async () => {
  const menu = '<style>p{display:none} button:hover+p{display:block}</style><button>Menu</button><p>Open</p>';
  const { driver, page, spot, events } = await onDevice(PHONE, `${TAG}${menu}<input aria-label="Name">`);
  await driver.hover(await spot('Menu'));
  expect([await page.isVisible('p'), await events()]).toEqual([true, []]);
  await driver.type(await spot('Name'), 'Ada');
  expect([await page.inputValue('input'), (await events())[0]]).toEqual([
    'Ada',
    expect.stringMatching(/^touch/),
  ]);
});

test.each([TAG, ''])('a drag is a stroke of a finger that ends on its point (%s)', async (tag) => {
  const pad = `<div style="height:600px;touch-action:none" ontouchend="ended = event.changedTouches[0]"></div>`;
  const { driver, page, events } = await onDevice(PHONE, tag + pad);
  await driver.drag({ point: { x: 50, y: 100 } }, { point: { x: 300, y: 400 } });
  expect(await events()).toEqual(['touchstart 50,100']);
  expect(await page.evaluate('[ended.pageX, ended.pageY].map(Math.round)')).toEqual([300, 400]);
});

test('a slider and native drag and drop both follow', async () => {
  const { driver, page, spot } = await onDevice(
    PHONE,
    `${TAG}<input type="range" aria-label="Level" value="0" style="width:300px">
    <p role="button" draggable="true">Card</p>
    <p role="button" ondragover="return false" ondrop="this.title = 'dropped'" id="bin">Bin</p>`,
  );
  const level = await spot('Level');
  await driver.drag({ ...level, at: { x: 0.02, y: 0.5 } }, { ...level, at: { x: 0.5, y: 0.5 } });
  expect(await page.inputValue('input')).toBe('50');
  await driver.drag(await spot('Card'), await spot('Bin'));
  expect(await page.getAttribute('#bin', 'title')).toBe('dropped');
});

test('a list that only a finger moves is swiped', async () => {
  const list = `<div style="height:400px;overflow:hidden;touch-action:none" ontouchstart="from = event.touches[0].pageY"
    ontouchmove="this.scrollTop = from - event.touches[0].pageY">${sheet(300, 2000)}</div>`;
  const { driver, page } = await onDevice(PHONE, TAG + list);
  await driver.scroll('down', { point: { x: 100, y: 380 } });
  expect(await page.evaluate("document.querySelector('div').scrollTop")).toBe(340);
});

test('a page with no viewport tag that is wider than 980 px is all in view', async () => {
  const { driver } = await onDevice(PHONE, sheet(1500, 100));
  expect(await driver.snapshot('viewport')).toMatchObject({
    viewport: { width: 1500 },
    more: { right: 0, below: 0 },
  });
});

test.each([
  ['a button', button(800, 2900)],
  [
    'a frame',
    `<iframe style="position:absolute;left:780px;top:2880px;width:110px;height:90px;border:0" srcdoc='${button(20, 20)}'></iframe>`,
  ],
])(
  '%s in the far corner of a page that overflows the screen is reached, drawn and tapped',
  async (_, corner) => {
    const { driver, page, spot } = await onDevice(PHONE, TAG + sheet(900, 3000) + corner);
    const frame = page.frames().at(-1)!;
    await frame.evaluate("taps = 0; document.querySelector('button').ontouchstart = () => taps++");
    const start = {
      viewport: { width: 412, height: 839 },
      more: { right: expect.closeTo(488, -0.5), below: 2161 },
      controls: [],
    };
    expect(await driver.snapshot('viewport')).toMatchObject(start);

    for (const [way, side] of [
      ['down', 'below'],
      ['right', 'right'],
    ] as const)
      while ((await driver.snapshot('viewport')).more[side] > 0) await driver.scroll(way);
    await expect(driver.scroll('down')).rejects.toThrow('already at its bottom');
    const [control] = (await driver.snapshot('viewport')).controls;
    const drawn = await redBox(await driver.screenshot());
    for (const [side, pixels] of [
      ['x', 800 - 488],
      ['y', 2900 - 2161],
    ] as const) {
      expect(Math.abs(control.box[side] - pixels)).toBeLessThan(1.5);
      expect(Math.abs(drawn[side] / 2.625 - pixels)).toBeLessThan(1.5);
    }
    await driver.click({ control });
    await driver.click({ point: { x: 350, y: 760 } });
    for (const [way, side] of [
      ['up', 'above'],
      ['left', 'left'],
    ] as const)
      while ((await driver.snapshot('viewport')).more[side] > 0) await driver.scroll(way);
    await driver.click(await spot('Go'));
    expect(await frame.evaluate('taps')).toBe(3);
  },
);

test('a phone whose pixel ratio is 1 is drawn at the size of its screen', async () => {
  const { driver } = await onDevice('Blackberry PlayBook', GOAL);
  const drawn = await redBox(await driver.screenshot());
  expect(Math.abs(drawn.x - (200 * 600) / 980)).toBeLessThan(1.5);
});
