import { describe, expect, test } from 'vitest';
import { renderInstructions } from '../../src/agent/prompt.js';
import { countTokens } from '../../src/models/providers/tokens.js';
import { routes } from '../../src/routes/index.js';
import { playWith } from './scripted.js';

const reply = (...actions) => actions.map((action) => `Action: ${action}`).join('\n');
const resultsOf = (step) => step.actions.map(({ result }) => result);
const CHANGED = 'not run: the page had changed';
const MOVED = 'not run: its target had moved or changed';

/** Plays one reply and then finishes. `log` is what the page's `log()` was given. */
async function playBatch(route, page, text, options = {}) {
  let log;
  const onCall = async (tab) => void (log = await tab.evaluate('logged'));
  const html = `<script>var logged = []; var log = (what) => logged.push(what)</script>
    <style>body { margin: 0 } li, label, p { display: block; height: 40px; margin: 0 } ul { margin: 0; padding: 0 }
    input, button { width: 200px; height: 36px; float: left }</style>${page}`;
  const played = await playWith(route, html, [text, 'finish("42")'], {}, { options, onCall });
  return { ...played, log, results: resultsOf(played.steps[0]) };
}

/** Typing in the first field shows a hint, which pushes the rest down by a row. */
const FORM = `<form onsubmit="return false"><label><input id="first" aria-label="First" oninput="hint.hidden = false"></label>
  <div id="hint" hidden><p>Looks good</p></div>
  <label><input id="last" aria-label="Last"></label>
  <p><button id="send" onclick="log(first.value + ' ' + last.value)">Send</button></p></form>`;

/** Draws its rows into the same nodes, as a virtual list does. */
const LIST = `<ul id="list">${'<li><button onclick="archive(this)">Archive</button><span></span></li>'.repeat(3)}</ul>
  <script>
    const names = ['Ann', 'Bob', 'Cy', 'Di', 'Ed'];
    const draw = () => [...list.children].forEach((row, index) => (row.lastChild.textContent = names[index]));
    function archive(button) { log(...names.splice(names.indexOf(button.nextSibling.textContent), 1)); draw(); }
    draw();
  </script>`;

describe('a form is filled in and sent in one reply, though a hint moves its fields', () => {
  const asJson = [
    { action: 'type', selector: '#first', text: 'Ann' },
    { action: 'type', selector: '#last', text: 'Lee' },
    { action: 'click', selector: '#send' },
  ];
  test.each([
    ['vision', reply('type(1, "Ann")', 'type(2, "Lee")', 'click(3)')],
    ['anchors', reply('type(e1, "Ann")', 'type(e2, "Lee")', 'click(e3)')],
    ['selectors', JSON.stringify(asJson)],
  ])('on %s', async (route, text) => {
    const { log, episode } = await playBatch(route, FORM, text);
    expect(log).toEqual(['Ann Lee']);
    expect(episode).toMatchObject({ outcome: 'pass', steps: 2, actions: 4 });
  });
});

test('filling in a field of a row does not make it another row', async () => {
  const row = (name) =>
    `<li>${name}<input aria-label="Note"><button onclick="log('${name} ' + previousSibling.value)">Save</button></li>`;
  const { log } = await playBatch(
    'text',
    `<ul>${row('Ann')}${row('Bob')}</ul>`,
    reply('type(3, "away")', 'click(4)'),
  );
  expect(log).toEqual(['Bob away']);
});

describe('a target stays on what the model saw', () => {
  test("a range's second thumb is known by its value when the first has grown a tooltip", async () => {
    const thumb = (
      value,
    ) => `<div><div role="slider" aria-valuenow="${value}" style="width: 20px; height: 20px"
      onclick="log(${value}); nextElementSibling.hidden = false"></div><div hidden>${value}</div></div>`;
    const { log } = await playBatch('text', thumb(20) + thumb(37), reply('click(1)', 'click(2)'));
    expect(log).toEqual([20, 37]);
  });

  test('a number follows its row into another node', async () => {
    const { log } = await playBatch('text', LIST, reply('click(1)', 'click(2)'));
    expect(log).toEqual(['Ann', 'Bob']);
  });

  test.each([
    ['text', 'click(1)'],
    ['anchors', 'click(e1)'],
  ])('on %s, a target whose row has gone is not given to the row in its place', async (route, click) => {
    const { log, results } = await playBatch(route, LIST, reply(click, click));
    expect([log, results]).toEqual([['Ann'], ['ok', MOVED]]);
  });

  test.each([
    ['pixels', LIST, reply('click(100, 18)', 'click(100, 58)')],
    ['assisted', LIST, reply('click(100, 18, "Archive")', 'click(100, 58, "Archive")')],
    ['pixels', FORM, reply('type(100, 18, "Ann")', 'type(100, 58, "Lee")')],
    ['pixels', FORM, reply('type(100, 18, "Ann")', 'click(600, 58)')],
  ])('on %s, a point is not used once something else may lie under it', async (route, page, text) => {
    expect((await playBatch(route, page, text)).results).toEqual(['ok', MOVED]);
  });

  test('a pane can be scrolled to its end and the box under it ticked', async () => {
    const page = `<div style="height: 100px; overflow: auto">${'<p>Terms</p>'.repeat(9)}</div><input type="checkbox" aria-label="Agree">`;
    const { results } = await playBatch(
      'text',
      page,
      reply('scroll(down, 1)', 'scroll(down, 1)', 'click(2)'),
    );
    expect(results).toEqual(['ok', 'ok', 'ok']);
  });

  test('points are used while their controls stay put, and typing goes where the click put the focus', async () => {
    const text = reply('click(100, 58)', 'type("Lee")', 'click(100, 98)');
    const { log, episode } = await playBatch('pixels', FORM, text);
    expect(log).toEqual([' Lee']);
    expect(episode.aims.map(({ step, miss }) => [step, miss])).toEqual([
      [1, 0],
      [1, 0],
    ]);
  });
});

