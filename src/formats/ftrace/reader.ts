import type { Reader } from '../reader';

export const ftrace: Reader = { id: 'ftrace', findRuns: () => [], explainStrays: () => undefined, read: () => {} };
