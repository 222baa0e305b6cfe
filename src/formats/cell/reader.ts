import type { Reader } from '../reader';

export const cell: Reader = { id: 'cell-pdt', findRuns: () => [], explainStrays: () => undefined, read: () => {} };
