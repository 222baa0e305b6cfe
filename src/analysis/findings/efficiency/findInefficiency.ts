import type { Finder } from '../finder';

export const findInefficiency: Finder = () => [];
