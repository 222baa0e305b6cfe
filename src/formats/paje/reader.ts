import type { Reader } from '../reader';

export const paje: Reader = { id: 'paje', findRuns: () => [], explainStrays: () => undefined, read: () => {} };
