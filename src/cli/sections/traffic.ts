import type { Section } from './section';

export const internalMatrixSection: Section = {
  applies: () => false,
  compute: async () => ({ json: null, lines: () => [] }),
};

export const trafficSection: Section = { applies: () => false, compute: async () => ({ json: null, lines: () => [] }) };
