/** Builds a system's trace through the real builder, from a few lines of a test. */

import { excerpt } from '../model/build/system/keptRecords';
import { Router } from '../model/build/system/router';
import { blocksOf } from '../model/build/system/shelf';
import { kindsToExcerpt } from '../model/build/system/systemBuilder';
import { TableSink } from '../model/build/tableSink';
import { buildGroup, TraceBuilder } from '../model/build/traceBuilder';
import { Arena } from '../model/columns';
import { FaultLog } from '../model/diagnostics';
import type { Layout, Sink } from '../model/sink';
import type { SystemSink, SystemSource } from '../model/systemSink';
import { runToEnd } from '../model/task';
import type { Trace } from '../model/trace';

/** Ends the part and starts another, by default of the same stream. Labels and definitions do not carry over. */
export type NextPart = (source?: SystemSource) => SystemSink;

/** The trace lasts from its first record to its last, and its times count from the first. */
export function makeSystem(
  record: (system: SystemSink, sink: Sink, nextPart: NextPart) => void,
  overrides: Partial<Layout> = {},
): Trace {
  const layout: Layout = {
    format: 'test',
    title: 'test',
    baseNs: 0n,
    cpuCount: 0,
    lanes: [],
    hosts: ['host'],
    communicators: [],
    order: 'any',
    openSpansEnd: 'trace',
    ...overrides,
  };
  const builder = new TraceBuilder(layout, new FaultLog());
  const sink = new TableSink(0);
  let source = { host: 0, stream: 0 };
  record(sink.system(source), sink, (next = source) => {
    builder.addPart(sink.finishPart());
    source = next;
    return sink.system(source);
  });
  builder.addPart(sink.finishPart());
  const { keptRecords } = sink;
  const kinds = kindsToExcerpt(builder.census);
  const routing = builder.mergeSystem(builder.census.chunks.map((own) => excerpt(keptRecords[own.kept], own, kinds)));
  const router = new Router({ ...routing.rules, shared: false });
  for (const task of routing.tasks) router.route(task, keptRecords[task.kept], 1);
  const blocks = blocksOf([router.routed.shelf]);
  const { rules, groups } = builder.deal([router.routed.weights], 2);
  groups.sort(([a], [b]) => a.lane - b.lane);
  const built = groups.map((group) => buildGroup(group, rules, new Arena(false), blocks));
  return runToEnd(builder.finish(rules, built, false));
}
