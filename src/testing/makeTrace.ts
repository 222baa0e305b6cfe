/** Builds a trace through the real builder, from a few lines of a test. */
import { TableSink } from '../model/build/tableSink';
import { buildGroup, TraceBuilder } from '../model/build/traceBuilder';
import type { Category } from '../model/category';
import { Arena } from '../model/columns';
import { FaultLog } from '../model/diagnostics';
import { isMpiCall, mpiCategory } from '../model/mpi';
import type { LaneSink, Layout, PlannedLane, Sink } from '../model/sink';
import { runToEnd } from '../model/task';
import { NONE, type Trace, type Track } from '../model/trace';

export interface Recorder {
  sink: Sink;
  /** A rank's lane has the rank's number. */
  lane(rank: number): LaneSink;
  /** A function or, by its name, an MPI call. */
  region(text: string, category?: Category): number;
  state(text: string, category: Category): number;
  /** Enters and leaves a region, with whatever `inside` records in between. */
  call(rank: number, text: string, startNs: number, endNs: number, inside?: () => void): void;
}

/** Each rank computes wherever it is in no span, as in an OTF2 trace. Its records must come in time order. */
export function makeTrace(ranks: number, record: (recorder: Recorder) => void, overrides: Partial<Layout> = {}): Trace {
  const rest = { text: 'Outside MPI', category: 'compute' } as const;
  const lanes = Array.from({ length: ranks }, (_, rank): PlannedLane => {
    return { key: `r${rank}`, name: `Rank ${rank}`, kind: 'rank', parent: NONE, clock: 0, rank, job: 0, rest };
  });
  const layout: Layout = {
    format: 'test',
    title: 'test',
    baseNs: 0n,
    cpuCount: ranks,
    lanes,
    communicators: [{ name: 'MPI_COMM_WORLD', job: 0, ranks: lanes.map(({ rank }) => rank) }],
    order: 'recorded',
    openSpansEnd: 'lane',
    ...overrides,
  };
  const sink = new TableSink(layout.lanes.length);
  const regions = new Map<string, number>();
  const define = (text: string, category: Category, track: Track): number => {
    const key = `${track.name}:${text}`;
    const flush = text === 'Flushing traces' || undefined;
    if (!regions.has(key)) regions.set(key, sink.defineRegion({ name: { text, category, flush }, track }));
    return regions.get(key) as number;
  };
  const region = (text: string, category: Category = isMpiCall(text) ? mpiCategory(text) : 'compute') =>
    define(text, category, { name: 'Calls', kind: 'stack' });
  record({
    sink,
    lane: (rank) => sink.lane(rank),
    region,
    state: (text, category) => define(text, category, { name: 'State', kind: 'state' }),
    call(rank, text, startNs, endNs, inside) {
      sink.lane(rank).enter(startNs, region(text));
      inside?.();
      sink.lane(rank).leave(endNs, region(text));
    },
  });
  const builder = new TraceBuilder(layout, new FaultLog());
  builder.addPart(sink.finishPart());
  const { rules, groups } = builder.deal();
  const built = groups.map((group) => buildGroup(group, rules, new Arena(false)));
  return runToEnd(builder.finish(rules, built, false));
}
