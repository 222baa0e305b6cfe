/** One lane's time in some names, between consecutive edges. */
import { type Surface, Sweep } from '../../model/activity';
import { isMpiCall } from '../../model/mpi';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';

/** By name, 1 for those that count. */
export type NameMask = Uint8Array;

export const computeNames = ({ names }: Trace): NameMask =>
  Uint8Array.from(names, ({ category }) => Number(category === 'compute'));

/** In a trace that has states but no calls, the states of communication stand for MPI. */
export function mpiNames({ names }: Trace): NameMask {
  const calls = Uint8Array.from(names, ({ text }) => Number(isMpiCall(text)));
  if (calls.includes(1)) return calls;
  return Uint8Array.from(names, ({ category }) => Number(['p2p', 'wait', 'collective'].includes(category)));
}

class IntervalTally {
  private interval = 0;

  constructor(
    private readonly edgesNs: Float64Array,
    private readonly mask: NameMask,
    private readonly intervalNs: Float64Array,
  ) {}

  /** Returns false once the sweep has ended. */
  addSlice(sweep: Sweep): boolean {
    const { edgesNs, mask, intervalNs } = this;
    let { interval } = this;
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) return false;
      const { name, endNs } = sweep;
      if (name === NONE || mask[name] === 0) continue;
      let fromNs = sweep.startNs;
      for (; edgesNs[interval + 1] < endNs; interval++) {
        const edgeNs = edgesNs[interval + 1];
        if (edgeNs <= fromNs) continue;
        intervalNs[interval] += edgeNs - fromNs;
        fromNs = edgeNs;
      }
      intervalNs[interval] += endNs - fromNs;
    }
    this.interval = interval;
    return true;
  }
}

/** Fills `intervalNs`. It yields 0, since its callers count progress in lanes. */
export function* timeByInterval(
  surface: Surface,
  edgesNs: Float64Array,
  mask: NameMask,
  intervalNs: Float64Array,
): Task<void> {
  const tally = new IntervalTally(edgesNs, mask, intervalNs.fill(0));
  const sweep = new Sweep(surface, edgesNs[0], edgesNs[edgesNs.length - 1]);
  do yield 0;
  while (tally.addSlice(sweep));
}
