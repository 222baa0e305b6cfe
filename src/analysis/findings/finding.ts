import type { TimeRange } from '../../model/scope';

/** A view that shows a finding. */
export interface FindingView {
  /** The text of its button: "Show the worst case". */
  label: string;
  window: TimeRange;
  /** What to select in it. */
  range?: TimeRange;
  lanes?: number[];
  /** The panel that explains it, and the loop (from 0) for that panel to show. `wakePath` is that of `range` on the first lane. */
  panel?: string;
  /** With `system`: the part of that panel, and the row of its table, as `View` names them. */
  system?: string;
  latency?: string;
  loop?: number;
  /** Other fields of the view, each with its words as a link has them. */
  settings?: Record<string, string[]>;
}

export interface Finding {
  /** Its kind, such as `slow-rank`. Several findings may be of one kind. */
  id: string;
  title: string;
  /** What it costs, as a share of the run's duration; 0 for one that only informs. */
  share: number;
  evidence: string;
  /** What to try. */
  advice?: string;
  view: FindingView;
  /** A window that is worth saving as a cut. */
  cut?: TimeRange;
}
