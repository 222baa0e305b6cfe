import type { Reader } from '../reader';

export const perf: Reader = { id: 'perf', findRuns: () => [], explainStrays: () => undefined, read: () => {} };
