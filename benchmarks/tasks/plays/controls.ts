// How the reference plays work the controls that the built-in pages share, with plain Playwright.
import type { FrameLocator, Locator, Page } from 'playwright';

/**
 * Plays a task from its goal's parameters and the page alone. With `slip`, it makes one small mistake that an
 * agent might: it forgets an exception, or carries the wrong one of two values.
 */
export type Play<Parameter extends string = string> = (
  page: Page,
  params: Record<Parameter, string>,
  slip: boolean,
) => Promise<string | void>;

export type Scope = Page | Locator | FrameLocator;

/** The open dialog, or else the screen. */
const front = (page: Page): Locator => page.locator('dialog[open], body:not(:has(dialog[open])) main');

export const press = (scope: Scope, name: string): Promise<void> =>
  scope.getByRole('button', { name, exact: true }).click();

/** Follows a link, and waits for its screen to be drawn. */
export async function follow(page: Page, name: string, scope = page.locator('body')): Promise<void> {
  const screen = await page.locator('main > *').elementHandle();
  await scope.getByRole('link', { name, exact: true }).click();
  await screen.waitForElementState('hidden');
}

export const search = (page: Page, words: string): Promise<void> => page.getByRole('searchbox').fill(words);

/** Types or chooses each value, by its field's label. */
export async function fill(page: Page, fields: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(fields)) {
    const field = front(page).getByLabel(label, { exact: true });
    const isSelect = await field.evaluate((element) => element.localName === 'select');
    await (isSelect ? field.selectOption(value) : field.fill(value));
  }
}

/** Fills in a form and sends it, then waits for the server's answer to be drawn. */
export async function save(page: Page, fields: Record<string, string>, button: string): Promise<void> {
  await fill(page, fields);
  const screen = await page.locator('main > *').elementHandle();
  await press(front(page), button);
  await screen.waitForElementState('hidden');
}

/** The rows in which some cell says just this. */
export const rowsWith = (page: Page, words: string): Locator =>
  page.locator('tbody tr').filter({ has: page.getByText(words, { exact: true }) });

export const fact = (scope: Scope, label: string): Promise<string> =>
  scope.locator(`dt:text-is("${label}") + dd`).innerText();

export const cell = (row: Locator, heading: string): Promise<string> =>
  row.evaluate((tr: HTMLTableRowElement, wanted) => {
    const headings = [...tr.closest('table')!.querySelectorAll('th')];
    return tr.cells[headings.findIndex((th) => th.innerText === wanted)]!.innerText;
  }, heading);

/** Ticks every row, then unticks those that say any of these. A slip leaves the last of them ticked. */
export async function selectAllExcept(page: Page, exceptions: string[], slip: boolean): Promise<void> {
  await page.locator('thead').getByRole('checkbox').check();
  const rows = (await Promise.all(exceptions.map((words) => rowsWith(page, words).all()))).flat();
  for (const row of slip ? rows.slice(0, -1) : rows) await row.getByRole('checkbox').uncheck();
}

/** Ticks the rows that have something painted red. A slip misses one. */
export async function selectRed(page: Page, slip: boolean): Promise<void> {
  const red: Locator[] = [];
  for (const row of await page.locator('tbody tr').all()) {
    const fills = await row
      .locator('*')
      .evaluateAll((all) => all.map((one) => getComputedStyle(one).backgroundColor));
    if (fills.includes('rgb(220, 38, 38)')) red.push(row);
  }
  for (const row of red.slice(slip ? 1 : 0)) await row.getByRole('checkbox').check();
}
