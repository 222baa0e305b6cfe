import type { Finder } from '../finder';

export const findMisplacement: Finder = () => [];
