import type { Category } from '../../../model/category';
import { categoryColour, type Palette } from '../../theme/colours';

/** Parallel efficiency is the share of computation, and has its colour. The first that matches its id counts. */
const CATEGORIES: [RegExp, Category][] = [
  [/openMp\.loadBalance/, 'io'],
  [/openMp/, 'interrupt'],
  [/loadBalance/, 'collective'],
  [/serialisation/, 'wait'],
  [/transfer|communication/, 'p2p'],
];

export const factorColour = (palette: Palette, id: string): string =>
  categoryColour(palette, CATEGORIES.find(([pattern]) => pattern.test(id))?.[1] ?? 'compute');
