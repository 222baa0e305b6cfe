import { defineConfig } from 'vitest/config';

/** Apart from the other tests, which need no registry. */
export default defineConfig({
  test: { include: ['packaging/*.test.ts'], testTimeout: 180_000, hookTimeout: 300_000 },
});
