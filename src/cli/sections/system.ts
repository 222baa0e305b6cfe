import type { Section } from './section';

export const cpuSection: Section = { applies: () => false, compute: async () => ({ json: null, lines: () => [] }) };

export const ioSection: Section = { applies: () => false, compute: async () => ({ json: null, lines: () => [] }) };

export const threadStatesSection: Section = {
  applies: () => false,
  compute: async () => ({ json: null, lines: () => [] }),
};

export const lostSection: Section = { applies: () => false, compute: async () => ({ json: null, lines: () => [] }) };
