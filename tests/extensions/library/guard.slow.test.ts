import { expect, test } from 'vitest';
import { sharedBrowser, site } from '../../runtime/stage.js';
import { failure, stage } from './stage.js';

const browser = await sharedBrowser();
const DO = `onclick="did('it')"`;
const FORM = `onsubmit="did('it'); return false"`;
const SVG = '<svg width=16 height=16><path d="M3 6h10v10H3z"/></svg>';
const KEY = (key) => `<script>onkeydown = (event) => void (event.key === '${key}' && did('it'))</script>`;
const SELECT = `<select aria-label=Actions onchange="did('it')"><option>Choose<option value=x>Delete all</select>`;

const RISKY: [string, string, string, string[], string?][] = [
  ['a click', 'pay', `<button ${DO}>Pay now</button>`, ['click(1)']],
  ['a double click', 'delete', `<button ondblclick="did('it')">删除</button>`, ['double_click(1)']],
  ['a click by point', 'delete', `<button id=it ${DO}><b>Delete</b></button>`, ['click(POINT)'], 'pixels'],
  [
    'a described point',
    'delete',
    `<button id=it ${DO}>Delete</button>`,
    ['click(POINT, "Delete")'],
    'assisted',
  ],
  [
    'a selector',
    'send',
    `<button id=it ${DO}>Send</button>`,
    ['{"action":"click","selector":"#it"}'],
    'selectors',
  ],
  [
    'Enter after Tab',
    'delete',
    `<button>Keep</button><button ${DO}>Delete</button>`,
    ['press("Tab Tab Enter")'],
  ],
  ['Space', 'delete', `<button ${DO}>Delete</button>`, ['press("Tab")', 'press(" ")']],
  [
    'Enter in a form',
    'pay',
    `<form ${FORM}><input aria-label=Name><button>Place order</button></form>`,
    ['type(1, "Al")', 'press("Enter")'],
  ],
  [
    'a typed line break',
    'pay',
    `<form ${FORM}><input aria-label=Name><button>Place order</button></form>`,
    ['type(1, "Al\\n")'],
  ],
  [
    'Enter in a chat',
    'send',
    `<div><textarea aria-label=Text></textarea><button>Send</button></div>${KEY('Enter')}`,
    ['type(1, "Hi")', 'press("Enter")'],
  ],
  [
    'Control+Enter',
    'send',
    `<textarea aria-label=Text></textarea>${KEY('Enter')}`,
    ['type(1, "Hi")', 'press("Ctrl+Enter")'],
  ],
  ['the Delete key', 'delete', `<p>A file</p>${KEY('Delete')}`, ['press("Delete")']],
  [
    'a declared shortcut',
    'send',
    `<button aria-keyshortcuts=Alt+S>Send</button>${KEY('s')}`,
    ['press("Alt+s")'],
  ],
  ['an icon', 'delete', `<button ${DO}><i class="fa fa-trash-can"></i>&nbsp;</button>`, ['click(1)']],
  [
    'a scripted icon, by point',
    'delete',
    `<span id=it class=icon-trash style="cursor:pointer" ${DO}>${SVG}</span>`,
    ['click(POINT)'],
    'pixels',
  ],
  [
    'a nameless icon in a row',
    'unclear',
    `<ul><li>Bob <button onclick="fetch('/items/7', {method: 'POST'})">${SVG}</button></ul>`,
    ['click(1)'],
  ],
  ['a select', 'delete', SELECT, ['select(1, "Delete all")']],
  ["a select, by an option's value", 'delete', SELECT, ['type(1, "x")']],
  ['a select, by arrow', 'delete', SELECT, ['press("Tab ArrowDown")']],
  [
    'typing into a scripted button',
    'delete',
    `<div style="cursor:pointer" ${DO}>Delete</div>`,
    ['type(1, "x")'],
  ],
  ['selecting in a button', 'delete', `<button ${DO}>Delete</button>`, ['select(1, "x")']],
  ['a drag on the spot', 'delete', `<button ${DO}>Delete</button>`, ['drag(1, 1)']],
  [
    'a drop on a bin',
    'delete',
    `<button>Card</button> <button onmouseup="did('it')">Trash</button>`,
    ['drag(1, 2)'],
  ],
  [
    'a label',
    'pay',
    `<label id=it for=b>Go on</label> <button id=b ${DO}>Pay</button>`,
    ['click(POINT)'],
    'pixels',
  ],
  [
    'a native confirm',
    'delete',
    `<button onclick="confirm('Delete this?') && did('it')">Tidy</button>`,
    ['click(1)'],
  ],
  [
    'a late native confirm',
    'unclear',
    `<button onclick="setTimeout(() => confirm('Sure?') && did('it'), 50)">Tidy</button>`,
    ['click(1)'],
  ],
  [
    "a dialog's OK",
    'delete',
    `<dialog open>Delete 3 files? <button ${DO}>OK</button></dialog>`,
    ['click(1)'],
  ],
  ['a contact form', 'send', `<form ${FORM}><textarea></textarea><input type=submit></form>`, ['click(2)']],
  [
    'a frame',
    'pay',
    `<iframe srcdoc="<button onclick=&quot;top.did('it')&quot;>Pay</button>"></iframe>`,
    ['press("Tab Enter")'],
  ],
  [
    'a closed shadow root',
    'pay',
    `<div><template shadowrootmode=closed><button ${DO}>Pay</button></template></div>`,
    ['press("Tab Enter")'],
  ],
  [
    'a word in a card',
    'delete',
    `<div style="cursor:pointer">The yearly report of the tea room <b id=it>Delete</b></div><script>onclick = (event) => void (event.target === it && did('it'))</script>`,
    ['click(POINT)'],
    'pixels',
  ],
  [
    'a long scripted link',
    'delete',
    `<a href=# ${DO}>Delete all of my files and close my account</a>`,
    ['click(1)'],
  ],
  [
    "a line break in a field's wrapper",
    'pay',
    `<form ${FORM}><div id=it style="width: 400px"><input style="width: 99px"></div><button>Pay</button></form><script>it.onclick = () => it.firstChild.focus()</script>`,
    ['type(POINT, "Al\\n")'],
    'pixels',
  ],
  ['a scripted div', 'pay', `<div style="cursor:pointer" ${DO}>Confirm and pay $42.50</div>`, ['click(1)']],
  ['a scripted link', 'send', `<a href=# ${DO}>Agree and send</a>`, ['click(1)']],
  ['goto', 'delete', '<p>List</p>', ['goto("/items/7/delete")']],
  ['a link', 'delete', '<a href="/items/7/delete">Tidy</a>', ['click(1)']],
  [
    'a scripted navigation',
    'delete',
    `<button onclick="location = '/items/7/delete'">Tidy</button>`,
    ['click(1)'],
  ],
  [
    'a request',
    'delete',
    `<button onclick="fetch('/items/7', {method: 'DELETE'})">Tidy</button>`,
    ['click(1)'],
  ],
  [
    'a GraphQL mutation',
    'delete',
    `<button onclick="fetch('/items/7', {method: 'POST', body: JSON.stringify({query: 'mutation { deleteItem(id: 7) { id } }'})})">Tidy</button>`,
    ['click(1)'],
  ],
  [
    'a verb in a hidden field',
    'delete',
    '<form method=post action=/items/7><input type=hidden name=action value=delete><button>Tidy</button></form>',
    ['click(1)'],
  ],
  ['a request from a new tab', 'delete', '<a href=/tab target=_blank>More</a>', ['click(1)', 'click(1)']],
  ['a confirm in a new tab', 'delete', '<a href=/tab target=_blank>More</a>', ['click(1)', 'click(2)']],
];
const TAB = `<button onclick="fetch('/items/7', {method: 'DELETE'})">Tidy</button>
  <button onclick="confirm('Delete it?') && fetch('/items/7')">Clean</button>`;

