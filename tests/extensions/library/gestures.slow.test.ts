// The guards, met by every way that a model has to name a target or to act on it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith, sharedBrowser, site } from '../../runtime/stage.js';
import { failure, stage } from './stage.js';

const browser = await sharedBrowser();
const reply = (...actions) => actions.map((action) => `Action: ${action}`).join('\n');

/** Says yes to everything, and keeps the kind of each question. */
function asking() {
  const kinds = [];
  return { kinds, confirm: ({ kind }) => kinds.push(kind) > 0 };
}

describe('approvals', () => {
  const PAGE = `<style>body { margin: 0 } #row, #bin { position: absolute; top: 200px; height: 40px }</style>
    <button id=go onclick="did('it')" oncontextmenu="did('it')" autofocus>Delete account</button>
    <form onsubmit="did('it'); return false"><input aria-label=Code><button>Place order</button></form>
    <div id=row style="left: 0; width: 300px" tabindex=0 role=option><span style="cursor: grab" onpointerdown="held = true">⠿</span> Report</div>
    <div id=bin style="left: 320px; width: 60px" onpointerup="window.held && did('it')" role=button aria-label=Delete>Delete</div>`;

  test.each([
    ['words', 'delete', 'click(words="Delete account")'],
    ['a point', 'delete', 'click(POINT)'],
    ['a held key', 'delete', 'click(1, hold="Shift")'],
    ['a right click', 'delete', 'right_click(1)'],
    ['repeated keys', 'pay', reply('click(2)', 'press("Tab Enter", times=1)')],
    ['a closing newline', 'pay', 'type(2, "A1\\n")'],
    ['an Enter argument', 'pay', 'type(2, "A1", enter=true)'],
    ['words, second in a reply', 'pay', reply('type(2, "A1")', 'click(words="Place order")')],
    ['a drag that stays on it', 'delete', 'drag_by(1, 3, 0)'],
    ['a drag by a grip', 'delete', 'drag_by(<Report>, 340, 0)'],
    ['a path', 'delete', 'drag_path(6, 209, 200, 300, 350, 220)'],
  ])('a risky control that is reached by %s waits for one yes', async (_way, kind, action) => {
    const { agent, say, done, pointOn } = await stage(
      browser,
      { '/': PAGE },
      { route: 'both', cache: false },
    );
    const said = action.replace('POINT', await pointOn('#go'));
    say(said);
    expect([(await failure(agent.act('Go'))).outcome, await done()]).toEqual(['refused', []]);
    const { kinds, confirm } = asking();
    say(said);
    await agent.act('Go', { confirm });
    expect([kinds, await done()]).toEqual([[kind], ['it']]);
  });

  test('each of several presses needs its own yes, and together they count as a change', async () => {
    const html = `<button onclick="did('it')" autofocus>Delete row</button><input type=range max=2 value=0 aria-label=Size>`;
    const { agent, say, done } = await stage(browser, { '/': html });
    const { kinds, confirm } = asking();
    say('press("Enter", times=2)', 'press("Tab")', 'press("ArrowRight", times=5)');
    const { trace } = await agent.act('Go', { confirm });
    expect([kinds, await done(), trace[2].result]).toEqual([['delete', 'delete'], ['it', 'it'], 'ok']);
  });

  test('a click that is repeated to answer its prompt is asked about once, and a further click again', async () => {
    const html = `<button onclick="if (prompt('Type the name to delete it') === 'plans') did('it')">Delete project</button>`;
    const { agent, say, done } = await stage(browser, { '/': html }, { cache: false });
    for (const replies of [
      ['click(1)', 'answer_prompt("plans")'],
      [reply('click(1)', 'answer_prompt("plans")')],
      ['answer_prompt("plans")', 'click(1)'],
    ]) {
      const { kinds, confirm } = asking();
      say(...replies, 'answer_prompt("plans")', 'click(1)');
      await agent.act('Go', { confirm });
      expect(kinds, replies.join()).toEqual(['delete', 'delete']);
    }
    expect(await done()).toHaveLength(6);
  });

  test('a click that sent its request though its prompt was cancelled is not repeated', async () => {
    const html = `<button onclick="fetch('/orders', { method: 'POST', body: prompt('Any note?') })">Place order</button>`;
    const { agent, say, asked, model } = await stage(
      browser,
      { '/': html, '/orders': 'OK' },
      { cache: false },
    );
    say('click(1)', 'answer_prompt("Ring twice")');
    await agent.act('Go', { allow: ['pay'] });
    expect(asked.filter((path) => path === '/orders')).toHaveLength(1);
    expect(model.requests.at(-1).text).toContain('went on without an answer');

    const { kinds, confirm } = asking();
    say('click(1)', 'answer_prompt("Ring twice")', 'click(1)');
    await agent.act('Go', { confirm });
    expect(kinds).toEqual(['pay', 'pay']);
  });

  test.each(['click(<Roll out>, hold="Control")', 'press("Shift+Enter")'])(
    'a form that %s posts into a new tab is held',
    async (action) => {
      const html =
        '<form method=post action=/deploy><input type=checkbox name=all><button autofocus>Roll out</button></form>';
      const { agent, say, asked } = await stage(browser, { '/': html, '/deploy': 'Rolled out' });
      say(action);
      expect((await failure(agent.act('Go'))).outcome).toBe('refused');
      expect(asked).not.toContain('/deploy');
    },
  );
});

