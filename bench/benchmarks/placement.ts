import type { Measurement } from '../measurement';

export const placement: Measurement[] = [];
