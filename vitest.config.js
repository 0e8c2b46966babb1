import { defineConfig } from 'vitest/config';

const ON_REQUEST = ['browser', 'faults', 'interop', 'package'];
const SETUP = { interop: 'test/interop/python.ts' };
const timeouts = { testTimeout: 120_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: ON_REQUEST.map((name) => `test/${name}/**`),
          ...timeouts,
        },
      },
      ...ON_REQUEST.map((name) => ({
        test: {
          name,
          include: [`test/${name}/**/*.test.ts`],
          globalSetup: SETUP[name],
          ...timeouts,
          ...(name === 'faults' && { testTimeout: 300_000 }),
        },
      })),
    ],
  },
});
