import { describe, expect, test } from 'vitest';
import { playWith } from '../agent/scripted.js';

const ADD = `<button onclick="n.textContent++">Add</button><p id="n">0</p>`;
const CANVAS = '<canvas id="art" width="300" height="120" style="background:teal"></canvas>';
const CLOCK = `<p id="clock">0</p><script>setTimeout(() => setInterval(() => clock.textContent++, 20), 501)</script>`;
const DONE = 'finish("42")';

async function images(page, replies, more = {}) {
  const { episode } = await playWith('hybrid', page, replies, {}, more);
  return episode.escalations.map(({ step, cause }) => `${step} ${cause}`);
}

describe('no-change', () => {
  test('fires for a dead button though a clock ticks, and the result says so', async () => {
    const onCall = (tab) => tab.waitForFunction('clock.textContent > 2');
    const { steps } = await playWith(
      'hybrid',
      `<button>Idle</button>${CLOCK}`,
      ['click(1)', DONE],
      {},
      { onCall },
    );
    expect(steps[1].escalation).toBe('no-change');
    expect(steps[1].prompt).toContain('click(1) -> ok, but nothing changed');
  });

  test.each([
    ['a hover', ADD, 'hover(1)'],
    [
      'a click that draws',
      `<button onclick="art.getContext('2d').fillRect(0, 0, 9, 9)">Draw</button>${CANVAS}`,
      'click(1)',
    ],
  ])('does not fire for %s', async (_, page, action) => {
    expect(await images(page, [action, DONE])).toEqual([]);
  });
});

describe('unreadable', () => {
  const on = { options: { triggers: ['look', 'unreadable'] } };
  const SWATCH = '<button style="width:30px;height:30px;background:teal"></button>';
  const NEXT = '<a href="#next">Next</a>';

  test.each([
    ['once for a canvas', ADD + CANVAS, ['click(1)', DONE], ['1 unreadable']],
    ['again at another address', NEXT + SWATCH, ['click(1)', DONE], ['1 unreadable', '2 unreadable']],
    ['again after a reply with no action', SWATCH, ['Hm.', DONE], ['1 unreadable', '2 unreadable']],
    [
      'when a canvas appears',
      `<button onclick="box.hidden = false">Show</button><div id="box" hidden>${CANVAS}</div>`,
      ['click(1)', DONE],
      ['2 unreadable'],
    ],
    ['not for fields or named controls', `${ADD}<input><input type="checkbox">`, [DONE], []],
  ])('sends a picture %s', async (_, page, replies, expected) => {
    expect(await images(page, replies, on)).toEqual(expected);
  });

  test('is off by default', async () => {
    expect(await images(SWATCH + CANVAS, [DONE])).toEqual([]);
  });
});
