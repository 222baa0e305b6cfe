/** Between the words of a view and the numbers of a trace. */
import { IPC, type SpanRef, type TraceInfo } from '../../engine/api';
import { NONE } from '../../model/trace';
import type { Selection } from '../../share/view';
import { perTrace } from './store';

const lanesByKey = perTrace(({ lanes }) => new Map(lanes.map(({ key }, lane) => [key, lane])));

export const laneOfKey = (info: TraceInfo, key: string): number => lanesByKey(info).get(key) ?? NONE;

export const lanesOfKeys = (info: TraceInfo, keys: string[]): number[] =>
  [...new Set(keys)].map((key) => laneOfKey(info, key)).filter((lane) => lane !== NONE);

export const keysOfLanes = ({ lanes }: TraceInfo, numbers: number[]): string[] =>
  numbers.map((lane) => lanes[lane].key);

export function trackOfName({ tracks }: TraceInfo, name: string | undefined): number | undefined {
  const track = tracks.findIndex((candidate) => candidate.name === name);
  return track < 0 ? undefined : track;
}

/** The number of the name `text` on the track called `track`. */
export function findName(info: TraceInfo, track: string, text: string): number {
  const own = trackOfName(info, track) ?? NONE;
  return info.names.findIndex((name, i) => name.text === text && info.trackOfName[i] === own);
}

/** The words that `findName` takes. */
export const nameWords = (info: TraceInfo, name: number): string[] => [
  info.tracks[info.trackOfName[name]]?.name ?? '',
  info.names[name].text,
];

export function spanOfSelection(info: TraceInfo, selection: Selection | undefined): SpanRef | undefined {
  if (selection?.kind !== 'span') return undefined;
  const [lane, track] = [laneOfKey(info, selection.lane), trackOfName(info, selection.track)];
  const { depth, startNs, endNs } = selection;
  return lane === NONE || track === undefined ? undefined : { lane, track, depth, startNs, endNs };
}

export interface CounterChoice {
  counter: number;
  name: string;
  description?: string;
  /** Of the values that a counter lane draws. */
  unit: string;
}

/** The trace's counters, and before them IPC if it can be derived. */
export const counterChoices = perTrace(({ counters }): CounterChoice[] => {
  const own = counters.map(({ name, description, unit = '', mode }, counter) => {
    return { counter, name, description, unit: mode === 'level' ? unit : `${unit}/s` };
  });
  const hasIpc = ['instructions', 'cycles'].every((wanted) => counters.some(({ role }) => role === wanted));
  return hasIpc ? [{ counter: IPC, name: 'IPC', description: 'Instructions per cycle', unit: '' }, ...own] : own;
});

export function laneHasCounter({ contents, counters }: TraceInfo, lane: number, counter: number): boolean {
  const own = contents[lane].counters;
  if (counter !== IPC) return own.includes(counter);
  return ['instructions', 'cycles'].every((role) => own.some((candidate) => counters[candidate].role === role));
}

/** A cut keeps its run's title, and must not be taken for the run. */
export const titleOfTrace = ({ title, cutOf }: TraceInfo): string => (cutOf ? `${title} (cut)` : title);
