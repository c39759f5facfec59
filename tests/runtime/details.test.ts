import { expect, test } from 'vitest';
import { anchors } from '../../src/routes/anchors.js';
import { selectors } from '../../src/routes/selectors.js';
import { visit } from '../../src/runtime/visit.js';
import { Secrets } from '../../src/runtime/privacy/secrets.js';
import { seat } from '../routes/seat.js';
import { options, sharedBrowser, site } from './stage.js';

const browser = await sharedBrowser();
const PRIVATE = 'Maple 4821';
const span = `<span class="private">${PRIVATE}</span>`;
const PAGE = `<section><h2>Account ${span}</h2><table>
    <tr data-id="${PRIVATE}"><td>${span}<td>Open<td><button id="edit-maple-4821">Edit</button>
    <tr><td>Other<td><input class="private" value="${PRIVATE}"><td><a href="/who/${PRIVATE}">View</a></table></section>
  <form aria-labelledby="who"><p id="who">${span}</p><input aria-label="Note for ${PRIVATE}"></form>
  <iframe title="${PRIVATE}" srcdoc="<button>Inner</button>"></iframe>
  <button style="position:fixed;right:0;bottom:0">Under ${span}</button>
  <div style="position:fixed;right:0;bottom:0;width:300px;height:90px;background:white">Hello ${span} <button>Close</button></div>`;

async function seenWith(policy) {
  const { url } = await site({ '/': PAGE });
  return visit(browser, { url, policy }, options, async (driver) => {
    const snapshot = await driver.snapshot('page', ['anchors', 'selectors']);
    const [byId, bySelector] = [seat(anchors, driver), seat(selectors, driver)];
    const text = [await byId.look(), await bySelector.look(), JSON.stringify({ ...snapshot, url: '' })].join(
      '\n',
    );
    const matched = [];
    for (const { selector } of snapshot.controls)
      matched.push(...(await driver.match(selector, snapshot.controls)));
    expect(matched).toEqual(snapshot.controls);
    return { text, probe: await bySelector.click('tr[data-id^="M"] button') };
  });
}

test.each([
  ['a mask', { mask: ['.private'] }],
  ['a secret', { secrets: new Secrets({ PIN: PRIVATE }) }],
])('%s is in no context, cover or selector, and no selector can spell it out', async (_name, policy) => {
  const { text, probe } = await seenWith(policy);
  expect(text).toMatch(/Covered by overlay "Hello.*\n.* button "Under/);
  expect(text).toMatch(/in row ".+", section "Account/);
  expect(text).not.toMatch(/maple|\b4821\b/i);
  expect(probe).toMatch(/may not use \^=/);
});

test('with no policy, all of those do show', async () => {
  const { text, probe } = await seenWith({});
  for (const fact of [
    '#edit-maple-4821',
    `row "${PRIVATE}"`,
    `form "${PRIVATE}"`,
    `frame "${PRIVATE}"`,
    `overlay "Hello ${PRIVATE}`,
  ])
    expect(text).toContain(fact);
  expect(probe).toBe('ok');
});
