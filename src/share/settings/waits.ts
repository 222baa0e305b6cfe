import { type Codecs, flag, oneOf, text } from '../codecs';

export const WAITS_PARTS = ['ranks', 'calls', 'causes', 'longest', 'path'] as const;

export interface WaitsSettings {
  /** What the timeline draws over the lanes. */
  showWaits: boolean;
  showCriticalPath: boolean;
  waitsPart: (typeof WAITS_PARTS)[number];
  /** The one pattern that the Waiting tab is about, by its key in the report. Any other word stands for all. */
  waitPattern?: string;
}

export const WAITS_DEFAULTS: WaitsSettings = { showWaits: false, showCriticalPath: false, waitsPart: 'ranks' };

export const WAITS_CODECS: Codecs<WaitsSettings> = {
  showWaits: flag,
  showCriticalPath: flag,
  waitsPart: oneOf(WAITS_PARTS),
  waitPattern: text,
};
