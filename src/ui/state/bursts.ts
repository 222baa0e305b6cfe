/** What the Bursts tab, the timeline's colours and the toolbar share. */
import { useMemo } from 'react';
import {
  type BurstBrush,
  type BurstMeasure,
  type Bursts,
  hasEfficiency,
  IPC,
  type TraceInfo,
  type ValueRange,
} from '../../engine/api';
import { formatQuantity } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import type { View } from '../../share/view';
import { counterChoices, keysOfLanes, lanesOfKeys } from './lookups';
import { useScope } from './scope';
import { type Answer, currentView, perTrace, setView, useApp, useTrace, useView } from './store';
import { useAnalysis } from './useAnalysis';

export interface MeasureChoice {
  /** Names it in links. */
  value: string;
  label: string;
  measure: BurstMeasure;
  description?: string;
  format(value: number): string;
}

/** None if the trace has no bursts. */
export const burstMeasures = perTrace((info): MeasureChoice[] => {
  if (!hasEfficiency(info)) return [];
  const onThreads = new Set(
    info.contents.flatMap(({ counters }, lane) => (info.lanes[lane].kind === 'metric' ? [] : counters)),
  );
  const counters = counterChoices(info)
    .filter(({ counter }) => counter === IPC || onThreads.has(counter))
    .map(({ name, counter, description }): MeasureChoice => {
      const unit = info.counters[counter]?.unit ?? '';
      const format = (value: number) =>
        counter === IPC ? value.toFixed(2) : `${formatQuantity(value)} ${unit}`.trim();
      return { value: name, label: name, measure: counter, description, format };
    });
  return [{ value: 'duration', label: 'duration', measure: 'duration', format: formatDuration }, ...counters];
});

export function useBurstMeasure(): MeasureChoice {
  const [choices, word] = [burstMeasures(useTrace().info), useView('burstMeasure')];
  return choices.find(({ value }) => value === word) ?? choices[0];
}

export const showsBursts = (info: TraceInfo, { bursts, tab }: View): boolean =>
  (bursts ?? tab === 'bursts') && burstMeasures(info).length > 0;

export function useShowsBursts(): boolean {
  const { info } = useTrace();
  return useApp(({ view }) => showsBursts(info, view));
}

export const clearBrush = (): void => setView({ burstBrush: undefined, burstLanes: [] });

/** A brush and a zoom are in the units of their measure, so they go with it. */
export function chooseBurstMeasure(burstMeasure: string): void {
  if (burstMeasure === currentView().burstMeasure) return;
  setView({ burstMeasure, burstZoom: undefined, burstBrush: undefined, burstLanes: [] });
}

export function brushBursts(info: TraceInfo, burstBrush: ValueRange, lanes: number[] = []): void {
  setView({ bursts: true, burstBrush, burstLanes: keysOfLanes(info, lanes) });
}

export function useBrush(): BurstBrush | undefined {
  const { info } = useTrace();
  const [range, keys] = [useView('burstBrush'), useView('burstLanes')];
  return useMemo(
    () => range && { ...range, lanes: keys.length > 0 ? lanesOfKeys(info, keys) : undefined },
    [info, range, keys],
  );
}

export function useBursts(): Answer<Bursts> {
  const [scope, weight, zoom] = [useScope(), useView('burstWeight'), useView('burstZoom')];
  return useAnalysis('bursts', { scope, measure: useBurstMeasure().measure, weight, zoom, brush: useBrush() });
}
