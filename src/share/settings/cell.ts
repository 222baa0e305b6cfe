import type { Codecs } from '../codecs';

export type CellSettings = Record<never, never>;

export const CELL_DEFAULTS: CellSettings = {};

export const CELL_CODECS: Codecs<CellSettings> = {};
