import type { Codecs } from '../codecs';

export type PlacementSettings = Record<never, never>;

export const PLACEMENT_DEFAULTS: PlacementSettings = {};

export const PLACEMENT_CODECS: Codecs<PlacementSettings> = {};
