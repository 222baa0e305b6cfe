/**
 * Everything that decides what the page shows of a trace. Lanes are named by their keys, tracks and names by their
 * text, and spans by their times, so that a link outlasts changes to the readers.
 */
import type { Fingerprint } from '../model/fingerprint';
import type { TimeRange } from '../model/scope';
import { CELL_DEFAULTS, type CellSettings } from './settings/cell';
import { COMPARE_DEFAULTS, type CompareSettings } from './settings/compare';
import { EFFICIENCY_DEFAULTS, type EfficiencySettings } from './settings/efficiency';
import { FILTER_DEFAULTS, type FilterSettings } from './settings/filters';
import { FLAME_DEFAULTS, type FlameSettings } from './settings/flame';
import { GPU_DEFAULTS, type GpuSettings } from './settings/gpu';
import { PANEL_DEFAULTS, type PanelSettings } from './settings/panels';
import { PLACEMENT_DEFAULTS, type PlacementSettings } from './settings/placement';
import { SOURCE_DEFAULTS, type SourceSettings } from './settings/prediction';
import { SQL_DEFAULTS, type SqlSettings } from './settings/sql';
import { STORY_DEFAULTS, type StorySettings } from './settings/story';
import { TRAFFIC_DEFAULTS, type TrafficSettings } from './settings/traffic';
import { WAITS_DEFAULTS, type WaitsSettings } from './settings/waits';

export type Selection =
  /** With no lanes, all of them. */
  | ({ kind: 'range'; lanes: string[] } & TimeRange)
  | ({ kind: 'span'; lane: string; track: string; depth: number } & TimeRange)
  | ({ kind: 'events'; lane: string } & TimeRange)
  | { kind: 'message'; sendLane: string; receiveLane: string; sendNs: number; receiveNs: number };

export function rangeOfSelection(selection: Selection): TimeRange {
  if (selection.kind !== 'message') return { startNs: selection.startNs, endNs: selection.endNs };
  const { sendNs, receiveNs } = selection;
  return { startNs: Math.min(sendNs, receiveNs), endNs: Math.max(sendNs, receiveNs) };
}

/** Loops, iterations and phases count from 0. */
export type ScopeChoice =
  | { kind: 'trace' }
  | { kind: 'window' }
  | { kind: 'selection' }
  | { kind: 'marks' }
  | { kind: 'loop'; loop: number }
  | { kind: 'iteration'; loop: number; iteration: number }
  | { kind: 'phase'; phase: number };

/** The user's word on what an iteration is. With `at`, only calls from the site of the span that starts then count. */
export type Marker =
  | { kind: 'span'; lane: string; track: string; name: string; at?: number }
  | { kind: 'event'; lane: string; name: string }
  | { kind: 'period'; periodNs: number };

export const SYSTEM_PARTS = ['cpu', 'io', 'syscalls', 'interrupts', 'requests', 'wakeups'] as const;

export const PROFILE_GROUPINGS = ['name', 'site', 'rank', 'argument'] as const;
export const PROFILE_MEASURES = ['share', 'self', 'total', 'count', 'mean'] as const;

export interface View
  extends CellSettings,
    CompareSettings,
    TrafficSettings,
    WaitsSettings,
    GpuSettings,
    FlameSettings,
    EfficiencySettings,
    PlacementSettings,
    SourceSettings,
    PanelSettings,
    FilterSettings,
    SqlSettings,
    StorySettings {
  /** The title of the trace that this is a view of, for when its file has to be given again. */
  of?: string;
  /** Of that trace's content. It is set only while the view waits for its file. */
  fingerprint?: Fingerprint;
  /** Which run, if the input holds several. */
  run?: string;
  /** Whether clocks are aligned. All times in the view are then aligned ones. */
  aligned: boolean;
  /** By default the whole trace. */
  window?: TimeRange;
  /** The first lane on screen. */
  top?: string;
  /** In CSS pixels. By default rows shrink until all fit. */
  rowHeight?: number;
  collapsed: string[];
  expanded: string[];
  pinned: string[];
  hidden: string[];
  /** Lanes that were moved, with their siblings, in the order wanted. */
  order: string[];
  /** The next two are by default chosen to suit the trace. */
  threads?: boolean;
  colourBy?: 'category' | 'name';
  /** The track that lanes show in place of their whole activity. */
  track?: string;
  counters: string[];
  arrows: boolean;
  /** A track and a name on it, which is shown bright among the rest. */
  highlight: string[];
  marks: TimeRange[];
  selection?: Selection;
  scope: ScopeChoice;
  tab?: string;
  profileBy: (typeof PROFILE_GROUPINGS)[number];
  profileTrack?: string;
  profileMeasure: (typeof PROFILE_MEASURES)[number];
  signal?: string;
  method?: string;
  marker?: Marker;
  /** Loops are looked for in this stretch alone. */
  detectIn?: TimeRange;
  /** And, if there are any, on these lanes. */
  detectOn: string[];
  /** The loop that the panels show; by default the longest. */
  loop?: number;
  /** `compute`, `mpi`, or a counter's name. */
  measure: string;
  foldStyle: 'stacked' | 'blended';
  /** The part of the System tab; by default the first that the trace can feed. */
  system?: (typeof SYSTEM_PARTS)[number];
  /** The chosen row of that part's latency table, by its label. */
  latency?: string;
  eventFilter?: string;
  /** Whether the Events tab scrolls with the timeline. */
  followEvents: boolean;
  /** The thread, and the stretch of its time, whose wake-up path is drawn. */
  wakePath?: { lane: string } & TimeRange;
}

export const DEFAULT_VIEW: View = {
  ...CELL_DEFAULTS,
  ...COMPARE_DEFAULTS,
  ...TRAFFIC_DEFAULTS,
  ...WAITS_DEFAULTS,
  ...GPU_DEFAULTS,
  ...FLAME_DEFAULTS,
  ...EFFICIENCY_DEFAULTS,
  ...PLACEMENT_DEFAULTS,
  ...SOURCE_DEFAULTS,
  ...PANEL_DEFAULTS,
  ...FILTER_DEFAULTS,
  ...SQL_DEFAULTS,
  ...STORY_DEFAULTS,
  aligned: false,
  collapsed: [],
  expanded: [],
  pinned: [],
  hidden: [],
  order: [],
  counters: [],
  arrows: true,
  highlight: [],
  marks: [],
  detectOn: [],
  scope: { kind: 'trace' },
  profileBy: 'name',
  profileMeasure: 'share',
  measure: 'compute',
  foldStyle: 'stacked',
  followEvents: true,
};
