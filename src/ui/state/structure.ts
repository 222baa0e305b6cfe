import { useEffect } from 'react';
import {
  LOOP_METHODS,
  type Loop,
  type LoopOverride,
  SIGNAL_KINDS,
  type SignalKind,
  type Structure,
  type TraceInfo,
} from '../../engine/api';
import { formatCount } from '../../model/quantities';
import type { Scope, TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { NONE } from '../../model/trace';
import type { Marker, View } from '../../share/view';
import { findName, laneOfKey, lanesOfKeys } from './lookups';
import { showRange } from './navigation';
import { currentView, setView, useApp, useTrace, useView } from './store';
import { formatDuration } from './times';
import { useAnalysis, useQuery } from './useAnalysis';

export const signalOf = (word: string | undefined): SignalKind =>
  SIGNAL_KINDS.find((kind) => kind === word) ?? 'duration';

export function overrideOf(
  info: TraceInfo,
  marker: Marker | undefined,
  site: number | undefined,
): LoopOverride | undefined {
  if (!marker || marker.kind === 'period') return marker;
  const lane = laneOfKey(info, marker.lane);
  if (lane === NONE) return undefined;
  if (marker.kind === 'event') return { kind: 'event', lane, name: marker.name };
  const name = findName(info, marker.track, marker.name);
  return name === NONE ? undefined : { kind: 'span', lane, name, site };
}

/** Where loops are looked for. */
export function detectionScope(info: TraceInfo, { detectIn, detectOn }: Pick<View, 'detectIn' | 'detectOn'>): Scope {
  const lanes = lanesOfKeys(info, detectOn);
  return { ...(detectIn && { ranges: [detectIn] }), ...(lanes.length > 0 && { lanes }) };
}

export const useDetectionScope = (): Scope =>
  detectionScope(useTrace().info, { detectIn: useView('detectIn'), detectOn: useView('detectOn') });

/** Keeps the store's `structure` in step with the view. It waits for the first drawing, which needs the same cores. */
export function useStructureDetection(): void {
  const { info } = useTrace();
  const [marker, methodWord, signal, scope] = [
    useView('marker'),
    useView('method'),
    useView('signal'),
    useDetectionScope(),
  ];
  const isDrawn = useApp((state) => state.isDrawn);
  const call = overrideOf(info, marker, undefined);
  const startNs = marker?.kind === 'span' ? marker.at : undefined;
  const site = useQuery(
    'siteOfCall',
    call?.kind === 'span' && startNs !== undefined ? { ...call, startNs } : undefined,
  );
  const method = LOOP_METHODS.find((candidate) => candidate === methodWord);
  const request = {
    scope,
    method,
    signal: method === 'published' ? signalOf(signal) : undefined,
    override: overrideOf(info, marker, site.value),
  };
  const isAsked = isDrawn && !site.pending;
  const { value, error, pending } = useAnalysis('structure', isAsked ? request : undefined);
  useEffect(
    () => useApp.setState({ structure: { value, error, pending: pending || !isAsked } }),
    [value, error, pending, isAsked],
  );
}

/** Changes how loops are found. Loops and iterations that the view names by number are no longer the same ones. */
export function redetect(change: Partial<Pick<View, 'marker' | 'method' | 'detectIn' | 'detectOn'>>): void {
  if (useApp.getState().trace?.info.excerpt) {
    const has = useApp.getState().trace?.streamed
      ? 'A streamed trace has the loops of its first pass'
      : 'An excerpt has the loops that its sender found';
    useApp.setState({ linkProblem: `${has}. To find others takes the whole trace.` });
    return;
  }
  const { scope, tab = 'iterations' } = currentView();
  setView({ ...change, tab, loop: undefined, scope: 'loop' in scope || 'phase' in scope ? { kind: 'trace' } : scope });
}

/** The loop that the panels show: the one chosen, or else the longest. */
export function chosenLoop(structure: Structure | undefined, chosen: number | undefined): number {
  const loops = structure?.loops ?? [];
  if (chosen !== undefined && chosen < loops.length) return chosen;
  const lengths = loops.map(({ startNs, endNs }) => endNs - startNs);
  return lengths.indexOf(Math.max(...lengths));
}

export function useLoop(): { index: number; loop?: Loop } {
  const structure = useApp((state) => state.structure.value);
  const index = chosenLoop(structure, useView('loop'));
  return { index, loop: structure?.loops[index] };
}

export const describeLoop = ({ iterations, periodNs }: Loop): string =>
  `${formatCount(iterations)} × ${formatDuration(periodNs)}`;

export function iterationRange({ boundariesNs }: Loop, iteration: number): TimeRange | undefined {
  return iteration >= 0 && iteration + 1 < boundariesNs.length
    ? { startNs: boundariesNs[iteration], endNs: boundariesNs[iteration + 1] }
    : undefined;
}

export function iterationAt(
  structure: Structure | undefined,
  ns: number,
): { loop: number; iteration: number } | undefined {
  const loop = structure?.loops.findIndex(({ startNs, endNs }) => startNs <= ns && ns < endNs) ?? NONE;
  return structure && loop !== NONE
    ? { loop, iteration: firstAbove(structure.loops[loop].boundariesNs, ns) - 1 }
    : undefined;
}

/** Shows an iteration, and makes it the scope. */
export function goToIteration(loop: number, iteration: number): void {
  const found = useApp.getState().structure.value?.loops[loop];
  const range = found && iterationRange(found, iteration);
  if (!range) return;
  setView({ loop, scope: { kind: 'iteration', loop, iteration } });
  showRange(range, 0.12);
}

/** What stands in the place of loops. Events or counters alone may well repeat, but are not searched. */
export const withoutLoops = ({ counts, excerpt }: TraceInfo): string =>
  counts.spans > 0 || excerpt ? 'No periodic structure' : 'No calls or states to find loops in';
