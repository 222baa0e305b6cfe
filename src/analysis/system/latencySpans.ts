/** Which spans are latencies of each kind, and which row of a table each belongs to. */
import { pushTo } from '../../model/lists';
import { firstAtLeast } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import type { SpanRow, Spans, Trace, TrackRole } from '../../model/trace';
import type { SpanSlice } from '../profile/spanSlices';
import { type Focus, roleSlices } from './focus';
import { hostPrefix, systemLaneLabel } from './labels';
import { LATENCY_ROLES, type LatencyKind, type LatencyRequest } from './results';
import { forRunsWithin, type StaysByLane, staysOf } from './stays';
import { stateCode, stateCodes } from './threadStates';

/** Lanes whose spans share rows. No row is in two sheets. */
export interface Sheet {
  lanes: number[];
  /** The thread or device that the sheet is of. */
  owner?: number;
  labelOf(name: number): string;
}

/** Spans `first` to `end` are latencies, but for those whose name is `partial`. */
export type Visitor = (spans: Spans, first: number, end: number, lane: number, row: SpanRow) => void;

export function sheetsOf({ trace, cpus, threads, devices }: Focus, of: LatencyKind): Sheet[] {
  const { lanes, names } = trace;
  const ownedBy = (owner: number, labelOf: Sheet['labelOf']): Sheet => ({ lanes: [owner], owner, labelOf });
  switch (of) {
    case 'syscalls':
      return [{ lanes: threads.lanes, labelOf: (name) => names[name].text }];
    case 'wakeups':
      return threads.lanes.map((lane) => ownedBy(lane, () => systemLaneLabel(lanes, lane)));
    case 'requests':
      return devices.lanes.map((lane) =>
        ownedBy(lane, (name) => `${systemLaneLabel(lanes, lane)} ${names[name].text.replace(/^Disk /, '')}`),
      );
    case 'interrupts': {
      const byHost = new Map<string, number[]>();
      for (const lane of cpus.lanes) pushTo(byHost, hostPrefix(lanes, lane), lane);
      return [...byHost].map(([host, own]) => ({ lanes: own, labelOf: (name) => host + names[name].text }));
    }
  }
}

const [WOKEN, RUNNING] = [stateCode('woken'), stateCode('running')];

/** Picks from a thread's states the waits that began with a wake-up and ended on a CPU. */
class WakeupPicker {
  private readonly stateOfName: Uint8Array;
  readonly picked: Spans = {
    startNs: new Float64Array(SPANS_PER_SLICE),
    endNs: new Float64Array(SPANS_PER_SLICE),
    name: new Int32Array(SPANS_PER_SLICE),
    site: new Int32Array(0),
  };

  constructor(trace: Trace) {
    this.stateOfName = stateCodes(trace);
  }

  /** Returns how many are now in `picked`. */
  pick({ spans, row, end }: SpanSlice, first: number): number {
    const { stateOfName, picked } = this;
    const { startNs, endNs, name } = spans;
    let count = 0;
    for (let span = first, closed = Math.min(end, row.end - 1); span < closed; span++) {
      if (stateOfName[name[span]] !== WOKEN || stateOfName[name[span + 1]] !== RUNNING) continue;
      picked.startNs[count] = startNs[span];
      picked.endNs[count] = endNs[span];
      picked.name[count++] = name[span];
    }
    return count;
  }
}

/**
 * The latencies that start in a scope, whole. A call or an interrupt belongs to the CPU and the thread on which it
 * starts, and a wake-up to the CPU that the thread then gets.
 */
export class LatencySpans {
  private readonly picker?: WakeupPicker;
  private readonly roles: readonly TrackRole[];

  private constructor(
    private readonly focus: Focus,
    { of, role }: LatencyRequest,
    private readonly stays: StaysByLane,
  ) {
    this.picker = of === 'wakeups' ? new WakeupPicker(focus.trace) : undefined;
    this.roles = role ? [role] : LATENCY_ROLES[of];
  }

  static *prepare(focus: Focus, request: LatencyRequest): Task<LatencySpans> {
    const { of } = request;
    const stays = of === 'requests' ? undefined : yield* staysOf(focus, of === 'interrupts' ? 'cpus' : 'threads');
    return new LatencySpans(focus, request, stays);
  }

  *walk(lanes: number[], visit: Visitor): Task<void> {
    const { focus, picker, stays } = this;
    for (const role of this.roles) {
      for (const slice of roleSlices(focus, lanes, role)) {
        const { lane, row } = slice;
        const from = firstAtLeast(slice.spans.startNs, slice.fromNs, slice.first, slice.end);
        const spans = picker?.picked ?? slice.spans;
        const visitRun = (first: number, end: number) => visit(spans, first, end, lane, row);
        if (picker) forRunsWithin(stays, lane, spans.endNs, 0, picker.pick(slice, from), visitRun);
        else forRunsWithin(stays, lane, spans.startNs, from, slice.end, visitRun);
        yield slice.done;
      }
    }
  }
}
