import type { Measurement } from '../measurement';

export const monitor: Measurement[] = [];
