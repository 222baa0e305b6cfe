import type { Finder } from '../finder';

export const findSystemTrouble: Finder = () => [];
