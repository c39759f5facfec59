import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../../src/base/paths.js';
import { routes } from '../../../src/routes/index.js';
import { folderWith, sharedBrowser } from '../../runtime/stage.js';
import { failure, stage } from './stage.js';

const browser = await sharedBrowser();
const rows = (...names) =>
  `<table>${names.map((name) => `<tr><td>${name.replace(',', '<td>')}<td><button onclick="did('${name.split(',')[0]}'); out.textContent = 'Opened'">Open</button>`).join('')}</table><p id=out></p>`;

/** Learns a goal on one page, and then gives it on another, with a model that only finishes. */
async function again(first, second, goal, script, { data = [] as object[], answer = 'done' } = {}) {
  const pages = { '/': first, '/next': '<input aria-label=Code>' };
  const { agent, page, say, done, model, url } = await stage(browser, pages);
  say(...script);
  await agent.act(goal, { data: data[0] as never });
  pages['/'] = second;
  await page.goto(url);
  const before = model.requests.length;
  say(`finish("${answer}")`);
  const result = await agent.act(goal, { data: data[1] as never });
  return { ...result, done: await done(), prompts: model.requests.slice(before).map(({ text }) => text) };
}

test.each(routes.map(({ name }) => name))(
  'what %s learns is replayed, though the target has moved',
  async (route) => {
    const html = `<input id=a aria-label=Name> <button id=b onclick="did(a.value); out.textContent = 'Saved'">Save</button><p id=out>`;
    const pages = { '/': html };
    const { agent, page, say, done, model, pointOn } = await stage(browser, pages, { route });
    const [a, b] = [await pointOn('#a'), await pointOn('#b')];
    const idOf = (name) => (request) => new RegExp(`\\[(\\w+)\\] \\w+ "${name}"`).exec(request.text)![1];
    const scripts = {
      pixels: [`type(${a}, "\${name}")`, `click(${b})`],
      assisted: [`type(${a}, "Name", "\${name}")`, `click(${b}, "Save")`],
      anchors: [
        (request) => `type(${idOf('Name')(request)}, "\${name}")`,
        (request) => `click(${idOf('Save')(request)})`,
      ],
      selectors: ['{"action":"type","selector":"#a","text":"${name}"}', '{"action":"click","selector":"#b"}'],
    };
    say(...(scripts[route] ?? ['type(1, "${name}")', 'click(2)']));
    await agent.act('Save ${name}', { data: { name: 'Wilhelmina' } });
    expect(await done()).toEqual(['Wilhelmina']);
    pages['/'] = `<div style="height: 900px"></div>${html}`;
    await page.reload();
    const { cache } = await agent.act('Save ${name}', { data: { name: 'Bartholomew' } });
    expect([cache, await done(), model.requests.length]).toEqual(['hit', ['Bartholomew'], 3]);
  },
);

test.each([
  ['rows are reordered', rows('Bob,$3', 'Ann,$9', 'Cy,$1'), ['Bob']],
  ['its other cells change', rows('Ann,$1', 'Bob,$7'), ['Bob']],
  ['its row has gone', rows('Ann,$1', 'Cy,$2'), []],
  ['only a like name is left', rows('Ann,$1', 'Bob Marley,$2'), []],
  ['it has a twin out of sight', rows('Bob,$2', ...Array(40).fill('Cy,$1'), 'Bob,$3'), []],
])('a row that the goal names, when %s', async (_, second, expected) => {
  const { done, cache } = await again(rows('Ann,$1', 'Bob,$2'), second, 'Open Bob', ['click(<Open@Bob>)']);
  expect([done, cache]).toEqual([expected, expected.length > 0 ? 'hit' : 'miss']);
});

test('a row is found by another value of data', async () => {
  const page = rows('Annie,London', 'Bobby,Paris');
  const data = [{ who: 'Bobby' }, { who: 'Annie' }];
  expect(await again(page, page, 'Open ${who}', ['click(<Open@${who}>)'], { data })).toMatchObject({
    done: ['Annie'],
    cache: 'hit',
  });
});

test('a choice that the goal leaves to the model is replayed only among the same rows', async () => {
  const choose = (second) =>
    again(rows('Ann,$5', 'Bob,$2'), second, 'Open the cheapest', ['click(<Open@Bob>)']);
  expect(await choose(rows('Ann,$5', 'Bob,$2'))).toMatchObject({ done: ['Bob'], cache: 'hit' });
  expect(await choose(rows('Ann,$1', 'Bob,$2'))).toMatchObject({ done: [], cache: 'miss' });
});

