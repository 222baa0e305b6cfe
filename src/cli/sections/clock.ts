import type { Section } from './section';

export const clockSection: Section = { applies: () => false, compute: async () => ({ json: null, lines: () => [] }) };
