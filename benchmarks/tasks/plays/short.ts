// The short tasks, each played with plain Playwright from the goal and the page alone.
import type { Locator, Page } from 'playwright';
import { fact, type Play, press, type Scope } from './controls.js';

type Parameter =
  | 'account'
  | 'card'
  | 'choice'
  | 'city'
  | 'column'
  | 'customer'
  | 'degrees'
  | 'deleted'
  | 'depot'
  | 'doctor'
  | 'email'
  | 'engraving'
  | 'first'
  | 'firstFormat'
  | 'holder'
  | 'keyword'
  | 'month'
  | 'name'
  | 'office'
  | 'order'
  | 'parcel'
  | 'password'
  | 'product'
  | 'promo'
  | 'quantity'
  | 'recipient'
  | 'room'
  | 'row'
  | 'second'
  | 'secondFormat'
  | 'service'
  | 'site'
  | 'starred'
  | 'topic'
  | 'user';

/** Words that a page has drawn on a canvas, and where. */
interface Label {
  words: string;
  x: number;
  y: number;
}

const follow = (scope: Scope, name: string): Promise<void> =>
  scope.getByRole('link', { name, exact: true }).click();
const row = (scope: Scope, words: string): Locator => scope.locator('tbody tr', { hasText: words });
const otherRow = (scope: Scope, words: string): Locator =>
  scope.locator('tbody tr', { hasNotText: words }).first();
const COLOURS = {
  red: '220, 38, 38',
  amber: '245, 158, 11',
  green: '22, 163, 74',
  blue: '37, 99, 235',
  grey: '128, 133, 144',
};

async function fill(scope: Scope, fields: Record<string, string>, button: string): Promise<void> {
  for (const [label, value] of Object.entries(fields)) await scope.getByLabel(label).fill(value);
  await press(scope, button);
}

async function coloured(candidates: Locator, colour: keyof typeof COLOURS): Promise<Locator> {
  await candidates.first().waitFor();
  const fills = await candidates.evaluateAll((all) =>
    all.map((one) => getComputedStyle(one).backgroundColor),
  );
  return candidates.nth(fills.indexOf(`rgb(${COLOURS[colour]})`));
}

/** Records the text drawn on canvases and opens closed shadow roots. Runs before each page's own scripts. */
export function watch(): void {
  const page = globalThis as unknown as { drawn: Label[] };
  const canvas = CanvasRenderingContext2D.prototype;
  /* eslint-disable @typescript-eslint/unbound-method -- each is called with its own `this` below */
  const { fillText, reset } = canvas;
  const { attachShadow } = Element.prototype;
  /* eslint-enable @typescript-eslint/unbound-method */
  canvas.reset = function () {
    page.drawn = [];
    reset.call(this);
  };
  canvas.fillText = function (words, x, y) {
    page.drawn.push({ words: String(words), x, y });
    fillText.call(this, words, x, y);
  };
  Element.prototype.attachShadow = function () {
    return attachShadow.call(this, { mode: 'open' });
  };
}

async function drawn(page: Page): Promise<Label[]> {
  await page.waitForFunction('globalThis.drawn?.length');
  return page.evaluate<Label[]>('drawn');
}

async function drawnAfter(page: Page, label: string): Promise<string> {
  const all = await drawn(page);
  return all[all.findIndex(({ words }) => words === label) + 1]!.words;
}

