/** Waits at barriers and N×N collectives, late broadcasts and early reduces. */
import { ownerOf } from '../../model/lanes';
import { stage, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { EARLY_REDUCE, isCollectiveKind, LATE_BROADCAST } from './callKinds';
import type { FoundWaits } from './foundWaits';
import { findMeetings, type Meetings, meetingOf, sizeOf } from './meetings';

/** The moments at which a lane was in step with a whole communicator, in order. */
export interface Steps {
  ns: Float64Array;
  communicator: Int32Array;
}

/** A call may hide a wait that matters from this part of the trace on. */
const NOTABLE_PART = 0.01;

function addLane(trace: Trace, found: FoundWaits, meetings: Meetings, lane: number): Steps {
  const { collectives, spans } = trace.batches[lane];
  const { missed, kinds } = found;
  const owner = ownerOf(trace.lanes, lane);
  const { length } = collectives.span;
  const steps = { ns: new Float64Array(length), communicator: new Int32Array(length) };
  let stepCount = 0;
  for (let row = 0; row < length; row++) {
    const span = collectives.span[row];
    const kind = span === NONE ? NONE : kinds[spans.name[span]];
    if (!isCollectiveKind(kind)) continue;
    found.note(lane, span);
    const communicator = collectives.communicator[row];
    const size = sizeOf(trace, communicator);
    if (size < 2) continue;
    const at = meetingOf(meetings, communicator, collectives.instance[row]);
    const isPaired = at !== NONE && meetings.isPaired[communicator + 1];
    if (!isPaired || meetings.members[at] < size) {
      // At the edges of a cut, some members have already left a collective or have yet to come.
      const isAtEdge = row === 0 || row === length - 1;
      const isBrief = spans.endNs[span] - spans.startNs[span] < NOTABLE_PART * trace.durationNs;
      if (!(isAtEdge && isBrief)) missed.unpaired++;
    }
    if (!isPaired) continue;
    const cause = meetings.causeLane[at];
    const causeNs = meetings.causeNs[at];
    if (kind === LATE_BROADCAST || kind === EARLY_REDUCE) {
      const root = collectives.root[row];
      if (root === NONE) missed.roots++;
      if (cause === NONE || root === NONE) continue;
      if ((ownerOf(trace.lanes, root) === owner) !== (kind === EARLY_REDUCE)) continue;
    } else {
      if (meetings.firstExitNs[at] < causeNs && spans.endNs[span] < causeNs)
        found.noteOutOfOrder(causeNs - meetings.firstExitNs[at]);
      if (causeNs <= spans.endNs[span] && !(causeNs < steps.ns[stepCount - 1])) {
        steps.ns[stepCount] = causeNs;
        steps.communicator[stepCount++] = communicator;
      }
    }
    if (causeNs > spans.startNs[span]) {
      found.offer(lane, span, kind, causeNs, cause, meetings.causeSpan[at], communicator);
    }
  }
  return { ns: steps.ns.subarray(0, stepCount), communicator: steps.communicator.subarray(0, stepCount) };
}

/** Returns each lane's steps. */
export function* addCollectiveWaits(trace: Trace, found: FoundWaits): Task<Steps[]> {
  const meetings = yield* stage(findMeetings(trace, found.kinds), 0, 0.5);
  const steps: Steps[] = [];
  for (const lane of trace.lanes.keys()) {
    steps.push(addLane(trace, found, meetings, lane));
    yield 0.5 + (0.5 * lane) / trace.lanes.length;
  }
  return steps;
}
