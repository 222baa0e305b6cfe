import { defineConfig } from 'vitest/config';

/** Apart from the other tests, which need no MPI. `make -C monitor test` builds the programs and runs this. */
export default defineConfig({
  test: { include: ['monitor/test/*.test.ts'], testTimeout: 180_000, maxWorkers: 2 },
});
