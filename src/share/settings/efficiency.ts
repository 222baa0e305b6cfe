import type { Codecs } from '../codecs';

export type EfficiencySettings = Record<never, never>;

export const EFFICIENCY_DEFAULTS: EfficiencySettings = {};

export const EFFICIENCY_CODECS: Codecs<EfficiencySettings> = {};
