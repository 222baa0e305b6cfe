import type { Section } from './section';

export const eventsSection: Section = { applies: () => false, compute: async () => ({ json: null, lines: () => [] }) };

export const samplesSection: Section = { applies: () => false, compute: async () => ({ json: null, lines: () => [] }) };