test('a button of the same name in another context is not pressed', async () => {
  const page = (name) => `<p>Archive the report of ${name}?</p><button onclick="did('it')">Go ahead</button>`;
  expect((await again(page('March'), page('April'), 'Archive it', ['click(1)'])).done).toEqual([]);
});

test('a counter on the page is no reason to ask the model', async () => {
  const page = (count) =>
    `<p>Visit ${count}</p><button onclick="did('it'); this.after('Added')">Add</button>`;
  expect((await again(page(1), page(22), 'Add one', ['click(1)'])).cache).toBe('hit');
});

test('a box is not unticked, nor left unticked', async () => {
  const page = (checked) =>
    `<label><input type=checkbox ${checked} onclick="did('box')">News</label><button onclick="did('save')">Save</button>`;
  expect((await again(page(''), page('checked'), 'Turn news on', ['click(1)', 'click(2)'])).done).toEqual([]);
  expect((await again(page('checked'), page(''), 'Turn news on', ['click(2)'])).done).toEqual([]);
});

test('the model takes over where the page differs, and is told what was done', async () => {
  const page = (name) =>
    `<section><button onclick="did('add')">Add</button></section><section><a href=#>Help</a><button>${name}</button></section>`;
  const { done, cache, prompts } = await again(page('Next'), page('Onward'), 'Add one and go on', [
    'click(1)',
    'click(3)',
  ]);
  expect([done, cache]).toEqual([['add'], 'partial']);
  expect(prompts[0]).toMatch(/Do not repeat them[^]*click\(button "Add"\)/);
});

test('an answer is repeated only if the pages are the same', async () => {
  const page = (total) => `<button onclick="this.after('Total ${total}')">Show</button>`;
  const ask = (total) =>
    again(page(10), page(total), 'Report the total', ['click(1)', 'finish("10")'], { answer: 'fresh' });
  expect(await ask(10)).toMatchObject({ answer: '10', cache: 'hit' });
  expect(await ask(11)).toMatchObject({ answer: 'fresh', cache: 'partial' });
});

test('a value read from a page is not typed again, and the model takes over where it can read it', async () => {
  const page = (code) => `<p>Your code is ${code}</p><a href=/next>Next</a>`;
  const { trace, prompts } = await again(page(4821), page(9377), 'Enter the code', [
    'click(1)',
    'type(1, "4821")',
  ]);
  expect([trace.filter(({ replayed }) => replayed), prompts[0]]).toEqual([
    [],
    expect.stringContaining('9377'),
  ]);
});

test('a replay that ends in an error on the page is not called done', async () => {
  const page = (said) => `<button onclick="this.after('${said}')">Sign in</button>`;
  expect((await again(page('Welcome'), page('Wrong password'), 'Sign in', ['click(1)'])).cache).toBe(
    'partial',
  );
});

test('a place on a canvas is never replayed', async () => {
  const page = `<canvas onclick="did('it')" style="background: red"></canvas>`;
  expect((await again(page, page, 'Click the dot', ['click(1, 20%, 30%)'])).done).toEqual([]);
});

test('a failure is not kept, and a yes is not either', async () => {
  const { agent, say, done, page } = await stage(browser, {
    '/': `<button onclick="did('it')">Delete</button>`,
  });
  say('click(1)', 'fail("no")');
  expect((await failure(agent.act('Tidy', { allow: ['delete'] }))).outcome).toBe('gave-up');
  say('click(1)');
  expect((await agent.act('Tidy', { allow: ['delete'] })).cache).toBe('miss');
  await page.reload();
  expect(await failure(agent.act('Tidy'))).toMatchObject({ outcome: 'refused', tokens: { input: 0 } });
  expect(await done()).toEqual([]);
});

const FAR = '<p>a</p><p>b</p><p>c</p><p>d</p>';
const button = (name, then = `out.textContent = 'Done'`) =>
  `<button onclick="did('${name}'); ${then}">${name}</button>`;

test.each([
  ['an instruction', 'Do as the note says', 'Press Keep', 'Press Leave'],
  ['a condition', 'Press Keep if the stock is low', 'Stock: 2', 'Stock: 90'],
  ['a condition in Chinese', '如果库存不足就点击 Keep', '库存 2', '库存 90'],
  ['a question that the goal does not answer', 'Open the form', 'Keep it?', 'Lose it?'],
])('a click that hung on %s is replayed only while that stands', async (_, goal, first, second) => {
  const page = (words) => `<meta charset=utf-8>${FAR}<p>${words}</p>${FAR}${button('Keep')}<p id=out>`;
  expect((await again(page(first), page(second), goal, ['click(1)'])).done).toEqual([]);
  expect((await again(page(first), page(first), goal, ['click(1)'])).cache).toBe('hit');
});

