import type { Measurement } from '../measurement';

export const waits: Measurement[] = [];
