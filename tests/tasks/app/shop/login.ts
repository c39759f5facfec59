import type { Page } from 'playwright';

export default async (page: Page) => {
  await page.getByLabel('Password').fill('Blue#Kettle42');
  await page.getByRole('button', { name: 'Sign in' }).click();
};