test('a choice made by looks is replayed only while the picture is the same', async () => {
  const page = (colour) => `<p style="color: ${colour}">Lamp</p>${button('Keep')}<p id=out>`;
  const pages = { '/': page('red') };
  const { agent, say, page: tab } = await stage(browser, pages, { route: 'both' });
  say('click(1)');
  const caches = [];
  for (const colour of ['red', 'red', 'green']) {
    pages['/'] = page(colour);
    await tab.reload();
    caches.push((await agent.act('Press Keep if the lamp is red')).cache);
  }
  expect(caches).toEqual(['miss', 'hit', 'miss']);
});

test('a name in another column is not the row that was named', async () => {
  const [first, second] = [rows('Ann,Cy', 'Bob,Cy'), rows('Ann,Bob', 'Dee,Cy')];
  expect((await again(first, second, 'Open Bob', ['click(<Open@Bob>)'])).done).toEqual([]);
});

test.each([
  ['does nothing', ''],
  ['brings a remark too', `out.textContent = 'Cart (1)'; out.after('Sold out, so we chose another')`],
])('a replay whose last click %s is not called done', async (_, then) => {
  const page = (script) => `${button('Add', script)}${FAR}<p id=out>Cart (0)</p>`;
  const { cache } = await again(page(`out.textContent = 'Cart (1)'`), page(then), 'Add', ['click(1)']);
  expect(cache).toBe('partial');
});

test.each([
  ['fails', `out.textContent = 'Could not add'`],
  ['does nothing', ''],
])('a replay stops after a step that %s', async (_, then) => {
  const page = (script) =>
    `${FAR}<p id=out></p>${FAR}${button('Add', script)}${FAR}<a href=# onclick="did('Next'); this.after('End')">Next</a>`;
  const first = page(`out.textContent = 'Added'`);
  expect((await again(first, page(then), 'Add, then Next', ['click(1)', 'click(2)'])).done).toEqual(['Add']);
});

test('a click that had to be made twice is not doubled on a page that heeds the first', async () => {
  const page = (lost) => `${button('Add', `done.length > ${lost} && out.append('Added ')`)}${FAR}<p id=out>`;
  expect((await again(page(1), page(0), 'Add', ['click(1)', 'click(1)'])).done).toEqual(['Add']);
});

const staff = (...emails) =>
  `<table>${emails.map((email) => `<tr><td>${email}<td>Member<td><button onclick="did('${email}'); this.parentNode.previousSibling.textContent = 'Admin'">Make admin</button>`).join('')}</table>`;
const at = (name) => `${name}@northwind-traders.com`;

test.each([
  ['joanna', ['anna', 'bob'], []],
  ['anna', ['joanna', 'bob'], []],
  ['anna', ['joanna'], []],
  ['anna', ['joanna', 'anna', 'anna.lee'], [at('anna')]],
])('a step for %s, among %j, is replayed only on that very address', async (who, listed, expected) => {
  const data = [{ email: at('carla') }, { email: at(who) }];
  const { done, cache } = await again(
    staff(at('carla'), at('dmitri')),
    staff(...listed.map(at)),
    'Make ${email} admin',
    ['click(1)'],
    { data },
  );
  expect([done, cache]).toEqual([expected, expected.length > 0 ? 'hit' : 'miss']);
});

const PRODUCTS = [{ product: 'Blue kettle' }, { product: 'Red teapot' }];
const shop = (onAdd) =>
  `<ul>${PRODUCTS.map(({ product }) => `<li>${product} <button onclick="add('${product}')">Add to cart</button>`).join('')}</ul>
  <p id=cart>Cart (0)</p><p id=out></p><script>add = (name) => { ${onAdd} }</script>`;
const ADDS = `cart.textContent = 'Cart (1)'; out.textContent = name`;

test.each([
  ['adds it, with other figures', `cart.textContent = 'Cart (7)'; out.textContent = name`, 'hit'],
  ['names it, and says that it is sold out', `out.textContent = name; out.after('Sold out')`, 'partial'],
  ['says so in another language', `${ADDS}; out.after('Myyty loppuun')`, 'partial'],
  ['names it, and leaves the count as it was', `out.textContent = name`, 'partial'],
  ['also takes something away', `${ADDS}; document.querySelector('li').remove()`, 'partial'],
])('for another product, a click that %s', async (_, onAdd, expected) => {
  const { cache } = await again(shop(ADDS), shop(onAdd), 'Add ${product} to the cart', ['click(1)'], {
    data: PRODUCTS,
  });
  expect(cache).toBe(expected);
});

