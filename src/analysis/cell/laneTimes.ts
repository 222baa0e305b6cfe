/** Where a lane's time goes. Only what shows on top counts, so nested calls are not counted twice. */
import { laneActivity, type Surface, Sweep } from '../../model/activity';
import { type CallKind, CELL_STATES, callKind } from '../../model/cell';
import type { TimeRange } from '../../model/scope';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { CELL_TIMES, type CellLaneTime, type CellTimeKind } from './results';
import { ratio } from './tallies';

export const TIME_OF_CALL: Record<CallKind, CellTimeKind> = {
  user: 'compute',
  setup: 'setup',
  run: 'idle',
  mailbox: 'mailbox',
  signal: 'mailbox',
  dma: 'tagWait',
  tagWait: 'tagWait',
  lock: 'lock',
  unlock: 'lock',
  dacs: 'dacs',
  dacsWait: 'dacs',
  other: 'other',
};

const KINDS = Object.keys(CELL_TIMES) as CellTimeKind[];

export function noTime(lane: number): CellLaneTime {
  const ns = Object.fromEntries(KINDS.map((kind) => [kind, 0])) as CellLaneTime['ns'];
  return { lane, ns, activeNs: 0, runs: 0, records: 0, tracingShare: 0 };
}

/** Once its records are counted. A wait would have passed anyway, so their cost comes off compute alone. */
export function takeOffTracing(time: CellLaneTime, recordNs: number): void {
  const costNs = time.records * recordNs;
  time.ns.tracing = Math.min(costNs, time.ns.compute);
  time.ns.compute -= time.ns.tracing;
  time.tracingShare = Math.min(1, ratio(costNs, time.activeNs));
}

export class TimeSweeper {
  /** By name: a place in `KINDS`. */
  private readonly kinds: Uint8Array;
  private readonly surfaces = new Map<number, Surface>();
  private readonly sums = new Float64Array(KINDS.length);

  constructor(private readonly trace: Trace) {
    this.kinds = Uint8Array.from(trace.names, ({ text, category }) => {
      if (text === CELL_STATES.out.text) return KINDS.indexOf('switchedOut');
      return KINDS.indexOf(category === 'compute' ? 'compute' : TIME_OF_CALL[callKind(text)]);
    });
  }

  /** Adds what `lane` does in `ranges` to each of `times`. It yields 0. */
  *add(lane: number, ranges: TimeRange[], times: CellLaneTime[]): Task<void> {
    const surface = this.surfaces.get(lane) ?? laneActivity(this.trace, lane);
    this.surfaces.set(lane, surface);
    this.sums.fill(0);
    for (const { startNs, endNs } of ranges) {
      for (const sweep = new Sweep(surface, startNs, endNs); this.addSlice(sweep); ) yield 0;
    }
    for (const time of times) {
      for (const [i, kind] of KINDS.entries()) {
        time.ns[kind] += this.sums[i];
        time.activeNs += this.sums[i];
      }
    }
  }

  private addSlice(sweep: Sweep): boolean {
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) return false;
      if (sweep.name !== NONE) this.sums[this.kinds[sweep.name]] += sweep.endNs - sweep.startNs;
    }
    return true;
  }
}
