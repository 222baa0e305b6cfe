import { shownName } from '../../model/naming';
import type { Scope } from '../../model/scope';
import { formatArgument } from '../../model/spanArguments';
import type { Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { valueReader } from '../arguments/spanValues';
import type { SpanRef } from '../inspect/spanRef';
import { type Caller, CallerFinder } from './callers';
import { durationIn, spanSlices } from './spanSlices';

export interface OccurrencesRequest {
  scope: Scope;
  /** `NONE` for any name of `track`. */
  name: number;
  track?: number;
  caller?: Caller;
  argument?: { key: string; value: string };
  /** The ends of the histogram. */
  minNs: number;
  maxNs: number;
  /** List only the spans of this bin. */
  bin?: number;
}

/** The spans behind one row of the profile. */
export interface Occurrences {
  /** Bins are even on a logarithmic axis. There is one more edge than there are counts. */
  edgesNs: number[];
  counts: number[];
  /** The longest, longest first. */
  longest: SpanRef[];
}

const BINS = 48;
const LISTED = 200;

export function* occurrences(trace: Trace, request: OccurrencesRequest): Task<Occurrences> {
  const { scope, name, track, caller, argument, bin } = request;
  const isWanted = Uint8Array.from(trace.names, (_, own) => {
    return Number(name === NONE ? shownName(trace, own) !== NONE : shownName(trace, own) === name);
  });
  const read = argument && (yield* valueReader(trace, argument.key));
  const lowNs = Math.max(0.5, request.minNs * 0.98);
  const binsPerLog = BINS / Math.log(Math.max(1, request.maxNs * 1.02) / lowNs);
  const counts = new Array<number>(BINS).fill(0);
  let listed: { ns: number; span: SpanRef }[] = [];
  const longestOf = (all: typeof listed) => all.sort((a, b) => b.ns - a.ns).slice(0, LISTED);
  let floorNs = -1;
  for (const slice of spanSlices(trace, scope, track)) {
    const { spans, lane, row } = slice;
    const callers = caller === undefined ? undefined : new CallerFinder(trace, slice);
    for (let span = slice.first; span < slice.end; span++) {
      if (!isWanted[spans.name[span]] || callers?.callerOf(span) !== caller) continue;
      const value = read?.(lane, span);
      if (argument && (value === undefined || formatArgument(value) !== argument.value)) continue;
      const ns = durationIn(slice, span);
      const own = Math.max(0, Math.min(BINS - 1, Math.floor(Math.log(ns / lowNs) * binsPerLog)));
      counts[own]++;
      if (ns <= floorNs || (bin !== undefined && bin !== own)) continue;
      listed.push({
        ns,
        span: { lane, track: row.track, depth: row.depth, startNs: spans.startNs[span], endNs: spans.endNs[span] },
      });
      if (listed.length < 4 * LISTED) continue;
      listed = longestOf(listed);
      floorNs = listed[LISTED - 1].ns;
    }
    yield slice.done;
  }
  const edgesNs = Array.from({ length: BINS + 1 }, (_, edge) => lowNs * Math.exp(edge / binsPerLog));
  return { edgesNs, counts, longest: longestOf(listed).map(({ span }) => span) };
}
