// Playwright's values. An `import` would have Node scan all 3 MB of its CommonJS bundle for the names that it exports,
// which takes a third as long again as loading it.
import { createRequire } from 'node:module';

export const { chromium, devices } = createRequire(import.meta.url)(
  'playwright',
) as typeof import('playwright');
