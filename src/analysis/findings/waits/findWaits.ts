import type { Finder } from '../finder';

export const findWaits: Finder = () => [];
