import { type Codecs, flag, oneOf } from '../codecs';

export const CELL_PARTS = ['time', 'dma', 'waits', 'tracing', 'runs'] as const;
export const SPE_SIDES = ['contexts', 'physical'] as const;

export interface CellSettings {
  /** Whether the timeline has a lane for each context, or one for each physical SPE. */
  spes: (typeof SPE_SIDES)[number];
  /** Whether a closed lane has its `shown` tracks under it. */
  subLanes: boolean;
  /** The part of the Cell tab. */
  cell: (typeof CELL_PARTS)[number];
}

export const CELL_DEFAULTS: CellSettings = { spes: 'contexts', subLanes: true, cell: 'time' };

export const CELL_CODECS: Codecs<CellSettings> = { spes: oneOf(SPE_SIDES), subLanes: flag, cell: oneOf(CELL_PARTS) };