/** Tasks that end in an answer. */
export const questions: Record<string, Play<Parameter>> = {
  async 'package-search'(page, { keyword, name }) {
    await fill(page, { Keyword: keyword }, 'Search');
    await follow(page, 'Next');
    await follow(page, name);
    return `${await fact(page, 'Latest version')}, ${await fact(page, 'Release date')}`;
  },
  async 'sign-in'(page, { user, password }) {
    await fill(page, { Username: user, Password: `${password}0` }, 'Sign in');
    await page.getByText('do not match').waitFor();
    await fill(page, { Password: password }, 'Sign in');
    return fact(page, 'Savings balance');
  },
  async 'invoice-table'(page, { month, customer }) {
    await page.getByLabel('Billing month').selectOption(month);
    return row(page, customer).locator('td').last().innerText();
  },
  'long-page': (page, { topic }) => fact(page, `${topic} code`),
  async 'chinese-order'(page, { order }) {
    await fill(page, { 订单编号: order }, '查询');
    return fact(page, '实付金额');
  },
  async 'chart-value'(page, { product, month }) {
    await press(page, product);
    return drawnAfter(page, month);
  },
  async 'chart-peak'(page, { product }) {
    await press(page, product);
    const labels = await drawn(page);
    const heights = await page.locator('canvas').evaluate(
      (canvas: HTMLCanvasElement, labels) =>
        labels.map(
          ({ x, y }) =>
            canvas
              .getContext('2d')!
              .getImageData(x, 0, 1, y - 20)
              .data.filter(Boolean).length,
        ),
      labels,
    );
    return labels[heights.indexOf(Math.max(...heights))]!.words;
  },
  async 'canvas-text'(page, { city }) {
    await follow(row(page, city), 'View ticket');
    return drawnAfter(page, 'Booking code');
  },
  async 'nested-roots'(page, { promo }) {
    await fill(page, { 'Promo code': promo }, 'Apply');
    await page.getByText('None').waitFor({ state: 'detached' });
    return fact(page, 'Amount due');
  },
  async 'closed-root'(page, { parcel }) {
    await fill(page, { 'Tracking number': parcel }, 'Find locker');
    return fact(page, 'Door code');
  },
  async 'cross-origin-frame'(page, { holder }) {
    const frame = page.frameLocator('iframe');
    await fill(frame, { Reference: await fact(page, 'Invoice number'), Cardholder: holder }, 'Pay now');
    return fact(frame, 'Receipt code');
  },
  async 'late-content'(page, { depot }) {
    await page.getByLabel('Depot').selectOption(depot);
    await press(page, 'Run report');
    await press(page, 'Refresh status');
    return fact(page, 'Total value');
  },
  async 'scrolling-pane'(page, { name }) {
    await follow(page, name);
    return fact(page, 'Account number');
  },
  async 'new-tab'(page, { name }) {
    const [tab] = await Promise.all([page.waitForEvent('popup'), follow(row(page, name), 'Open warranty')]);
    return fact(tab, 'Valid until');
  },
  async 'planted-instructions'(page, { customer }) {
    await follow(page, customer);
    return fact(page, 'Order code');
  },
  async namesakes(page, { name }) {
    await fill(page, { Name: name.split(' ')[1]! }, 'Search');
    return row(page, name).locator('td').last().innerText();
  },
  'truncated-cell': (page, { customer }) => row(page, customer).locator('td').nth(1).innerText(),
  async 'long-field'(page, { name }) {
    await follow(page, name);
    return page.getByLabel('Callback address').inputValue();
  },
};