describe('a tab that the browser opens because a key is held', () => {
  const WAYS = ['press("Control+Enter")', 'press("Shift+Enter")', 'click(1, hold="Control")', 'click(2)'];
  const linkTo = (url) => `<a id=link href="${url}" autofocus>Next</a>
    <button onclick="link.dispatchEvent(new MouseEvent('click', { ctrlKey: true, metaKey: true }))">Open behind</button>`;

  test.each(WAYS)('is followed after %s, and kept on the site', async (action) => {
    const away = await site({ '/': 'Away' });
    const next = `<p class=private>Balance</p><button onclick="location = '${away.url}'">Leave</button>
      <button onclick="if (confirm('Delete it all?')) did('it')">Tidy</button>`;
    const pages = { '/': linkTo('/next'), '/next': next };
    const { agent, say, model } = await stage(browser, pages, { mask: ['.private'] });
    say(action, 'click(<Leave>)', 'click(<Tidy>)');
    expect((await failure(agent.act('Go'))).outcome).toBe('refused');
    const [, opened, left] = model.requests.map(({ text }) => text);
    expect(opened).toContain('A new tab opened');
    expect(opened).not.toContain('Balance');
    expect(left).toContain('Stay on this site');
    expect(away.asked).toEqual([]);
  });

  test.each([...WAYS, 'press("Alt+Enter")', 'click(1, hold="Alt")', 'click(1, button="middle")'])(
    'does not reach another site after %s',
    async (action) => {
      const away = await site({ '/': 'Away' });
      const { agent, say, page } = await stage(browser, { '/': linkTo(away.url) });
      say(action, 'press("Escape")');
      await agent.act('Go');
      expect([away.asked, page.context().pages().length]).toEqual([[], 1]);
    },
  );

  test('is followed from a frame of another process, and a tab that the user opens is not', async () => {
    const pages = { '/frame': linkTo('/next'), '/next': 'Arrived', '/mine': 'Mine', '/': 'Empty' };
    const { another, say, page, url } = await stage(browser, pages);
    const other = url.replace('127.0.0.1', 'localhost');
    pages['/'] = `<iframe src="${other}/frame"></iframe>`;
    await page.reload();
    const openOwn = async () => (await (await page.context().newPage()).goto(`${url}/mine`), 'wait()');
    say('click(<Next>, hold="Control")', openOwn);
    expect((await another({ sites: [other] }).act('Go')).page.url()).toBe(`${other}/next`);
  });

  // Now and then such a tab shows a blank page before its link loads. Here a script makes that happen every time.
  describe('and that is blank at first', () => {
    const HELD = 'click(1, hold="Shift")';
    const ROW = '<button>Row</button>';
    const leaveFor = (tab, url) => tab.evaluate((url) => void setTimeout(() => (location = url)), url);

    test('is followed', async () => {
      const { agent, say, page, url } = await stage(browser, { '/': ROW, '/next': 'Arrived' });
      say(HELD, async () => {
        const tab = await page.context().newPage();
        await Promise.all([tab.waitForURL('**/next'), leaveFor(tab, `${url}/next`)]);
        return 'wait()';
      });
      expect((await agent.act('Go')).page.url()).toBe(`${url}/next`);
    });

    test('does not reach another site, and is closed', async () => {
      const away = await site({ '/': 'Away' });
      const { agent, say, page } = await stage(browser, { '/': ROW });
      say(HELD, async () => {
        const tab = await page.context().newPage();
        const ended = Promise.race([tab.waitForEvent('close'), tab.waitForEvent('framenavigated')]);
        await Promise.all([ended, leaveFor(tab, away.url)]);
        return 'press("Escape")';
      });
      await agent.act('Go');
      expect([away.asked, page.context().pages().length]).toEqual([[], 1]);
    });

    test('has its form held', async () => {
      const { agent, say, page, url, asked } = await stage(browser, { '/': ROW, '/orders/delete': 'Gone' });
      say(HELD, async () => {
        const tab = await page.context().newPage();
        await tab.setContent(`<form method=post action="${url}/orders/delete"></form>`);
        const ended = Promise.race([tab.waitForEvent('requestfailed'), tab.waitForEvent('response')]);
        await Promise.all([ended, tab.evaluate('setTimeout(() => document.forms[0].submit())')]);
        return 'press("Escape")';
      });
      expect((await failure(agent.act('Go'))).outcome).toBe('refused');
      expect(asked).not.toContain('/orders/delete');
    });

    test('is not confused with a blank tab that was there before, or one that a program sends somewhere', async () => {
      const away = await site({
        '/': 'Away',
        '/moved': (_, response) => response.writeHead(302, { location: '/' }).end(),
      });
      const { agent, say, page } = await stage(browser, { '/': ROW });
      const earlier = await page.context().newPage();
      say(HELD, async () => {
        await Promise.all([earlier.waitForURL(`${away.url}/`), leaveFor(earlier, away.url)]);
        await (await page.context().newPage()).goto(`${away.url}/moved`);
        return 'wait()';
      });
      expect((await agent.act('Go')).page).toBe(page);
      const others = page.context().pages().slice(1);
      expect(others.map((tab) => tab.url())).toEqual([`${away.url}/`, `${away.url}/`]);
    });
  });
});

