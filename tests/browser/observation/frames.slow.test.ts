import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { drive } from '../../runtime/shorthand.js';
import { launchBrowser } from '../../../src/browser/launch/launch.js';
import { centre } from '../../../src/base/geometry.js';
import { shadow, usePages } from './pages.js';

const at = (x, y, width, height) =>
  `position: absolute; box-sizing: border-box; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
const CONTROLS = `<button style="${at(20, 30, 100, 40)}" onclick="this.append('!')">Go</button>
  <input aria-label="Name" style="${at(20, 90, 100, 20)}">`;
const frame = (url, style = '') =>
  `<iframe src="${url}" style="${at(100, 50, 600, 400)}; border: 10px solid; padding: 6px; ${style}"></iframe>`;

describe.each([
  ['in one process', ['--disable-site-isolation-trials'], false],
  ['in a process a site', ['--site-per-process'], true],
])('frames %s', (_, args, isolated) => {
  const { open, serve } = usePages(() => launchBrowser({ args }));
  const kinds = {
    none: [(html) => html, { x: 20, y: 30, width: 100, height: 40 }],
    'same-origin': [(html) => frame(serve(html)), { x: 136, y: 96, width: 100, height: 40 }],
    'cross-origin': [(html) => frame(serve(html, 'localhost')), { x: 136, y: 96, width: 100, height: 40 }],
    nested: [
      (html) =>
        shadow(
          'closed',
          frame(
            serve(frame(serve(html)), 'localhost'),
            'scale: 0.5; transform-origin: 0 0; height: 600px; width: 900px',
          ),
        ),
      { x: 176, y: 106, width: 50, height: 20 },
    ],
  } as const;

  test.each(Object.keys(kinds).flatMap((kind) => ['none', 'open', 'closed'].map((root) => [kind, root])))(
    'frame %s, root %s: listed once, boxed exactly, clicked and typed into',
    async (kind, root) => {
      const [wrap, box] = kinds[kind];
      const { page, text } = await open(wrap(root === 'none' ? CONTROLS : shadow(root, CONTROLS)));
      const driver = await drive(page);
      const { controls } = await driver.snapshot('viewport');
      expect(controls.map(({ name }) => name)).toEqual(['Go', 'Name']);
      expect(controls[0].box).toEqual(box);
      await driver.click({ control: controls[0] });
      await driver.type({ control: controls[1] }, 'Ann');
      await expect.poll(text).toBe('[1] button "Go!"\n[2] textbox "Name" value="Ann" focused');
      await driver.type({ point: centre(controls[1].box) }, 'Bo');
      await expect.poll(text).toContain('value="Bo"');
    },
  );

  test.each([
    ['translate: 0 200px; rotate: 90deg', { x: 514, y: 186, width: 40, height: 100 }],
    ['transform: rotate(180deg) scale(0.5)', { x: 482, y: 307, width: 50, height: 20 }],
    ['scale: -1 1', { x: 564, y: 96, width: 100, height: 40 }],
    ['transform: skewX(-45deg)', { x: 250, y: 96, width: 140, height: 40 }],
  ])('a frame with %s is boxed exactly and clicked', async (style, box) => {
    const { page, text } = await open(frame(serve(CONTROLS, 'localhost'), style));
    const driver = await drive(page);
    const [control] = (await driver.snapshot('viewport')).controls;
    for (const side in box) expect(control.box[side], side).toBeCloseTo(box[side], 1);
    await driver.click({ control });
    await expect.poll(text).toContain('"Go!"');
  });

  test.runIf(process.platform !== 'win32')('a click reaches a frame that has yet to be drawn', async () => {
    const { page, text } = await open('');
    const session = await page.context().browser().newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    // Pausing our browser's compositor holds back drawing, as a busy machine does.
    const { id } = processInfo.find(({ type }) => /gpu/i.test(type));
    process.kill(id, 'SIGSTOP');
    const resumed = sleep(500).then(() => process.kill(id, 'SIGCONT'));
    await page.goto(serve(frame(serve(CONTROLS, 'localhost'))));
    const driver = await drive(page);
    await driver.click({ control: (await driver.snapshot('viewport')).controls[0] });
    await resumed;
    await expect.poll(text).toContain('"Go!"');
  });

  test('follows a frame from site to site, and scrolls to a control deep in it', async () => {
    const { page, text, click } = await open(
      `<div style="height: 2000px"></div><iframe src="${serve('One', 'localhost')}"></iframe>`,
    );
    const child = page.frames()[1];
    expect(
      await page
        .context()
        .newCDPSession(child)
        .then(
          () => true,
          () => false,
        ),
    ).toBe(isolated);
    expect(await text('page')).toBe('One');
    const load = (src) =>
      page
        .locator('iframe')
        .evaluate(
          (frame, src) => new Promise((done) => Object.assign(frame, { src, onload: () => done(0) })),
          src,
        );
    await load(serve('Two'));
    expect(await text('page')).toBe('Two');
    await load(
      serve(
        `<body style="margin: 0"><button style="margin-top: 900px" onclick="this.append('!')">Go</button>`,
        'localhost',
      ),
    );
    await click('Go', 'page');
    await expect.poll(text).toBe('[1] pane "" more above\n[2] button "Go!"');
  });

  test.runIf(isolated)('says that a hung frame was left out', async () => {
    const { page, observer } = await open(
      `<p>Alive</p><iframe src="${serve('Frame', 'localhost')}"></iframe>`,
    );
    await page.frames()[1].evaluate('void setTimeout(() => { for (;;); })');
    await page.waitForTimeout(100);
    expect(await observer.snapshot('viewport')).toMatchObject({
      blocks: [{ items: [{ kind: 'text', text: 'Alive' }] }],
      cut: 'Left out: a frame that did not answer.',
    });
  });

  test.each([1, 2, 1.5])(
    'a box matches the pixels at ratio %d, scrolled and zoomed',
    async (deviceScaleFactor) => {
      const { page, observer, find } = await open(
        `<div style="height: 3000px"></div><div style="zoom: 2"><button aria-label="Dot" style="${at(600, 850, 8, 8)}; padding: 0; border: 0; background: #f00"></button></div>`,
        { deviceScaleFactor },
      );
      await page.evaluate('scrollTo(0, 1000)');
      const { box } = await find('Dot');
      const { info } = await sharp(await observer.screenshot())
        .trim({ threshold: 100 })
        .toBuffer({ resolveWithObject: true });
      const scale = (await sharp(await observer.screenshot()).metadata()).width / 1280;
      expect(box).toEqual({ x: 1200, y: 700, width: 16, height: 16 });
      expect(
        [-info.trimOffsetLeft!, -info.trimOffsetTop!, info.width, info.height].map((n) => n / scale),
      ).toEqual(Object.values(box));
      expect(await page.evaluate('[devicePixelRatio, scrollY]')).toEqual([deviceScaleFactor, 1000]);
    },
  );
});
