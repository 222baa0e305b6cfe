import type { Reader } from '../reader';

export const matrix: Reader = { id: 'matrix', findRuns: () => [], explainStrays: () => undefined, read: () => {} };