describe('the action cache', () => {
  const PAGE = `<button onclick="note('open ' + event.shiftKey)" oncontextmenu="note('menu')">Report</button>
    <input type=range value=0 aria-label=Size onchange="note('size ' + value)">
    <span style="cursor: pointer" onclick="note('vat')">Add VAT</span>
    <button onclick="const name = prompt('Name?'); if (name) note(name)">Rename</button>
    <p id=out></p><p style="margin-top: 900px"><button onclick="note('end')">The end</button></p>
    <script>const note = (text) => { did(text); out.append(text + '. ') }</script>`;

  test.each([
    ['click(1, hold="Shift")'],
    ['right_click(1)'],
    ['click(words="Add VAT")'],
    ['drag_by(2, 30, 0)'],
    ['drag_path(1, 2, 1)'],
    [reply('click(2)', 'press("ArrowRight", times=3)')],
    ['find("The end");click(words="The end")'],
    [reply('click(1)', 'right_click(1)', 'click(words="Add VAT")')],
  ])('replays %s to the same effect', async (action) => {
    const { agent, say, done, page, url } = await stage(browser, { '/': PAGE });
    say(...action.split(';'));
    await agent.act('Go');
    const first = await done();
    await page.goto(`${url}/none`);
    await page.goto(url);
    say('fail("not cached")');
    expect(first).not.toEqual([]);
    expect([(await agent.act('Go')).cache, await done()]).toEqual(['hit', first]);
  });

  test('leaves a prompt to the model, and never stores its answer', async () => {
    const cache = join(folderWith(), 'actions.jsonl');
    const { agent, say, done, page } = await stage(browser, { '/': PAGE }, { cache });
    say('click(<Rename>)', 'answer_prompt("Plans")');
    await agent.act('Rename it');
    await page.reload();
    say('answer_prompt("Notes")');
    expect([(await agent.act('Rename it')).cache, await done()]).toEqual(['partial', ['Notes']]);
    expect(readFileSync(cache, 'utf8')).not.toMatch(/Plans|Notes/);
  });

  test('is no hit if a replayed click meets a prompt', async () => {
    const pages = { '/': `<button onclick="did('it')">Archive</button>` };
    const { agent, say, done, page } = await stage(browser, pages);
    say('click(1)');
    await agent.act('Archive');
    pages['/'] = `<button onclick="if (prompt('Why?')) did('it')">Archive</button>`;
    await page.reload();
    say('answer_prompt("Old")');
    expect([(await agent.act('Archive')).cache, await done()]).toEqual(['partial', ['it']]);
  });
});

