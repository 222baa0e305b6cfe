import { type LaneBatch, NONE, type SpanRow, type Trace } from '../../model/trace';

/** What one lane has to show. */
export interface LaneContent {
  rows: Pick<SpanRow, 'track' | 'depth'>[];
  counters: number[];
  hasEvents: boolean;
}

/** All of a trace that is small enough for the page and the command line to hold. */
export interface TraceInfo extends Omit<Trace, 'batches' | 'sites' | 'texts' | 'eventClasses' | 'communicators'> {
  /** By lane. */
  contents: LaneContent[];
  /** By name: its track, or `NONE` if no span has it. */
  trackOfName: Int32Array;
  /** Without what is repeated on other lanes. */
  counts: {
    spans: number;
    messages: number;
    collectives: number;
    counterSamples: number;
    events: number;
    sites: number;
  };
}

/** Names are not shared between tracks. */
function tracksOfNames(batches: LaneBatch[], nameCount: number): Int32Array {
  const trackOfName = new Int32Array(nameCount).fill(NONE);
  for (const { rows, spans } of batches) {
    for (const { track, first, end } of rows) markNames(spans.name, first, end, trackOfName, track);
  }
  return trackOfName;
}

function markNames(names: Int32Array, first: number, end: number, trackOfName: Int32Array, track: number): void {
  for (let span = first; span < end; span++) trackOfName[names[span]] = track;
}

export function traceInfo({
  batches,
  sites,
  texts: _,
  eventClasses: __,
  communicators: ___,
  ...small
}: Trace): TraceInfo {
  const { lanes } = small;
  const own = batches.filter((_, lane) => !lanes[lane].repeats);
  const sentCount = ({ sent: { peer } }: LaneBatch) =>
    own.length === batches.length ? peer.length : peer.reduce((sum, to) => sum + Number(!lanes[to]?.repeats), 0);
  const total = (of: (batch: LaneBatch) => number) => own.reduce((sum, batch) => sum + of(batch), 0);
  const samples = (series: { timeNs: Float64Array }[]) => series.reduce((sum, { timeNs }) => sum + timeNs.length, 0);
  return {
    ...small,
    trackOfName: tracksOfNames(batches, small.names.length),
    contents: batches.map(({ rows, counters, events }) => ({
      rows: rows.map(({ track, depth }) => ({ track, depth })),
      counters: counters.map(({ counter }) => counter),
      hasEvents: events.length > 0,
    })),
    counts: {
      spans: total(({ spans }) => spans.name.length),
      messages: total(sentCount),
      collectives: total(({ collectives }) => collectives.span.length),
      counterSamples: total(({ counters }) => samples(counters)),
      events: total(({ events }) => samples(events)),
      sites: sites.length,
    },
  };
}
