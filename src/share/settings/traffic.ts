import type { Codecs } from '../codecs';

export type TrafficSettings = Record<never, never>;

export const TRAFFIC_DEFAULTS: TrafficSettings = {};

export const TRAFFIC_CODECS: Codecs<TrafficSettings> = {};
