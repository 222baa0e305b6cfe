import type { ComponentType } from 'react';
import type { TraceInfo } from '../../engine/api';

/** One tab below the timeline. */
export interface PanelSpec {
  /** Names it in links. */
  id: string;
  title: string;
  /** Whether the trace can feed it. */
  applies(info: TraceInfo): boolean;
  Body: ComponentType;
  /** Its settings, shown in the tab bar. */
  Controls?: ComponentType;
  /** Always mounted, in the timeline's toolbar, whichever tab is open: for a switch there, and for `useOverlay`. */
  OnTimeline?: ComponentType;
}
