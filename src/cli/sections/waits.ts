import type { Section } from './section';

export const waitsSection: Section = { applies: () => false, compute: async () => ({ json: null, lines: () => [] }) };

export const criticalPathSection: Section = {
  applies: () => false,
  compute: async () => ({ json: null, lines: () => [] }),
};