describe('controls that come into view', () => {
  const page = `<p><button>Top</button></p><div style="height: 900px"></div><p><button>Middle</button></p>
    <div style="height: 2000px"></div><p><button onclick="log('end'); this.disabled = true">Archive all</button></p>`;

  test('stop neither a scroll nor a click on the words that were just found', async () => {
    const { log, results } = await playBatch(
      'text',
      page,
      reply('scroll(down)', 'scroll(down)', 'find("Archive all")', 'click(words="Archive all")'),
    );
    expect([log, results]).toEqual([['end'], ['ok', 'ok', 'ok', 'ok']]);
  });

  test('stop a click that follows a scroll, though a wait came between', async () => {
    const { results } = await playBatch(
      'text',
      page,
      reply('scroll(down)', 'wait()', 'click(words="Middle")'),
    );
    expect(results.at(-1)).toBe(CHANGED);
  });
});

test.each([
  ['text', 'click(1)', 'click(2)'],
  ['anchors', 'click(e1)', 'click(e2)'],
  ['pixels', 'click(100, 20)', 'click(100, 60)'],
])(
  'on %s, a control may be clicked again, though each click shows other controls',
  async (route, next, day) => {
    const page = `<p><button onclick="day.textContent = 'First of ' + months.shift()">Next month</button></p>
    <p><button id="day">First of April</button></p><script>const months = ['May', 'June', 'July']</script>`;
    const { results } = await playBatch(route, page, reply(next, next, next, day));
    expect(results).toEqual(['ok', 'ok', 'ok', CHANGED]);
  },
);

test.each([
  ['text', 'click(1)'],
  ['text', 'click(words="Delete")'],
  ['anchors', 'click(e1)'],
  ['pixels', 'click(100, 20)'],
])('on %s, a second %s does not confirm what the first asked', async (route, click) => {
  const page = `<p><button onclick="ask.showModal()">Delete</button></p>
    <dialog id="ask" style="margin: 0; padding: 0"><button onclick="log('deleted')">Delete</button><button>Keep</button></dialog>`;
  const { log, results } = await playBatch(route, page, reply(click, click));
  expect([log, results]).toEqual([[], ['ok', expect.stringMatching(/^not run/)]]);
});

test('a drag that moves something or selects text does not stop the rest, and is still reported', async () => {
  const page = `<p>Some words to select</p><p><button onclick="log(String(box.offsetLeft))">Save</button></p>
    <div id="box" style="position: absolute; left: 0; width: 99px; cursor: move" onpointerdown="event.preventDefault(); setPointerCapture(event.pointerId)"
      onpointerup="style.left = '50px'">Box</div>`;
  const actions = reply('drag(3, 10, 90, 10)', 'drag_by(2, 50, 0)', 'click(1)');
  const { log, steps } = await playBatch('vision', page, actions);
  expect(log).toEqual(['50']);
  expect(steps[1].prompt).toMatch(/selected text[^]*moved 50 px right/);
});

test('a drop-down that shows its new choice is not a new control', async () => {
  const page = `<p><button id="size" aria-haspopup="listbox" onclick="sizes.hidden = false">Small</button></p>
    <p><button onclick="log(size.textContent)">Order</button></p>
    <ul id="sizes" role="listbox" hidden onclick="size.textContent = event.target.textContent; this.hidden = true">
    <li role="option">Small</li><li role="option">Large</li></ul>`;
  const { log } = await playBatch('text', page, reply('select(1, "Large")', 'click(2)'));
  expect(log).toEqual(['Large']);
});

test('the tags that a choice adds do not stop the next choice in the same list', async () => {
  const page = `<p><select multiple aria-label="Toppings" style="float: left" onchange="tags.innerHTML += '<button>Remove</button>'">
    <option>Basil<option>Olives</select></p><p id="tags"></p>`;
  const { results } = await playBatch('text', page, reply('select(1, "Basil")', 'select(1, "Olives")'));
  expect(results).toEqual(['ok', 'ok']);
});

