import type { Section } from './section';

export const syscallsSection: Section = {
  applies: () => false,
  compute: async () => ({ json: null, lines: () => [] }),
};

export const irqSection: Section = { applies: () => false, compute: async () => ({ json: null, lines: () => [] }) };

export const blockSection: Section = { applies: () => false, compute: async () => ({ json: null, lines: () => [] }) };
