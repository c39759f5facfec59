// How the reference plays work the back-office apps' shared controls, with plain Playwright.
import type { Page } from 'playwright';

/**
 * Plays a task from its goal's parameters and the page alone. With `slip`, it makes one small mistake that an
 * agent might: it forgets an exception, or carries the wrong one of two values.
 */
export type Play = (page: Page, params: Record<string, string>, slip: boolean) => Promise<string | void>;

/** The open dialog, or else the screen. */
const front = (page: Page) => page.locator('dialog[open], body:not(:has(dialog[open])) main');

export const press = (scope, name: string) => scope.getByRole('button', { name, exact: true }).click();

/** Follows a link, and waits for its screen to be drawn. */
export async function follow(page: Page, name: string, scope = page.locator('body')) {
  const screen = await page.locator('main > *').elementHandle();
  await scope.getByRole('link', { name, exact: true }).click();
  await screen.waitForElementState('hidden');
}

export const search = (page: Page, words: string) => page.getByRole('searchbox').fill(words);

/** Types or chooses each value, by its field's label. */
export async function fill(page: Page, fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields)) {
    const field = front(page).getByLabel(label, { exact: true });
    const isSelect = await field.evaluate((element) => element.localName === 'select');
    await (isSelect ? field.selectOption(value) : field.fill(value));
  }
}

/** Fills in a form and sends it, then waits for the server's answer to be drawn. */
export async function save(page: Page, fields: Record<string, string>, button: string) {
  await fill(page, fields);
  const screen = await page.locator('main > *').elementHandle();
  await press(front(page), button);
  await screen.waitForElementState('hidden');
}

/** The rows in which some cell says just this. */
export const rowsWith = (page: Page, words: string) =>
  page.locator('tbody tr').filter({ has: page.getByText(words, { exact: true }) });

export const fact = (page: Page, label: string) => page.locator(`dt:text-is("${label}") + dd`).innerText();

export const cell = (row, heading: string): Promise<string> =>
  row.evaluate((tr, wanted) => {
    const headings = [...tr.closest('table').querySelectorAll('th')];
    return tr.cells[headings.findIndex((th) => th.innerText === wanted)].innerText;
  }, heading);

/** Ticks every row, then unticks those that say any of these. A slip leaves the last of them ticked. */
export async function selectAllExcept(page: Page, exceptions: string[], slip: boolean) {
  await page.locator('thead').getByRole('checkbox').check();
  const rows = (await Promise.all(exceptions.map((words) => rowsWith(page, words).all()))).flat();
  for (const row of slip ? rows.slice(0, -1) : rows) await row.getByRole('checkbox').uncheck();
}

/** Ticks the rows that have something painted red. A slip misses one. */
export async function selectRed(page: Page, slip: boolean) {
  const red = [];
  for (const row of await page.locator('tbody tr').all()) {
    const fills = await row
      .locator('*')
      .evaluateAll((all) => all.map((one) => getComputedStyle(one).backgroundColor));
    if (fills.includes('rgb(220, 38, 38)')) red.push(row);
  }
  for (const row of red.slice(slip ? 1 : 0)) await row.getByRole('checkbox').check();
}
