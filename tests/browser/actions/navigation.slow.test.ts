import { expect, test } from 'vitest';
import { ActionFailure } from '../../../src/browser/driver-types.js';
import { never, open, slowly } from './stage.js';

test.each([
  ['a link', '<a href="/tab" target="_blank">Open</a>'],
  ['a late pop-up', `<button onclick="setTimeout(() => window.open('OTHER/tab'), 200)">Open</button>`],
  ['a link in a cross-origin frame', '<iframe src="OTHER/link"></iframe>'],
])('a tab opened by %s is followed, and left again', async (_, html) => {
  const { driver, page, click, text } = await open({
    '/': html,
    '/link': '<a href="/tab" target="_blank">Open</a>',
    '/tab': slowly(
      150,
      '<button onclick="window.close()">Close</button><script>setTimeout(() => document.body.append("Ready"), 100)</script>',
    ),
  });
  await click('Open');
  expect(await text()).toContain('Ready');
  expect(driver.takeNotices()).toEqual([expect.stringContaining('new tab')]);
  await click('Close');
  expect(driver.page).toBe(page);
  expect(driver.takeNotices()).toEqual([expect.stringContaining('closed')]);
  await click('Open');
  await driver.back();
  await driver.settle();
  expect(page.context().pages()).toHaveLength(1);
  expect(driver.page).toBe(page);
});

test('dialogs are reported, and all but an unanswered prompt are accepted', async () => {
  const { driver, page, click, text } = await open({
    '/': `<button onclick="alert('At ' + location.host); window.got = [confirm('Sure?'), prompt('Name?', 'Ann')]">Ask</button>
      <a href="/next">Leave</a><script>onbeforeunload = (event) => event.preventDefault()</script>`,
    '/next': 'Next page',
  });
  await click('Ask');
  expect(await page.evaluate('got')).toEqual([true, null]);
  expect(driver.takeNotices().join(' ')).toMatch(/"At 127.0.0.1".*"Sure\?".*"Name\?"/);
  await click('Leave');
  expect(await text()).toContain('Next page');
  expect(driver.takeNotices()).toEqual([expect.stringContaining('warned against leaving')]);
});

test('a download is reported by name, however it starts, and the page stays', async () => {
  const { driver, click, text } = await open({
    '/': `<a href="/file">Plain</a> <a href="/file" download>Marked</a> <a href="/file" target="_blank">Tab</a>
      <button onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['a'])), download: 'list.csv' }).click()">Made</button>`,
    '/file': slowly(100, 'a,b', { 'content-disposition': 'attachment; filename=list.csv' }),
  });
  const reported = ['The file "list.csv" was downloaded.'];
  for (const name of ['Plain', 'Marked', 'Tab', 'Made']) {
    await click(name);
    expect(driver.takeNotices(), name).toEqual(reported);
  }
  await driver.goto('/file');
  await driver.settle();
  expect(driver.takeNotices()).toEqual(reported);
  expect(await text()).toContain('Plain');
});

test('goto and back move through history, and back fails with nothing behind', async () => {
  const { driver, click, text } = await open({
    '/': 'First',
    '/next': slowly(
      100,
      `Second <button onclick="history.pushState(0, '', '/deep')">Push</button><button onclick="history.back()">Return</button>`,
    ),
  });
  await expect(driver.back()).rejects.toThrow('no earlier page');
  await driver.goto('next');
  await driver.settle();
  await click('Push');
  await driver.back();
  await driver.settle();
  expect(driver.page.url()).toMatch(/next$/);
  await driver.back();
  await driver.settle();
  expect(await text()).toBe('First');
  await driver.goto('/next');
  await driver.settle();
  await click('Return');
  expect(await text()).toBe('First');
});

test('goto keeps to web addresses on origins that were visited or allowed', async () => {
  const { driver, page, other, origin, click } = await open({ '/': '<a href="OTHER/">Across</a>' });
  const refused = [
    'file:///no-such-file',
    'about:blank',
    'javascript:1',
    'data:text/html,a',
    `view-source:${origin}`,
    other,
    other.slice(5),
    'http://',
  ];
  for (const address of refused) await expect(driver.goto(address), address).rejects.toThrow(ActionFailure);
  expect(page.url()).toBe(`${origin}/`);
  const allowing = await open('', { sites: [other] });
  await allowing.driver.goto(other);
  await click('Across');
  await driver.goto(origin);
  await driver.settle();
  expect([page.url(), allowing.page.url()]).toEqual([`${origin}/`, `${other}/`]);
});

test('a navigation that fails leaves a page to work with', async () => {
  const { driver, click, text } = await open({
    '/': '<a href="/broken">Broken</a> <a href="/empty">Empty</a>',
    '/broken': (request) => request.socket.destroy(),
    '/empty': (_, response) => response.writeHead(204).end(),
  });
  await expect(driver.goto('/broken')).rejects.toThrow('could not be loaded');
  await driver.settle();
  await click('Empty');
  expect(driver.takeNotices()).toEqual([]);
  await click('Broken');
  expect(driver.takeNotices()).toEqual(['The page could not be loaded.']);
  await text();
  await driver.goto('/missing');
  await driver.settle();
  expect(await text()).toBe('Not found');
});

test('a navigation that is never answered is stopped', async () => {
  const { driver, click, text } = await open(
    { '/': '<a href="/never">Hang</a>', '/never': never },
    { timeoutMs: 4000 },
  );
  await click('Hang');
  expect(driver.takeNotices()).toEqual([expect.stringContaining('did not answer')]);
  await expect(driver.goto('/never')).rejects.toThrow('did not answer');
  expect(await text()).toBe('Hang');
});
