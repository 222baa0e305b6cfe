import type { Section } from './section';

export const efficiencySection: Section = {
  applies: () => false,
  compute: async () => ({ json: null, lines: () => [] }),
};