test('a pane that starts to scroll is not a new control', async () => {
  const page = `<style>form { margin: 0 }</style><div style="height: 145px; overflow: auto">${FORM}</div>`;
  const { log, results } = await playBatch(
    'text',
    page,
    reply('type(1, "Ann")', 'type(2, "Lee")', 'click(3)'),
  );
  expect([log, results]).toEqual([['Ann Lee'], ['ok', 'ok', 'ok']]);
});

test('a hint that can only be hovered is not a new control', async () => {
  const page = `<div oninput="hint.hidden = false">${FORM}</div><p id="hint" hidden style="cursor: help">As on your passport</p>`;
  const { log, results } = await playBatch(
    'text',
    page,
    reply('type(1, "Ann")', 'type(2, "Lee")', 'click(3)'),
  );
  expect([log, results]).toEqual([['Ann Lee'], ['ok', 'ok', 'ok']]);
});

describe('the actions stop', () => {
  const withButton = (onclick, rest = '') =>
    `<p><button onclick="${onclick}">One</button></p><p><button onclick="log('two')">Two</button></p>${rest}`;

  test.each([
    ['at a new control', withButton('menu.hidden = false', '<button id="menu" hidden>Sure?</button>')],
    ['at a new address', withButton("history.pushState(0, '', '?page=3')")],
    ['at a new document with the same address', withButton('location.reload()')],
  ])('%s', async (_, page) => {
    const { log, results } = await playBatch('text', page, reply('click(1)', 'click(2)'));
    expect([log, results]).toEqual([[], ['ok', CHANGED]]);
  });

  test('at a dialog, whose message still reaches the model', async () => {
    const { log, steps } = await playBatch(
      'text',
      withButton("alert('Sold out')"),
      reply('click(1)', 'click(2)'),
    );
    expect(log).toEqual([]);
    expect(steps[1].prompt).toMatch(/Notice: .*Sold out/);
  });

  test('at a failure, so that a closing finish does not count, and the model is told what ran', async () => {
    const text = reply('click(2)', 'click(9)', 'click(2)', 'finish("7")');
    const { log, steps, episode } = await playBatch('text', withButton(''), text, { history: 0 });
    expect(log).toEqual(['two']);
    expect(steps[1].prompt).toMatch(
      /so far:\n1\. click\(2\) -> ok.*\n2\. click\(9\) -> failed: .*\n- click\(2\) -> not run: an earlier action failed\n- finish\("7"\) -> not run/,
    );
    expect(episode).toMatchObject({ answer: '42', actions: 3 });
  });

  test('at a call that cannot be read, with the reason', async () => {
    const { log, results } = await playBatch(
      'text',
      withButton(''),
      reply('click(2)', 'type(1)', 'click(2)'),
    );
    expect(log).toEqual(['two']);
    expect(results.slice(1)).toEqual([
      expect.stringMatching(/^Your type /),
      'not run: an earlier action failed',
    ]);
  });

  test('before a finish, if the page says something that the model has not read', async () => {
    const page = withButton("said.textContent = 'Card declined'", '<p id="said"></p>');
    const { results, episode } = await playBatch('text', page, reply('click(1)', 'finish("7")'));
    expect([results, episode.answer]).toEqual([['ok', CHANGED], '42']);
  });

  test('at the limit on a reply', async () => {
    const { log, results } = await playBatch('text', withButton(''), reply('click(2)', 'click(2)'), {
      actions: 1,
    });
    expect([log, results[1]]).toEqual([['two'], 'not run: a reply may hold only one action']);
  });
});

test('a closing finish counts when all before it succeeded', async () => {
  const { episode } = await playWith('text', '<input aria-label="Name">', [
    reply('type(1, "Ann")', 'finish("42")'),
  ]);
  expect(episode).toMatchObject({ outcome: 'pass', steps: 1, actions: 2 });
});

test('the step limit counts actions, so a batch buys no extra ones', async () => {
  const page = '<button onclick="n.textContent++">Add</button><p id="n">0</p>';
  const { episode, steps } = await playWith('text', page, [reply(...Array(5).fill('click(1)'))]);
  expect(episode).toMatchObject({ reason: 'step-limit', steps: 3, actions: 12 });
  expect(resultsOf(steps[2]).slice(1, 3)).toEqual(['ok', 'not run: the step limit was reached']);
});

test('on anchors, advice is about the action that failed and not an earlier one', async () => {
  const page = '<p><button onclick="this.remove()">One</button></p><p><button disabled>Two</button></p>';
  const { steps } = await playBatch('anchors', page, reply('click(e1)', 'click(e2)'));
  expect(steps[1].prompt).toContain('Your last action failed: e2 is disabled');
});

test.each(routes)('offering several actions adds at most 5% to the instructions of $name', (route) => {
  const [one, five] = [1, 5].map((actions) =>
    countTokens(renderInstructions({ ...route, options: { actions } })),
  );
  expect(five / one).toBeLessThanOrEqual(1.05);
});
