import type { Section } from './section';

export const cellSection: Section = { applies: () => false, compute: async () => ({ json: null, lines: () => [] }) };
