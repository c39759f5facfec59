import { expect, test } from 'vitest';
import { launchProfile } from '../../src/browser/launch/launch.js';
import { visit } from '../../src/runtime/visit.js';
import { named, options, sharedBrowser, site } from './stage.js';
import { linesOf } from '../../src/routes/text/page-text.js';

const browser = await sharedBrowser();
const WAYS = ['link', 'redirect', 'form', 'script', 'tab', 'redirected tab', 'framed'];

async function sites() {
  const away = await site({ '/': 'Away', '/widget': 'Widget' });
  const home = await site({
    '/': `<a href="${away.url}">link</a> <a href="/out">redirect</a>
      <form method="post" action="${away.url}"><button>form</button></form>
      <button onclick="location='${away.url}'">script</button>
      <a target="_blank" href="${away.url}">tab</a> <button onclick="window.open('/out')">redirected tab</button>
      <iframe src="/frame"></iframe><iframe src="${away.url}/widget"></iframe>`,
    '/frame': `<a href="${away.url}">framed</a>`,
    '/out': (_request, response) => response.redirect(away.url),
  });
  return { home, away };
}

test.each([
  ['our browser', browser],
  ["an agent's own browser", { newContext: (settings) => launchProfile({}, settings) }],
])('no way leads off the site in %s, and the agent is told', async (_name, where) => {
  const { home, away } = await sites();
  await visit(where, { url: home.url, policy: {} }, options, async (driver) => {
    for (const way of WAYS) {
      await driver.perform({ verb: 'click', target: await named(driver, way) });
      await driver.settle();
      await expect
        .poll(() => driver.takeNotices().join(), { message: way, timeout: 10_000 })
        .toContain('Stay on this site.');
      expect(driver.page.url(), way).toBe(`${home.url}/`);
    }
    await expect(driver.perform({ verb: 'goto', url: away.url })).rejects.toThrow('Stay on this site.');
    for (const address of ['file:///routebench-none.html', 'chrome://version', 'view-source:' + home.url])
      await expect(driver.perform({ verb: 'goto', url: address })).rejects.toThrow('goto takes a path');
    await driver.perform({ verb: 'goto', url: '/out' });
    await driver.settle();
    expect(linesOf(await driver.snapshot('page'))).toContain('Widget');
  });
  expect(away.asked.filter((path) => path !== '/favicon.ico')).toEqual(['/widget']);
});

test("an allowed site opens, whatever another episode's limits are", async () => {
  const { home, away } = await sites();
  await visit(browser, { url: home.url, policy: {} }, options, () =>
    visit(browser, { url: home.url, policy: { allow: [away.url] } }, options, async (driver) => {
      await driver.perform({ verb: 'click', target: await named(driver, 'redirect') });
      await driver.settle();
      expect(linesOf(await driver.snapshot('page'))).toEqual(['Away']);
    }),
  );
});

test('a first page that goes to another site is an error', async () => {
  const { home } = await sites();
  await expect(
    visit(browser, { url: `${home.url}/out`, policy: {} }, options, async () => {}),
  ).rejects.toThrow('add that to allow');
});
