import { describe, expect, test } from 'vitest';
import { measuresOf } from '../../src/models/client/measures.js';
import { pixels } from '../../src/routes/pixels.js';
import { routePlayer } from '../../src/runner/player.js';
import { playWith } from '../agent/scripted.js';

const at = (x, y, width = 100, height = 40) =>
  `style="position:absolute;box-sizing:border-box;margin:0;left:${x}px;top:${y}px;width:${width}px;height:${height}px"`;
/** Whatever is done to the page goes into its address, which every route shows. */
const PAGE = `<body oninput="location.hash = event.target.id + '=' + event.target.value"
  onclick="if (event.target.matches('button, canvas')) location.hash = event.target.id + (event.target.getContext ? event.offsetX : '')">
  <button id="save" ${at(910, 180)}>Save</button> <button id="cancel" ${at(1020, 180)}>Cancel</button>
  <button id="bin" ${at(100, 300, 30, 30)}></button> <button id="order" ${at(200, 300)}>Order 12</button>
  <button id="edit1" ${at(100, 400)}>Edit</button> <button id="edit2" ${at(100, 500)}>Edit</button>
  <input id="q" placeholder="Search" ${at(400, 20, 200)}> <button id="go" ${at(610, 20)}>Search</button>
  <input id="who" ${at(400, 100)}> <select id="size" ${at(520, 100)}><option>S<option>XL</select>
  <canvas id="map" ${at(500, 400, 300, 200)}></canvas>
  <label style="position:absolute;left:900px;top:600px"><input id="ok" type="checkbox">I agree to all of these terms</label>
  <div ${at(900, 300, 200, 100).replace('margin', 'overflow:auto;margin')}><p style="height:200px">Secret words</p><button>Below</button></div>`;

