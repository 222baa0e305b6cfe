/** Proposes markers: things in a sequence that may happen once in each iteration. */
import type { Task } from '../../model/task';
import type { Sequence, Stretch } from './sequence';
import { inSlices } from './slices';

export type Marker =
  /** The same `length` calls as those at `at`. */
  | { kind: 'calls'; at: number; length: number; count: number }
  /** A call that starts at least `pauseNs` after the one before. */
  | { kind: 'pause'; pauseNs: number; count: number };

/** Two segments to compare take three marks. */
const FEWEST_MARKS = 3;
/** Each length of run and each marker costs a pass, so longer sequences get fewer. */
const EFFORTS = [
  { calls: 1 << 15, lengths: [1, 2, 4, 8, 16, 32, 64], markers: 32, pauses: 4 },
  { calls: 1 << 18, lengths: [1, 2, 8, 32], markers: 8, pauses: 3 },
  { calls: Number.POSITIVE_INFINITY, lengths: [1, 8], markers: 4, pauses: 2 },
];
/** A marker is promising where the time to its next occurrence changes by less than this factor. */
const STEADY_RATIO = 1.5;
/** Markers that are promising for less of the time than this cannot carry a loop worth reporting. */
const LEAST_PROMISE = 0.015;
/** Markers whose counts are within this factor compete, so that every level of a nest keeps some of its own. */
const COUNT_CLASS = 1.3;
/** A pause is a marker if at most this share of as many pauses are in the octave below it. */
const VALLEY_SHARE = 0.25;
/** The table of runs stays in the processor's cache; a loop's own runs are few. */
const MOST_TABLE_BITS = 15;
const MOST_PROBES = 4;
const BASE = 0x01000193;

interface Run {
  at: number;
  length: number;
  count: number;
  last: number;
  steadyNs: number;
}

/** Counts each distinct run of `length` calls by its rolling hash. Runs that find the table full are not counted. */
function* tallyRuns({ tokens, startNs }: Sequence, { from, to }: Stretch, length: number): Task<Run[]> {
  const bits = Math.min(MOST_TABLE_BITS, 33 - Math.clz32(to - from));
  const size = 1 << bits;
  const [hashes, counts, firsts, lasts] = Array.from({ length: 4 }, () => new Int32Array(size));
  const [gapsNs, steadyNs] = [new Float64Array(size), new Float64Array(size)];
  let leading = 1;
  let rolled = 0;
  for (let i = 0; i < length - 1; i++) {
    leading = Math.imul(leading, BASE);
    rolled = (Math.imul(rolled, BASE) + tokens[from + i]) | 0;
  }
  yield* inSlices(from, to - length + 1, (first, end) => {
    let rest = rolled;
    for (let i = first; i < end; i++) {
      const hash = (Math.imul(rest, BASE) + tokens[i + length - 1]) | 0;
      rest = (hash - Math.imul(tokens[i], leading)) | 0;
      let slot = Math.imul(hash, 0x9e3779b1) >>> (32 - bits);
      let probes = MOST_PROBES;
      while (hashes[slot] !== hash && counts[slot] > 0 && --probes > 0) slot = (slot + 1) & (size - 1);
      if (probes === 0) continue;
      if (counts[slot]++ === 0) {
        hashes[slot] = hash;
        firsts[slot] = i;
      } else {
        const gapNs = startNs[i] - startNs[lasts[slot]];
        if (gapNs < STEADY_RATIO * gapsNs[slot] && gapsNs[slot] < STEADY_RATIO * gapNs) steadyNs[slot] += gapNs;
        gapsNs[slot] = gapNs;
      }
      lasts[slot] = i;
    }
    rolled = rest;
  });
  const leastNs = LEAST_PROMISE * (startNs[to - 1] - startNs[from]);
  const runs: Run[] = [];
  for (let slot = 0; slot < size; slot++) {
    if (counts[slot] < FEWEST_MARKS) continue;
    // A call that makes up most of the sequence may be made several times an iteration, at uneven distances.
    if (length === 1 && counts[slot] > (to - from) / 2) steadyNs[slot] = startNs[lasts[slot]] - startNs[firsts[slot]];
    if (steadyNs[slot] <= leastNs) continue;
    runs.push({ at: firsts[slot], length, count: counts[slot], last: lasts[slot], steadyNs: steadyNs[slot] });
  }
  return runs.sort((a, b) => a.at - b.at);
}

