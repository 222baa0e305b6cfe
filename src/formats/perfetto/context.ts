import type { Clocks } from './clocks';
import type { Checkpoint } from './packetWalker';
import type { Places } from './places';
import type { Survey } from './survey';
import type { Interned } from './texts';

/** What the survey has found, for every worker. */
export interface PerfettoContext extends Places, Pick<Survey, 'hostOfMachine' | 'architectures' | 'instantNames'> {
  file: string;
  isSystem: boolean;
  hasCompressed: boolean;
  clocks: Clocks;
  interned: Interned;
  trackKeys: number[];
}

export interface PerfettoLabel {
  offset: number;
  start: Checkpoint;
  /** The first part of a system's trace names its threads. */
  tasks?: Survey['tasks'];
}
