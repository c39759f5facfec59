// A reference play for each task, named as the task, for `routebench verify`.
import { expect, test, type Locator, type Page } from '@playwright/test';

const node = (page: Page, name: string): Locator =>
  page.locator('.red-ui-flow-node-group', { hasText: name });
const tab = (page: Page, name: string): Locator =>
  page.locator('#red-ui-workspace-tabs').getByRole('link', { name });

async function wire(from: Locator, to: Locator, output = 0): Promise<void> {
  await from
    .locator('.red-ui-flow-port-output')
    .nth(output)
    .dragTo(to.locator('.red-ui-flow-port-input'), { steps: 5 });
}

/** Types over one word in the open Monaco editor. It is an element of its own only once the code has been coloured. */
async function replaceWord(page: Page, word: string, replacement: string): Promise<void> {
  await page
    .locator('.monaco-editor:visible .view-lines')
    .getByText(new RegExp(`^"?${word}"?$`))
    .dblclick();
  await page.keyboard.type(replacement);
}

async function closeEditor(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(page.locator('.red-ui-tray')).toHaveCount(0);
}

async function deploy(page: Page): Promise<void> {
  await page.locator('#red-ui-header-button-deploy').click();
  await expect(page.getByText('Successfully deployed')).toBeVisible();
}

test('wire-nodes', async ({ page }) => {
  await wire(node(page, 'Soil probe'), node(page, 'Moisture log'));
  await deploy(page);
});

test('wire-second-output', async ({ page }) => {
  await wire(node(page, 'Too hot?'), node(page, 'Close vents'), 1);
  await deploy(page);
});

test('add-node', async ({ page }) => {
  const canvas = page.locator('#red-ui-workspace-chart');
  await page
    .locator('[data-palette-type=debug]')
    .dragTo(canvas, { targetPosition: { x: 370, y: 340 }, steps: 5 });
  await wire(node(page, 'Rain gauge'), node(page, 'debug 1'));
  await deploy(page);
});

test('delete-node', async ({ page }) => {
  await node(page, 'Scratch output').click();
  await page.keyboard.press('Delete');
  await deploy(page);
});

test('fix-function', async ({ page }) => {
  await tab(page, 'Weather API').click();
  await node(page, 'To Fahrenheit').dblclick();
  await replaceWord(page, '23', '32');
  await closeEditor(page);
  await deploy(page);
});

test('edit-template', async ({ page }) => {
  await tab(page, 'Weather API').click();
  await node(page, 'Status reply').dblclick();
  await replaceWord(page, 'maintenance', 'online');
  await closeEditor(page);
  await deploy(page);
});

test('import-flow', async ({ page }) => {
  await page.locator('#red-ui-header-button-sidemenu').click();
  await page.locator('#menu-item-import').click();
  await page.locator('#red-ui-clipboard-dialog-import-file-upload').setInputFiles('frost-alarm.json');
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await deploy(page);
});

test('change-threshold', async ({ page }) => {
  await node(page, 'Too hot?').dblclick();
  await page.locator('#node-input-rule-container .red-ui-typedInput-input:visible').fill('27');
  await closeEditor(page);
  await deploy(page);
});

test('change-interval', async ({ page }) => {
  await node(page, 'Thermometer').dblclick();
  await page.locator('#inject-time-interval-count').fill('2');
  await page.locator('#inject-time-interval-units').selectOption('hours');
  await closeEditor(page);
  await deploy(page);
});

test('rename-flow', async ({ page }) => {
  await tab(page, 'Greenhouse').dblclick();
  await page.locator('#node-input-name').fill('Polytunnel');
  await closeEditor(page);
  await deploy(page);
});

test('disable-flow', async ({ page }) => {
  await tab(page, 'Old dashboard').dblclick();
  await page.getByRole('button', { name: 'Enabled' }).click();
  await closeEditor(page);
  await deploy(page);
});

test('read-payload', async ({ page }) => {
  await tab(page, 'Old dashboard').click();
  await node(page, 'Poll gateway').dblclick();
  return page.locator('.red-ui-typedInput-input:visible').last().inputValue();
});