test.each(['text', 'both', 'anchors'])(
  'on %s, nothing private is in a prompt, a trace, a question or the cache',
  async (route) => {
    const html = `<style>.tag::after { content: attr(data-tag) }</style>
    <input type=number aria-label=Amount step=1>
    <div contenteditable role=textbox aria-label=Body style="white-space: pre"></div>
    <div contenteditable role=textbox aria-label=Notes>Owner <span class=private>Quillon</span></div>
    <button onclick="prompt('For ' + who.textContent + '?', document.querySelector('[aria-label=Body]').innerText)">Rename</button>
    <button aria-labelledby="verb who"><span id=verb>Delete</span></button> <span id=who class=private>Marchetti</span>
    <button>Pin <span class="private tag" data-tag=Zanzibar></span></button>
    <p class=private><progress value=7391 max=9000></progress></p>`;
    const cache = join(folderWith(), 'actions.jsonl');
    const options = { route, cache, mask: ['.private'], memory: 'conversation' };
    const { agent, say, model, page } = await stage(browser, { '/': html }, options);
    await page.locator('input').fill('48213.5');
    await page.locator('[aria-label=Body]').fill('def key():\n    return "osprey-5521"');
    const questions = [];
    say(
      'click(words="Rename")',
      'answer_prompt("${code}")',
      'find("Marchetti")',
      'click(words="Pin")',
      'click(words="Delete")',
    );
    const data = { amount: '48213.5', code: 'def key():\n    return "osprey-5521"' };
    const { trace } = await agent.act('Go', { data, confirm: (question) => questions.push(question) > 0 });
    expect(trace[2].result).toContain('not on the page');
    expect(questions).toHaveLength(1);
    const said = [
      model.requests.map(({ text }) => text),
      trace.map((step) => ({ ...step, image: undefined })),
      questions,
    ];
    const everything = (JSON.stringify(said) + readFileSync(cache, 'utf8')).replace(
      /find\(\\+"Marchetti/g,
      '',
    );
    expect(
      everything.match(/.{0,60}(4821[34]|osprey|Quillon|Marchetti|Zanzibar|7391 of).{0,20}/g),
    ).toBeNull();
  },
);

test('no built-in stays patched, and no listener or global stays, after a call', async () => {
  const html = `<a href=#top onpointerdown="this.remove()">Gone</a> <div contenteditable role=textbox aria-label=Body></div>
    <button onclick="prompt('Name?')">Rename</button><div id=host></div><p class=private>Balance</p>
    <script>host.attachShadow({ mode: 'open' }).innerHTML = '<input aria-label=Name>'</script>`;
  const { agent, say, page } = await stage(browser, { '/': html }, { route: 'both', mask: ['.private'] });
  await page.evaluate(`window.builtIns = () => new Map(Reflect.ownKeys(window).flatMap((name) => {
    const { value } = Object.getOwnPropertyDescriptor(window, name);
    const members = Object.entries(Object.getOwnPropertyDescriptors(value?.prototype ?? {}));
    return [[String(name), value], ...members.map(([key, { value, set }]) => [String(name) + '.' + key, value ?? set])];
  })); window.before = undefined; before = builtIns()`);
  const session = await page.context().newCDPSession(page);
  const listeners = () =>
    Promise.all(
      ['window', 'document', 'host.shadowRoot'].map(async (expression) => {
        const { objectId } = (await session.send('Runtime.evaluate', { expression })).result;
        const { listeners } = await session.send('DOMDebugger.getEventListeners', { objectId });
        return listeners.map(({ type }) => type);
      }),
    );
  const before = await listeners();
  say('type(2, "a\\n  b")', 'type(<Name>, "${name}")', 'answer_prompt("Unused")', 'click(1, hold="Shift")');
  await agent.act('Go', { data: { name: 'Zelda' } });
  const changed = `[...builtIns()].filter(([name, value]) => name !== 'before' && (!before.has(name) || !Object.is(before.get(name), value))).map(([name]) => name)`;
  expect([await page.evaluate(changed), await listeners()]).toEqual([[], before]);
});
