import type { Finder } from '../finder';

export const findCellAntipatterns: Finder = () => [];
