import type { Page } from 'playwright';

export function unmasked<T>(_page: Page, read: () => Promise<T>): Promise<T> {
  return read();
}
