import type { Reader } from '../reader';

export const monitoring: Reader = {
  id: 'ompi-monitoring',
  findRuns: () => [],
  explainStrays: () => undefined,
  read: () => {},
};