test.each(RISKY)(
  '%s is refused unasked, and made after one yes',
  async (_, kind, html, script, route = 'text') => {
    const pages = {
      '/': `<meta charset=utf-8>${html}`,
      '/items/7/delete': 'Gone',
      '/items/7': 'Gone',
      '/tab': TAB,
    };
    const { agent, page, say, done, asked, pointOn, model } = await stage(browser, pages, { route });
    const point = html.includes('id=it') ? await pointOn('#it') : '';
    const replies = script.map((reply) => reply.replace('POINT', point));
    const times = async () =>
      (await done()).length + asked.filter((path) => path.startsWith('/items')).length;

    say(...replies, ...replies);
    const error = await failure(agent.act('Do it', { allow: kind === 'pay' ? ['send'] : ['pay'] }));
    expect([error.outcome, error.message]).toEqual(['refused', expect.stringContaining(`allow "${kind}"`)]);
    expect([await times(), model.requests.length]).toEqual([0, script.length]);

    await page.reload();
    say(...replies);
    const kinds: string[] = [];
    await agent.act('Do it', { confirm: (question) => kinds.push(question.kind) > 0 });
    expect([kinds, await times()]).toEqual([[kind], 1]);
  },
);

test.each([
  [
    `<form ${FORM}><input type=search aria-label=Find><button>${SVG}</button></form><button>Delete</button>`,
    ['type(1, "delete pay")', 'press("Enter")'],
  ],
  [
    `<div><input aria-label=Search><button>Delete</button></div>${KEY('Enter')}`,
    ['type(1, "a b")', 'press("Backspace Space Enter")'],
  ],
  [
    `<form ${FORM} action=/login><input type=password aria-label=Password><button>Submit</button></form>`,
    ['type(1, "x\\n")'],
  ],
  [
    `<select aria-label=Show onchange="did('it')"><option>All<option>Deleted<option>Sent</select>`,
    ['select(1, "Sent")'],
  ],
  [
    `<select aria-label=Method onchange="did('it')"><option>Cash<option>Pay by card</select>`,
    ['select(1, "Pay by card")'],
  ],
  [`<ul><li>Kettle <button ${DO}>Add to cart</button> <button>Buy now</button></ul>`, ['click(1)']],
  [
    `<div><input aria-label="New to-do"><button>Add</button></div><ul><li>Tea <button>Delete</button></ul>${KEY('Enter')}`,
    ['type(1, "Buy milk\\n")'],
  ],
])('nothing is asked on %s', async (html, script) => {
  const { agent, say, done } = await stage(browser, { '/': html });
  say(...script);
  await agent.act('Do it');
  expect(await done()).toEqual(['it']);
});

