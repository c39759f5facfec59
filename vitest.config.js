import { defineConfig } from 'vitest/config';

const LONG = { testTimeout: 1_800_000 };
const project = (name, test) => ({ test: { name, testTimeout: 60_000, hookTimeout: 60_000, ...test } });

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project('quick', { include: ['tests/**/*.test.ts'], exclude: ['**/*.{slow,checkout,soak}.test.ts'] }),
      project('slow', { include: ['tests/**/*.slow.test.ts'], ...LONG }),
      // These need a copy of a public benchmark.
      project('checkout', { include: ['tests/**/*.checkout.test.ts'], ...LONG }),
      project('soak', { include: ['tests/**/*.soak.test.ts'], ...LONG }),
    ],
  },
});
