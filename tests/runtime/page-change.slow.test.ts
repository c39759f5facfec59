import { describe, expect, test } from 'vitest';
import { openRuntime } from '../../src/runtime/runtime.js';
import { usePages } from '../browser/observation/pages.js';

const pages = usePages();

const button = (script = '') => `<button onclick="${script}">Go</button>`;
const FAR_BELOW = 'style="position:absolute;top:5000px"';
const CLOCK = `<p id="clock">0</p><script>setInterval(() => clock.textContent++, 600);
  (function spin(turn) { clock.style.rotate = turn % 2 + 'deg'; setTimeout(spin, turn ? 10 : 501, turn + 1); })(0)</script>`;

async function open(html) {
  const { page } = await pages.open('');
  const runtime = await openRuntime(page);
  await page.goto(pages.serve(html));
  await runtime.settle();
  async function act(verb, rest = {}) {
    const control = (await runtime.snapshot('viewport')).controls.find(({ name }) => name === 'Go');
    await runtime.perform({ verb, target: { control }, ...rest });
    await runtime.settle();
    return runtime.lastChange();
  }
  return { page, runtime, act };
}

describe('a click is a change when it', () => {
  test.each([
    ['writes out of view', `${button("far.append('x')")}<p id="far" ${FAR_BELOW}></p>`],
    ['fills a field out of view', `${button("far.value = 'x'")}<input id="far" ${FAR_BELOW}>`],
    ['changes a colour', button("this.style.color = 'red'")],
    ['adds a style rule', `<style></style>${button("document.styleSheets[0].insertRule('*{color:red}')")}`],
    ['draws on a canvas', `${button("art.getContext('2d').fillRect(0, 0, 9, 9)")}<canvas id="art"></canvas>`],
    ['sends a request', button("fetch('/save').catch(() => {})")],
    ['stores a value', button('localStorage.saved = 1')],
    ['opens a dialog', button("alert('Saved')")],
    ['starts something that takes a while', button('setTimeout(() => this.remove(), 5000)')],
    ['puts the caret in a field', '<input aria-label="Go">'],
    ['opens a menu by a style sheet', `<style>:not(:hover) + p { display: none }</style>${button()}<p>Menu`],
    ['loads the page again', button('location.reload()')],
    [
      'changes a frame',
      `${button("frames[0].document.body.style.color = 'red'")}<iframe srcdoc="Words"></iframe>`,
    ],
    [
      'changes a shadow tree',
      `<p id="host"></p><script>var root = host.attachShadow({ mode: 'open' }); root.innerHTML = '<b>Words</b>'</script>
      ${button("root.firstChild.style.color = 'red'")}`,
    ],
  ])('%s', async (_, html) => {
    expect(await (await open(html)).act('click')).toBe('changed');
  });
});

test('a dead button takes the focus once, and then changes nothing', async () => {
  const { act } = await open(
    button("this.classList.remove('open'); this.textContent = 'Go'").replace('<button', '<button class="a"'),
  );
  expect([await act('click'), await act('click')]).toEqual(['focus-only', 'none']);
  expect(await act('hover')).toBe('changed');
});

test('a key that moves the caret is a change, and one that cannot is not', async () => {
  const { act } = await open('<input aria-label="Go" value="a">');
  await act('click');
  const left = () => act('press', { key: 'ArrowLeft' });
  expect([await left(), await left()]).toEqual(['changed', 'none']);
});

test('a clock does not pass for the effect of a click, unless the click sets it', async () => {
  const { page, act } = await open(button('if (window.resets) clock.textContent = -100') + CLOCK);
  await page.waitForFunction('clock.textContent >= 2');
  expect(await act('click')).toBe('background-only');
  await page.evaluate('resets = true');
  expect(await act('click')).toBe('changed');
});

test('a click is a change when a loop that was idle shows its result', async () => {
  const loop = `<p id="out">off</p><script>var state = 'off';
    setTimeout(function draw() { out.textContent = state; requestAnimationFrame(draw); window.runs = true; }, 501)</script>`;
  const { page, act } = await open(button("state = 'on'") + loop);
  await page.waitForFunction('window.runs');
  expect(await act('click')).toBe('changed');
});

test('measuring does not hide that the page has changed since the snapshot', async () => {
  const { page, runtime } = await open('<p id="far">Words</p>');
  await runtime.snapshot('viewport');
  await page.evaluate("far.className = 'other'");
  await runtime.perform({ verb: 'press', key: 'Escape' });
  await runtime.settle();
  expect(await runtime.lastChange()).toBe('background-only');
  expect(await runtime.hasChanged()).toBe(true);
});