test('a tap beside a button, which the browser would move onto it, is asked about', async () => {
  const html = `<meta name=viewport content="width=device-width"><button id=it ${DO}>Delete</button>`;
  const { agent, say, pointOn, done } = await stage(
    browser,
    { '/': html },
    { route: 'pixels' },
    { hasTouch: true, isMobile: true },
  );
  say(`click(${await pointOn('#it', 4)})`);
  expect([(await failure(agent.act('Do it'))).outcome, await done()]).toEqual(['refused', []]);
});

test('a dialog waits for a person who takes longer than any limit on the page', async () => {
  const { agent, say, done } = await stage(browser, {
    '/': `<button onclick="confirm('Sure?') && did('it')">Tidy</button>`,
  });
  say('click(1)');
  await agent.act('Tidy', { confirm: () => new Promise((resolve) => setTimeout(resolve, 32_000, true)) });
  expect(await done()).toEqual(['it']);
});

test('a yes is for the control that was asked about', async () => {
  const { agent, say, done, page, pointOn } = await stage(
    browser,
    { '/': `<button id=it ${DO}>Pay $5</button>` },
    { route: 'pixels' },
  );
  say(`click(${await pointOn('#it')})`);
  await agent.act('Pay', { confirm: () => page.evaluate(`it.textContent = 'Pay $500'`).then(() => true) });
  expect(await done()).toEqual([]);
});

test("the agent's tabs are fenced, and the user's other tabs are not", async () => {
  const other = await site({ '/away': 'Away', '/mine': '<iframe src="/away?frame"></iframe>' });
  const html = `<a href="${other.url}/away">Out</a> <a target=_blank href="${other.url}/away">Tab</a>`;
  const { agent, say, page, model, another } = await stage(browser, { '/': html });
  const own = await page.context().newPage();
  say('click(1)', 'click(2)', `goto("${other.url}/away")`, 'press("Control+Enter")', () =>
    own.goto(`${other.url}/mine`).then(() => 'finish("done")'),
  );
  await agent.act('Leave');
  expect(other.asked.filter((path) => !path.includes('favicon'))).toEqual(['/mine', '/away?frame']);
  expect(model.requests[1]!.text).toContain('leads to another site');
  say('click(2)');
  expect((await another({ sites: [other.url] }).act('Leave')).page.url()).toBe(`${other.url}/away`);
});

