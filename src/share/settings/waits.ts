import type { Codecs } from '../codecs';

export type WaitsSettings = Record<never, never>;

export const WAITS_DEFAULTS: WaitsSettings = {};

export const WAITS_CODECS: Codecs<WaitsSettings> = {};