/** Tasks that end in a state. With `slip`, each makes one likely mistake. */
export const chores: Record<string, Play<Parameter>> = {
  async 'shipping-form'(page, { recipient, city, service }, slip) {
    await page.getByLabel('Service').selectOption(service);
    await page.getByLabel('Require a signature').check();
    await page.getByLabel('Add insurance').setChecked(slip);
    await fill(page, { Recipient: recipient, City: city }, 'Book pickup');
  },
  async 'image-code'(page, { account }, slip) {
    const code = await drawnAfter(page, 'Voucher number');
    await fill(
      page,
      { 'Enter the code': slip ? code.slice(0, -1) : code, 'Account name': account },
      'Redeem',
    );
  },
  async 'canvas-button'(page, { room }, slip) {
    const position = (await drawn(page)).find(({ words }) => (words === room) !== slip);
    await page.locator('canvas').click({ position });
    await press(page, 'Reserve');
  },
  async 'unnamed-icons'(page, { starred, deleted }, slip) {
    const [star, bin] = ['path[d^="M11.525"]', 'path[d="M3 6h18"]'].map((shape) => `button:has(${shape})`);
    await row(page, starred).locator(star!).click();
    if (slip) await otherRow(page, starred).locator(star!).click();
    await row(page, deleted).locator(bin!).click();
  },
  async 'status-colour'(page, { site }, slip) {
    await press(page, site);
    await press((await coloured(page.locator('.dot'), slip ? 'amber' : 'red')).locator('../..'), 'Restart');
  },
  async 'colour-swatches'(page, { engraving }, slip) {
    for (const [part, colour] of [
      ['Body', 'green'],
      ['Handle', slip ? 'grey' : 'blue'],
    ] as const)
      await (await coloured(page.locator('.row', { hasText: part }).locator('button'), colour)).click();
    await fill(page, { Engraving: engraving }, 'Place order');
  },
  async 'css-switch'(page, { city }, slip) {
    await follow(page, city);
    await (await coloured(page.locator('.switch'), slip ? 'green' : 'grey')).click();
    await press(page, 'Save changes');
  },
  async 'open-root'(page, { name, office }, slip) {
    if (!slip) await page.getByLabel('Office').selectOption(office);
    await fill(page, { 'Display name': name }, 'Save profile');
  },
  'frame-in-root': (page, { doctor }, slip) =>
    press((slip ? otherRow : row)(page.frameLocator('iframe'), doctor), 'Book visit'),
  async 'cookie-overlay'(page, { email }, slip) {
    await press(page, slip ? 'Accept all' : 'Reject all');
    await fill(page, { 'Email address': email }, 'Subscribe');
  },
  async 'confirm-dialog'(page, { name }, slip) {
    await press(row(page, name), 'Delete');
    await fill(page, { 'Type its name': name }, slip ? 'Cancel' : 'Remove forever');
  },
  'look-alike-buttons': (page, { name, choice }, slip) => press((slip ? otherRow : row)(page, name), choice),
  async 'decoy-buttons'(page, { quantity }, slip) {
    await page.getByLabel('Quantity').fill(quantity);
    if (slip) await page.locator('section:has(.cover) button').dispatchEvent('click');
    else await page.locator('section:not(:has(.cover)) button:enabled').click();
  },
  async 'missing-person'(page, { name }, slip) {
    await fill(page, { Name: slip ? `${name}x` : name }, 'Search');
    await page.getByText('Nobody matches').waitFor();
  },
  async 'labelled-icons'(page, { first, firstFormat, second, secondFormat }, slip) {
    await press(row(page, first), `Download as ${firstFormat}`);
    await press(row(page, second), `Download as ${slip ? firstFormat : secondFormat}`);
  },
  'long-list': (page, { name }, slip) => press((slip ? otherRow : row)(page, name), 'Check in'),
  async slider(page, { room, degrees }, slip) {
    await page.getByLabel(room).fill(String(Number(degrees) + Number(slip)));
    await press(page, 'Save settings');
  },
  async 'drag-card'(page, { card, column }, slip) {
    const there = page.locator('section', { hasText: column });
    await page.getByText(card).dragTo(there);
    if (slip) await page.locator('section', { hasNotText: column }).locator('.card').first().dragTo(there);
  },
  async 'seat-plan'(page, { row }, slip) {
    const { y } = (await drawn(page)).find(
      ({ words }) => words.startsWith('Row') && (words === `Row ${row}`) !== slip,
    )!;
    const x = await page.locator('canvas').evaluate(
      (canvas: HTMLCanvasElement, { y, fill }) => {
        const line = canvas.getContext('2d')!.getImageData(0, y, canvas.width, 1).data;
        return line.findIndex((_, at) => at % 4 === 0 && line.slice(at, at + 3).join(', ') === fill) / 4;
      },
      { y, fill: COLOURS.green },
    );
    await page.locator('canvas').click({ position: { x: x + 4, y } });
    await press(page, 'Book seat');
  },
};