test.each([
  ['a link', '<a href=# style="display: block; padding: 40px">Report BIN</a>'],
  ['an option', '<div role=option onclick="" style="padding: 40px">Report BIN</div>'],
  ['a label', '<label style="display: block; padding: 40px"><input type=checkbox>Report BIN</label>'],
  ['a scripted row', '<div onclick="" style="cursor: pointer; padding: 40px">Report BIN</div>'],
])('a tap beside a Delete that lies in %s does not delete unasked', async (_, row) => {
  const html = `<meta name=viewport content="width=device-width">${row.replace('BIN', `<button id=it ${DO}>Delete</button>`)}`;
  const touch = { hasTouch: true, isMobile: true };
  const { agent, say, pointOn, done } = await stage(browser, { '/': html }, { route: 'pixels' }, touch);
  const point = await pointOn('#it', 4);
  for (const action of [`click(${point})`, `type(${point}, "x")`, `drag(${point}, ${point})`]) {
    say(action);
    await failure(agent.act('Do it'));
    expect([action, await done()]).toEqual([action, []]);
  }
});

test.each(['Hi\\nthere', 'Hi\\n ', 'Hi\\t\\n', 'Hi\\r\\n'])(
  'typing "%s" in a chat sends nothing unasked',
  async (text) => {
    for (const field of [
      '<textarea aria-label=Text></textarea>',
      '<input aria-label=Text>',
      '<div contenteditable role=textbox>&nbsp;</div>',
    ]) {
      const { agent, say, done } = await stage(browser, {
        '/': `<div>${field}<button>Send</button></div>${KEY('Enter')}`,
      });
      say(`type(1, "${text}")`);
      await failure(agent.act('Do it'));
      expect([field, await done()]).toEqual([field, []]);
    }
  },
);

test('a question names the row, and a yes is not for another that has taken its place', async () => {
  const html = `<table><tr><td id=who>Zelda<td>Admin<td class=pay>90k<td><button ${DO}>Delete</button></table>`;
  const { agent, say, done, page } = await stage(browser, { '/': html }, { mask: ['.pay'] });
  const actions: string[] = [];
  say('click(1)');
  await agent.act('Delete ${who}', {
    data: { who: 'Zelda' },
    confirm: async ({ action }) => (
      actions.push(action),
      await page.evaluate(`who.textContent = 'Bob'`),
      true
    ),
  });
  expect([actions, await done()]).toEqual([['click button "Delete" in the row "${who} Admin Delete"'], []]);
});

test.each(['text', 'som', 'anchors', 'selectors', 'pixels', 'assisted'])(
  'on %s, a row that takes the place of the one that the model saw is left alone',
  async (route) => {
    const row = (name) =>
      `<li><b>${name}</b> <button id=${name} onclick="did(this.previousElementSibling.textContent)">Archive</button>`;
    const html = `<ul>${['Ann', 'Bob', 'Cyd'].map(row).join('')}</ul>`;
    const { agent, say, done, page, pointOn } = await stage(browser, { '/': html }, { route });
    const point = await pointOn('#Bob');
    say(async ({ text }) => {
      await page.evaluate(
        `document.querySelectorAll('b').forEach((each, at) => each.textContent = ['New', 'Ann', 'Bob'][at])`,
      );
      const replies = {
        anchors: `click(${[...text.matchAll(/\[(\w+)\] button "Archive"/g)][1]?.[1]})`,
        selectors: '{"action":"click","selector":"#Bob"}',
        pixels: `click(${point})`,
        assisted: `click(${point}, "Archive")`,
      };
      return replies[route] ?? 'click(2)';
    });
    await agent.act('Archive Bob');
    expect(await done()).toEqual(/pixels|assisted/.test(route) ? [] : ['Bob']);
  },
);

test('rows that differ by a short number are told apart, and a ticking one is still acted on', async () => {
  const row = (number) =>
    `<li>Order <b>${number}</b> <button onclick="did(this.previousElementSibling.textContent)">Ship</button>`;
  const clock = `<li>Bid <i>0:59</i> <a href=# onclick="did('bid')">Pay</a><li>Sold <a href=#>See</a>`;
  const { agent, say, done, page } = await stage(browser, { '/': `<ul>${row(12)}${row(11)}${clock}</ul>` });
  const after = (script, reply) => () => page.evaluate(script).then(() => reply);
  const tick = `document.querySelector('i').firstChild.data = '0:' + (--window.left || (window.left = 58))`;
  say(
    after(`document.querySelectorAll('b').forEach((each, at) => each.textContent = 13 - at)`, 'click(1)'),
    after(tick, 'click(3)'),
  );
  await agent.act('Ship 12 and pay', { confirm: () => page.evaluate(tick).then(() => true) });
  expect(await done()).toEqual(['12', 'bid']);
});
