import { defineConfig } from 'vitest/config';

const project = (name, test) => ({ test: { name, testTimeout: 60_000, hookTimeout: 60_000, ...test } });

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project('quick', { include: ['tests/**/*.test.ts'], exclude: ['**/*.slow.test.ts'] }),
      project('slow', { include: ['tests/**/*.slow.test.ts'], testTimeout: 1_800_000 }),
    ],
  },
});
