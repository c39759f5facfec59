// As `playwright codegen` writes them.
import { test, expect } from '@playwright/test';

test('set-price', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('textbox', { name: 'Price', exact: true }).fill('45');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Kettle costs 45')).toBeVisible();
  await expect(page).toHaveURL('/');
  await expect(await page.request.get('/api/prices')).toBeOK();
});

test('imports a list', async ({ page }) => {
  await page.goto('http://localhost:3000/');
  await page.getByLabel('Price list').setInputFiles('prices.csv');
});