/** Runs that occur equally often, each within an iteration of the other, mark the same loop. The first is kept. */
function withoutRotations(runs: Run[]): Run[] {
  const byCount = new Map<number, Run[]>();
  return runs.filter((run) => {
    const peers = byCount.get(run.count) ?? [];
    byCount.set(run.count, peers);
    const gap = (run.last - run.at) / (run.count - 1);
    const isTwin = ({ at, last, steadyNs }: Run) =>
      Math.abs(at - run.at) < gap && Math.abs(last - run.last) < gap && run.steadyNs < COUNT_CLASS * steadyNs;
    return !peers.some(isTwin) && peers.push(run) > 0;
  });
}

/** The most promising run of each class of counts, then the second of each, and so on. */
function mostPromising(runs: Run[], most: number): Run[] {
  const taken = new Map<number, number>();
  return runs
    .sort((a, b) => b.steadyNs - a.steadyNs)
    .map((run) => {
      const countClass = Math.round(Math.log(run.count) / Math.log(COUNT_CLASS));
      const place = (taken.get(countClass) ?? 0) + 1;
      taken.set(countClass, place);
      return { run, worth: run.steadyNs / place };
    })
    .sort((a, b) => b.worth - a.worth)
    .slice(0, most)
    .map(({ run }) => run);
}

/** Pauses that stand apart from all shorter ones. They mark loops whose calls are all alike. */
function* pauseMarkers({ startNs }: Sequence, { from, to }: Stretch, most: number): Task<Marker[]> {
  const unitNs = (startNs[to - 1] - startNs[from]) / 2 ** 30;
  if (!(unitNs > 0)) return [];
  const octaves = new Int32Array(33);
  const unitsPerNs = 1 / unitNs;
  yield* inSlices(from + 1, to, (first, end) => {
    for (let i = first; i < end; i++) octaves[Math.clz32((startNs[i] - startNs[i - 1]) * unitsPerNs)]++;
  });
  const markers: Marker[] = [];
  for (let octave = 1, count = 0; octave < 32; octave++) {
    count += octaves[octave];
    const standsApart = octaves[octave] > 0 && octaves[octave + 1] <= VALLEY_SHARE * count;
    if (!standsApart || count < FEWEST_MARKS || count > (to - from) / 2) continue;
    const cutOctave = octaves[octave + 1] === 0 ? octave + 0.5 : octave;
    markers.push({ kind: 'pause', pauseNs: unitNs * 2 ** (31 - cutOctave), count: count + octaves[octave + 1] });
  }
  return markers.slice(-most);
}

/**
 * Markers in batches, the cheaper first. A short stretch has one batch; a long one has its single calls first, which
 * may make the rest needless.
 */
export function markerBatches(sequence: Sequence, stretch: Stretch): Task<Marker[]>[] {
  const calls = stretch.to - stretch.from;
  if (calls < FEWEST_MARKS) return [];
  const effort = EFFORTS.find((each) => calls <= each.calls) ?? EFFORTS[0];
  function* propose(lengths: number[], pauses: number): Task<Marker[]> {
    let runs: Run[] = [];
    for (const length of lengths) {
      if (length * 2 < calls) runs = runs.concat(yield* tallyRuns(sequence, stretch, length));
    }
    const chosen = mostPromising(withoutRotations(runs), effort.markers).sort((a, b) => a.length - b.length);
    const markers = chosen.map(({ at, length, count }): Marker => ({ kind: 'calls', at, length, count }));
    return pauses > 0 ? [...markers, ...(yield* pauseMarkers(sequence, stretch, pauses))] : markers;
  }
  const { lengths, pauses } = effort;
  return effort === EFFORTS[0] ? [propose(lengths, pauses)] : [propose([1], 0), propose(lengths.slice(1), pauses)];
}

export function sameCalls(tokens: Int32Array, a: number, b: number, length: number): boolean {
  for (let i = 0; i < length; i++) if (tokens[a + i] !== tokens[b + i]) return false;
  return true;
}

/** Where a marker occurs. */
export function* marksOf({ tokens, startNs }: Sequence, { from, to }: Stretch, marker: Marker): Task<Int32Array> {
  const marks = new Int32Array(marker.count);
  let count = 0;
  if (marker.kind === 'pause') {
    yield* inSlices(from + 1, to, (first, end) => {
      for (let i = first; i < end; i++) if (startNs[i] - startNs[i - 1] >= marker.pauseNs) marks[count++] = i;
    });
  } else {
    const { at, length } = marker;
    yield* inSlices(from, to - length + 1, (first, end) => {
      const token = tokens[at];
      for (let i = first; i < end; i++) if (tokens[i] === token && sameCalls(tokens, at, i, length)) marks[count++] = i;
    });
  }
  return marks.subarray(0, count);
}
