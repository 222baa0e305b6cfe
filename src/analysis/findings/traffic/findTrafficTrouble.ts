import type { Finder } from '../finder';

export const findTrafficTrouble: Finder = () => [];
