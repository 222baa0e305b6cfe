/** What must hold of any trace, however damaged its input was. */
import assert from 'node:assert/strict';
import { levelFor } from '../analysis/lod/cells';
import { TimelineIndex } from '../analysis/lod/viewport';
import { matrix } from '../analysis/matrix/matrix';
import { profile } from '../analysis/profile/profile';
import { runToEnd } from '../model/task';
import { NONE, type Trace } from '../model/trace';
import { orRefusal, Refusal } from './fuzz/outcome';

const ascends = (times: Float64Array): boolean => times.every((ns, row) => ns >= (row > 0 ? times[row - 1] : 0));

function checkLane(trace: Trace, lane: number): void {
  const { rows, spans, sent, counters, events } = trace.batches[lane];
  for (const { first, end } of rows) {
    for (let span = first; span < end; span++) {
      assert(spans.startNs[span] >= (span > first ? spans.endNs[span - 1] : 0), 'spans of a row overlap');
      assert(spans.endNs[span] >= spans.startNs[span], 'a span ends before it starts');
      assert(spans.endNs[span] <= trace.durationNs, 'a span ends after the trace');
      assert(trace.names[spans.name[span]], 'a span has no name');
    }
  }
  assert(ascends(sent.sendNs), 'sends are out of order');
  assert(
    [...counters, ...events].every(({ timeNs }) => ascends(timeNs)),
    'samples are out of order',
  );
  sent.peer.forEach((peer, row) => {
    assert(sent.receiveSpan[row] >= NONE && sent.receiveSpan[row] < trace.batches[peer].spans.name.length);
  });
}

/** Checks the tables, and that the first views of the page can be computed. */
export function checkSound(trace: Trace): void {
  assert(trace.durationNs >= 0 && Number.isFinite(trace.durationNs), 'the duration is impossible');
  assert(
    trace.diagnostics.every(({ count }) => count > 0),
    'a fault is counted less than once',
  );
  const lanes = [...trace.lanes.keys()];
  for (const lane of lanes) checkLane(trace, lane);
  runToEnd(profile(trace, { scope: {}, by: 'site' }));
  runToEnd(matrix(trace, { scope: {} }));
  new TimelineIndex(trace).viewport({
    level: levelFor(Math.max(1, trace.durationNs) / 100, trace.durationNs),
    firstCell: 0,
    cellCount: 150,
    strips: lanes.map((lane) => ({ lanes: [lane] })),
    counters: lanes.flatMap((lane) => trace.batches[lane].counters.map(({ counter }) => ({ lane, counter }))),
    events: lanes,
    messages: { window: { startNs: 0, endNs: trace.durationNs }, lanes, most: 100 },
  });
}

/** Reading must give a sound trace, or fail with a sentence of its own and not with a slip of the code. */
export async function traceOrRefusal(reading: Promise<Trace>): Promise<Trace | undefined> {
  const trace = await orRefusal(() => reading);
  if (trace instanceof Refusal) return undefined;
  checkSound(trace);
  return trace;
}