async function play(route, replies, how = {}) {
  const { episode, steps } = await playWith(route, PAGE, [...replies, 'finish("42")'], {}, how);
  const done = steps.slice(1).map(({ prompt }) => /^Page: [^#\n]*#?(.*)/m.exec(prompt)[1]);
  return { episode, steps, done };
}

describe('pixels', () => {
  test('sends no page text, and records how far each click fell from a control', async () => {
    const replies = ['click(960, 230)', 'click(960, 200)', 'click(1020, 610)', 'scroll(down, 1000, 350)'];
    const { episode, steps, done } = await play('pixels', replies);
    expect(done).toEqual(['', 'save', 'ok=on', 'ok=on']);
    expect(episode.aims).toEqual([10, 0, 0].map((miss, i) => ({ step: i + 1, miss, corrected: false })));
    expect(steps[0].prompt).toContain('Pane at 1000, 350: ');
    expect(steps[4].prompt).toMatch(/Pane at 1000, 350: \d+ px more above/);
    expect(steps[0].prompt).not.toMatch(/Secret|Save/);
  });

  test.each([
    ['gemini:gemini-3-pro', {}, 'click(250, 750)', 'first number runs from 0 at the top to 1000'],
    ['dashscope:qwen2.5-vl-7b', {}, 'click(945, 196)', 'to 1260 at the right'],
    ['mock', { imageWidth: 640 }, 'click(480, 100)', 'to 640 at the right'],
    ['mock', { coordinates: 'thousandths' }, 'click(750, 250)', 'to 1000 at the right'],
  ])('%s with %j is told its own convention, and %s hits', async (modelName, options, reply, told) => {
    const { steps, done } = await play('pixels', [reply], { modelName, options });
    expect(steps[0].prompt).toContain(told);
    expect(done).toEqual(['save']);
  });

  test('a model that writes y first is shown that order, and may name its axes', async () => {
    const replies = ['click(x=750, y=250)'];
    const { steps, done } = await play('pixels', replies, { modelName: 'gemini:gemini-3-pro' });
    expect([steps[0].action, ...done]).toEqual(['click(250, 750)', 'save']);
    const told = routePlayer(pixels).instructions(measuresOf('gemini:gemini-3-pro'));
    expect(told).toContain('drag(Y, X, Y2, X2)');
  });

  test('text with no point follows the focus, and a point in fractions is refused', async () => {
    const replies = [
      'click(450, 120)',
      'press("Shift+Tab Shift+Tab")',
      'type("tea")',
      'click(550, 120)',
      'type("XL")',
    ];
    const { steps, done } = await play('pixels', [...replies, 'click(0.75, 0.25)']);
    expect([done[2], done[4]]).toEqual(['q=tea', 'size=XL']);
    expect(steps[5].result).toContain('not in fractions');
  });

  test('types at a point or into the field just clicked, and refuses what it cannot place', async () => {
    const replies = [
      'type("a")',
      'click(500, 40)',
      'type("tea")',
      'type(500, 40, "pot")',
      'click(1300, 9)',
      'click(2)',
    ];
    const { steps, done } = await play('pixels', replies);
    expect(done.slice(0, 4)).toEqual(['', '', 'q=tea', 'q=pot']);
    expect(steps.map(({ result }) => result.slice(0, 28))).toEqual([
      'failed: Give the point of th',
      ...['ok', 'ok', 'ok'],
      'failed: That point is outsid',
      'failed: Name the target by i',
      'ok',
    ]);
  });
});

test('assisted corrects a miss from the description, counts it, and leaves a good point alone', async () => {
  const cases = [
    ['click(960, 260, "the Save button")', 'save', 40, true],
    ['click(1030, 200, "Cancel")', 'cancel', 0, false],
    ['ACTION: click | TARGET: Save | COORD: 1030,200', 'save', 20, true],
    ['click(150, 480, "Edit on the second row")', 'edit2', 20, true],
    ['click(110, 310, "Order 12")', 'bin', 0, false],
    ['click(600, 500, "Save")', 'map100', 0, false],
    ['click(135, 310, "bin icon for Order 12")', 'bin', 5, true],
    ['type(650, 70, "Search box", "tea")', 'q=tea', 51, true],
    ['click("Cancel")', 'cancel', null, true],
    ['click(300, 700, "empty space")', 'cancel', 188.7, false],
  ];
  const { episode, steps, done } = await play('assisted', [
    ...cases.map(([reply]) => reply),
    'click("Edit")',
  ]);
  expect(episode.aims.map(({ miss, corrected }, i) => [cases[i][0], done[i], miss, corrected])).toEqual(
    cases,
  );
  expect(steps[cases.length].result).toContain('give its point too');
});

test('a control that is scrolled out of its pane is neither marked nor aimed at, whatever the scope', async () => {
  const wide = { options: { scope: 'page' } };
  const { episode } = await play('assisted', ['click(920, 545, "Below")'], wide);
  expect(episode.aims).toMatchObject([{ corrected: false }]);
  expect(episode.aims[0].miss).toBeGreaterThan(40);
  const page = `<div style="height:50px;overflow:auto"><p style="height:99px"></p><button>Below</button></div>`;
  const [near, far] = [
    await playWith('both', page, ['fail()']),
    await playWith('both', page, ['fail()'], {}, wide),
  ];
  expect(far.steps[0].prompt).toContain('Below');
  expect(far.steps[0].image.data.equals(near.steps[0].image.data)).toBe(true);
});

test('a page that is drawn again while the model thinks makes no good point a miss', async () => {
  const page = `<p id="list"></p><script>
    const draw = () => (list.innerHTML = '<button ${at(100, 100)} onclick="location.hash = 1">Save</button>');
    draw();</script>`;
  const onCall = (tab) => tab.evaluate('draw()');
  const { episode, steps } = await playWith(
    'assisted',
    page,
    ['click(150, 120, "Save")', 'fail()'],
    {},
    { onCall },
  );
  expect(episode.aims).toEqual([{ step: 1, miss: 0, corrected: false }]);
  expect(steps[1].prompt).toContain('#1');
});

test('both sends the text and the marked screenshot at every step', async () => {
  const { episode, steps } = await play('both', ['click(1)']);
  expect(episode).toMatchObject({ steps: 2, images: 2, escalations: [] });
  for (const { prompt } of steps) expect(prompt).toContain('[1] button "Save"');
});

test('a variant shows as much history as it says', async () => {
  const replies = ['click(1)', 'click(2)'];
  const prompt = async (history) => (await play('text', replies, { options: { history } })).steps[2].prompt;
  expect(await prompt(1)).toContain('Actions so far:\n2. click(2) -> ok\n');
  expect(await prompt(0)).toContain('Actions so far: 2, not shown\n');
});

describe('a point on a route of numbers', () => {
  const REFUSED = /^failed: A point needs a whole screenshot/;
  const SPACES = [
    ['mock', {}, 'click(960, 200)', '(1280, 800)'],
    ['mock', { imageWidth: 640 }, 'click(480, 100)', '(640, 400)'],
    ['mock', { imageWidth: 640, coordinates: 'thousandths' }, 'click(750, 250)', '(1000, 1000)'],
    ['gemini:gemini-3-pro', {}, 'click(250, 750)', '(1000, 1000)'],
  ];

  describe.each([
    ['vision', []],
    ['both', []],
    ['hybrid', ['look()']],
  ])('on %s', (route, first) => {
    test.each(SPACES)('%s with %j hits with %s', async (modelName, options, reply, corner) => {
      const { steps, done } = await play(route, [...first, reply], { modelName, options });
      expect(steps[first.length].prompt).toContain(`Bottom right corner: ${corner}`);
      expect(done.at(-1)).toBe('save');
    });
  });

  test.each([
    ['before any screenshot', [], ''],
    ['after a picture of one element', ['look(1)'], ''],
    ['when the screenshot was a step ago', ['look()', 'click(2)'], 'cancel'],
  ])('is refused on hybrid %s', async (_, first, hash) => {
    const { steps, done } = await play('hybrid', [...first, 'click(960, 200)']);
    expect(steps[first.length].prompt).not.toContain('Bottom right corner');
    expect(steps[first.length].result).toMatch(REFUSED);
    expect(done.at(-1)).toBe(hash);
  });
});
