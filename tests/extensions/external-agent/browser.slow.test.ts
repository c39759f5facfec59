import { expect, test } from 'vitest';
import { agent, play } from './play.js';

test("an agent finds the task's page alone, in the run's window, and its new tabs share the storage", async () => {
  const { episode, checked } = await play(
    agent(`const { browser, context, page } = await connect();
      const tabs = browser.contexts().flatMap((each) => each.pages()).length;
      const tab = await context.newPage();
      await tab.goto(page.url() + 'own');
      const seen = await page.evaluate(() => [innerWidth, innerHeight, navigator.language]);
      console.log(tabs, await page.textContent('h1'), ...seen, await tab.evaluate('document.cookie'));
      await browser.close();`),
    { scene: { prepare: (page) => page.evaluate('document.cookie = "user=ada"') } },
  );
  expect(episode.answer).toBe('1 Shop 1000 700 de-DE user=ada');
  expect(checked.path).toBe('/own');
});

test('dialogs and file choosers wait for the agent, and one that it leaves open blocks no check', async () => {
  const { episode, checked } = await play(
    agent(`const { page } = await connect();
      const titles = [];
      for (const answer of ['dismiss', 'accept']) {
        page.once('dialog', (dialog) => sleep(300).then(() => dialog[answer]()));
        await page.click('button');
        titles.push(await page.title());
      }
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('input')]);
      await chooser.setFiles({ name: 'cv.txt', mimeType: 'text/plain', buffer: Buffer.from('') });
      console.log(...titles, await page.title());
      page.on('dialog', () => {}).click('button');
      await page.waitForEvent('dialog');`),
    { scene: { isOver: (page) => page.evaluate('false') } },
  );
  expect(episode.answer).toBe('dismissed accepted cv.txt');
  expect(checked.title).toBe('dismissed');
});

test.each([
  ['a tab that a link opened', '', '/second'],
  ['the first tab, once the agent has gone back to it', 'await page.bringToFront();', '/'],
  ['the first tab, once the agent has acted in it again', "await page.click('h1');", '/'],
  ['the tab behind one that closed', 'await tab.close();', '/'],
])('the check gets %s', async (_, then, path) => {
  const { checked } = await play(
    agent(`const { page } = await connect();
      const [tab] = await Promise.all([page.waitForEvent('popup'), page.click('a')]);
      await tab.waitForLoadState();
      ${then}`),
  );
  expect(checked.path).toBe(path);
});

test('a task that says it is over ends the agent', async () => {
  const { checked } = await play(
    agent(`await (await connect()).page.evaluate('document.title = "done"'); await hang();`),
    { scene: { isOver: async (page) => (await page.title()) === 'done' } },
  );
  expect(checked.ending).toEqual({ kind: 'over' });
});

test('an agent that quits the browser when it is done is still checked', async () => {
  const { checked } = await play(
    agent(`const session = await (await connect()).browser.newBrowserCDPSession();
      await session.send('Browser.close');
      console.log('bye');`),
  );
  expect(checked).toMatchObject({ ending: { kind: 'finish', answer: 'bye' }, path: '/' });
});

test('the port also serves clients that want an http:// address', async () => {
  const { episode } = await play(
    agent(`const { host } = new URL(env.ROUTEBENCH_CDP_URL);
      const version = await (await fetch('http://' + host + '/json/version')).json();
      console.log(version.webSocketDebuggerUrl === env.ROUTEBENCH_CDP_URL);`),
  );
  expect(episode.answer).toBe('true');
});

test('a request that the last action began arrives before the check', async () => {
  const { checked } = await play(
    agent(`const { page } = await connect();
      await page.evaluate(() => void fetch('/slow').then(() => (document.title = 'saved')));`),
  );
  expect(checked.title).toBe('saved');
});

test('a browser that dies is an error, whatever the agent then does', async () => {
  let browser;
  const { episode } = await play(agent(`await sleep(500); process.exit(1);`), {
    scene: { prepare: (page) => (browser = page.context().browser()), isOver: () => browser.close() },
  });
  expect(episode).toMatchObject({ outcome: 'error', reason: 'browser' });
});