test('a result of none is not taken for the recorded result with another figure', async () => {
  const page = (count) => `<button onclick="this.after('${count} imported')">Import rows</button>`;
  const cacheAfter = async (count) =>
    (await again(page(12), page(count), 'Import the rows', ['click(1)'])).cache;
  expect([await cacheAfter(10), await cacheAfter(0)]).toEqual(['hit', 'partial']);
});

test("the model decides when another product's own page says that it is sold out", async () => {
  const page = (note) =>
    `<ul>${PRODUCTS.map(({ product }) => `<li>${product} <button onclick="show('${product}')">Open</button>`).join('')}</ul><div id=out></div>
    <script>show = (name) => (out.innerHTML = '<h1>' + name + '</h1><p>${note}</p>${FAR}<button onclick="did(1)">Add to cart</button>')</script>`;
  const { done, cache, prompts } = await again(
    page('In stock'),
    page('Sold out'),
    'Add ${product} to the cart',
    ['click(1)', 'click(3)'],
    { data: PRODUCTS },
  );
  expect([done, cache, prompts[0]]).toEqual([[], 'partial', expect.stringContaining('Sold out')]);
});

test('a last step that shows no result ends a replay only on the very same pages', async () => {
  const add = (data) => again(shop(''), shop(''), 'Add ${product} to the cart', ['click(1)'], { data });
  expect((await add([PRODUCTS[0], PRODUCTS[0]])).cache).toBe('hit');
  expect((await add(PRODUCTS)).cache).toBe('partial');
});

test('a row that was removed must be removed again', async () => {
  const page = (script) =>
    `<ul>${['Ann', 'Bob'].map((name) => `<li>${name} <button onclick="${script}">Hide</button>`).join('')}</ul>`;
  const removes = page('this.parentNode.remove()');
  expect((await again(removes, removes, 'Hide Bob', ['click(2)'])).cache).toBe('hit');
  expect((await again(removes, page(''), 'Hide Bob', ['click(2)'])).cache).toBe('partial');
});

test('a clock that moved on while the model thought is no part of the step', async () => {
  const { agent, say, page } = await stage(browser, {
    '/': `<p id=clock>9:00</p>${button('Add')}<p id=out>`,
  });
  say(() => page.evaluate(`clock.textContent = '9:01'`).then(() => 'click(1)'));
  await agent.act('Add');
  await page.reload();
  expect((await agent.act('Add')).cache).toBe('hit');
});

test('a write that a replay has made is not made again, until the form holds something new', async () => {
  const form = (said) =>
    `<input id=code aria-label=Code><button onclick="did(code.value); fetch('/next', { method: 'POST' }); out.textContent = '${said}'">Save</button><p id=out>`;
  const pages = { '/': form('Saved'), '/next': 'ok' };
  const { agent, say, page, done } = await stage(browser, pages, { allow: ['unclear'] });
  say('type(1, "tea")', 'click(2)');
  await agent.act('Save tea');
  pages['/'] = form('Thank you');
  await page.reload();
  say('click(2)', 'type(1, "tea")', 'click(2)', 'type(1, "green tea")', 'click(2)');
  const { trace } = await agent.act('Save tea');
  expect(await done()).toEqual(['tea', 'green tea']);
  expect(trace.filter(({ result }) => result.includes('not done again'))).toHaveLength(2);
});

test("the first release's entries serve unchanged pages, and outlast those that are written beside them", async () => {
  const released = join(packageRoot, 'tests/released/format-1');
  const cache = join(folderWith(), 'actions.jsonl');
  copyFileSync(join(released, 'actions.jsonl'), cache);
  const html = readFileSync(join(released, 'shop/index.html'), 'utf8');
  const pages = { '/': html };
  const { another, say, page } = await stage(browser, pages, { cache });
  const add = async (data, goal = 'Add ${product} to the cart') => {
    await page.reload();
    return (await another().act(goal, { data })).cache;
  };
  say('click(2)');
  expect(await add(PRODUCTS[1], 'Put ${product} in the cart')).toBe('miss');
  expect(readFileSync(cache, 'utf8')).toContain(readFileSync(join(released, 'actions.jsonl'), 'utf8').trim());
  expect(await add(PRODUCTS[0])).toBe('hit');
  pages['/'] = html.replace('${product}`;', '${product}`; document.body.append("Sold out");');
  say('fail("sold out")');
  expect((await failure(add(PRODUCTS[0]))).outcome).toBe('gave-up');
  pages['/'] = html;
  say('click(2)');
  expect([await add(PRODUCTS[1]), await add(PRODUCTS[0])]).toEqual(['miss', 'hit']);
});
