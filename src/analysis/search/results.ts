import type { NameRule, Naming } from '../../model/naming';
import type { SpanRef } from '../inspect/spanRef';

export interface Found {
  spans: number;
  events: number;
  /** By equal stretch of the run: how many matches start in it. */
  bins: Uint32Array;
  /** To be given back to `stepMatch` and to the viewport. */
  matches: Uint32Array;
}

/** Matches are in order of their starts, and then of their series and items. */
export interface MatchPlace {
  ns: number;
  series: number;
  item: number;
}

export interface Match {
  place: MatchPlace;
  /** Counted from 0. */
  ordinal: number;
  lane: number;
  /** Absent for an event. */
  span?: SpanRef;
}

export interface StepRequest {
  matches: Uint32Array;
  /** From a time, a step forwards also finds a match at that very time. */
  from: MatchPlace | SpanRef | number;
  step: 1 | -1;
}

export interface NamingRequest {
  rules: Omit<NameRule, 'colour'>[];
}

export interface ResolvedRules {
  naming: Naming;
  /** By rule: how many names it takes, or why it takes none. */
  outcomes: (number | string)[];
}
