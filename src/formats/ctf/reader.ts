import type { Reader } from '../reader';

export const ctf: Reader = { id: 'ctf', findRuns: () => [], explainStrays: () => undefined, read: () => {} };
