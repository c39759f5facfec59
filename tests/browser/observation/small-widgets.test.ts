import sharp from 'sharp';
import { expect, test } from 'vitest';
import { usePages } from './pages.js';

const { open, read } = usePages();

test.each([1, 2])('a screenshot has the pixel ratio of its window: %d', async (deviceScaleFactor) => {
  const { observer } = await open('Hello', { viewport: { width: 300, height: 200 }, deviceScaleFactor });
  const { width, height } = await sharp(await observer.screenshot()).metadata();
  expect([width, height]).toEqual([300 * deviceScaleFactor, 200 * deviceScaleFactor]);
});

test('a tab round a link is one control, which is clicked on the link', async () => {
  const { page, text, click } = await open(
    `<div role="tab" aria-selected="true" style="width: 600px"><a href="#one">One</a></div>
     <div role="tab">Two <a href="#help">Help</a></div>`,
  );
  expect(await text()).toMatch(/^\[1\] tab "One" selected\s+\[2\] tab "Two"\s+\[3\] link "Help"$/);
  await click('One');
  expect(await page.evaluate('location.hash')).toBe('#one');
});

test('a button that fills a tab is the tab, and a small one is not', async () => {
  const tab = (width: number, name: string) =>
    `<div role="tab" aria-label="Notes" style="width: ${width}px"><button style="width: 60px">${name}</button></div>`;
  expect((await read(tab(70, 'Notes') + tab(300, 'Close'))).match(/\] \w+/g)).toEqual([
    '] tab',
    '] tab',
    '] button',
  ]);
});

test('a list box names the options that are scrolled out of it, and not as loose text', async () => {
  const options = ['Ash', 'Birch', 'Cedar', 'Elm'].map((name) => `<option>${name}</option>`).join('');
  expect((await read(`<select size="2">${options}</select>`)).split('\n')).toEqual([
    '[1] listbox "" options=["Ash","Birch","Cedar","Elm"] more below',
    '[2] option "Ash"',
    '[3] option "Birch"',
  ]);
});

test("a nameless icon is told by its picture's file, unless that is a hash or a sprite sheet", async () => {
  const icon = (style: string) => `<button style="width: 20px; height: 20px; ${style}"></button>`;
  const html = [
    icon('background: url(/icons/star.png?v=2)'),
    '<button><img src="/send-mail.svg" width="16" height="16"></button>',
    icon('background: url(/a3f9c1.png)'),
    icon('background: url(/ui-sprite.png)'),
  ];
  expect(await read(html.join(''))).toBe(
    '[1] button "" icon="star"\n[2] button "" icon="send-mail"\n[3] button ""\n[4] button ""',
  );
});

test('a text area is told from a one-line field', async () => {
  expect(await read('<input><textarea></textarea>')).toBe('[1] textbox ""\n[2] textbox "" multiline');
});

test('a pad that listens for clicks is a control, though it fills much of a small window', async () => {
  const { text } = await open('<div style="width: 160px; height: 150px" onclick="void 0"></div>', {
    viewport: { width: 300, height: 200 },
  });
  expect(await text()).toBe('[1] clickable ""');
});
