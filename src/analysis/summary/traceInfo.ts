import { grown } from '../../model/columns';
import { isSleeper } from '../../model/sleepers';
import { isFlow, type LaneBatch, NONE, type SpanRow, type Trace } from '../../model/trace';
import { type TotalsInfo, totalsInfo } from '../../model/traffic';

/** What one lane has to show. */
export interface LaneContent {
  rows: Pick<SpanRow, 'track' | 'depth'>[];
  counters: number[];
  hasEvents: boolean;
  /** As `isSleeper` says. */
  sleeps: boolean;
}

/** All of a trace that is small enough for the page and the command line to hold. */
export interface TraceInfo
  extends Omit<Trace, 'batches' | 'sites' | 'texts' | 'eventClasses' | 'communicators' | 'totals'> {
  /** For a trace with no time axis: the kinds of traffic that it has. `p2p` is always one. */
  totals?: TotalsInfo[];
  /** It is a window of a trace that is too large to hold, whose other windows can be opened. */
  isStreamed?: boolean;
  /** By lane. */
  contents: LaneContent[];
  /** By name: its track, or `NONE` if no span has it. */
  trackOfName: Int32Array;
  /** Without what is repeated on other lanes. */
  counts: {
    spans: number;
    messages: number;
    /** Those of `messages` that are flows or launches, if there are any. */
    flows?: number;
    collectives: number;
    counterSamples: number;
    events: number;
    sites: number;
  };
}

/** Adds the names that `seen` lacks, and returns the first span whose name is past its end, or else `end`. */
function addNames(
  names: Int32Array,
  first: number,
  end: number,
  seen: Uint8Array,
  track: number,
  into: number[],
): number {
  for (let span = first; span < end; span++) {
    const name = names[span];
    if (name >= seen.length) return span;
    if (seen[name] === 1) continue;
    seen[name] = 1;
    into.push(name, track);
  }
  return end;
}

/** The names that some lanes' spans have, each followed by its track. Names are not shared between tracks. */
export function listNames(batches: LaneBatch[]): number[] {
  const list: number[] = [];
  let seen = new Uint8Array(1024);
  for (const { rows, spans } of batches) {
    for (const { track, first, end } of rows) {
      for (let span = first; ; seen = grown(seen, spans.name[span] + 1)) {
        span = addNames(spans.name, span, end, seen, track, list);
        if (span === end) break;
      }
    }
  }
  return list;
}

function countFlows({ sent: { kind } }: LaneBatch): number {
  let count = 0;
  for (let row = 0; row < kind.length; row++) if (isFlow(kind[row])) count++;
  return count;
}

/** Lanes that are alike share one object, which the page then receives once and not for each of thousands of ranks. */
function contentsOf(trace: Trace): LaneContent[] {
  const known = new Map<string, LaneContent>();
  return trace.batches.map(({ rows, counters, events }, lane) => {
    const content = {
      rows: rows.map(({ track, depth }) => ({ track, depth })),
      counters: counters.map(({ counter }) => counter),
      hasEvents: events.length > 0,
      sleeps: isSleeper(trace, lane),
    };
    const key = JSON.stringify(content);
    if (!known.has(key)) known.set(key, content);
    return known.get(key) as LaneContent;
  });
}

/** `namesInUse` are lists from `listNames` that cover all lanes. */
export function traceInfo(trace: Trace, namesInUse = [listNames(trace.batches)]): TraceInfo {
  const { batches, sites, totals, texts: _, eventClasses: __, communicators: ___, ...small } = trace;
  const { lanes } = small;
  const own = batches.filter((_, lane) => !lanes[lane].repeats);
  const sentCount = ({ sent: { peer } }: LaneBatch) =>
    own.length === batches.length ? peer.length : peer.reduce((sum, to) => sum + Number(!lanes[to]?.repeats), 0);
  const total = (of: (batch: LaneBatch) => number) => own.reduce((sum, batch) => sum + of(batch), 0);
  const samples = (series: { timeNs: Float64Array }[]) => series.reduce((sum, { timeNs }) => sum + timeNs.length, 0);
  const flows = total(countFlows);
  const trackOfName = new Int32Array(small.names.length).fill(NONE);
  for (const list of namesInUse) for (let i = 0; i < list.length; i += 2) trackOfName[list[i]] = list[i + 1];
  return {
    ...small,
    ...(totals && { totals: totals.map(totalsInfo) }),
    trackOfName,
    contents: contentsOf(trace),
    counts: {
      spans: total(({ spans }) => spans.name.length),
      messages: total(sentCount),
      ...(flows > 0 && { flows }),
      collectives: total(({ collectives }) => collectives.span.length),
      counterSamples: total(({ counters }) => samples(counters)),
      events: total(({ events }) => samples(events)),
      sites: sites.length,
    },
  };
}
