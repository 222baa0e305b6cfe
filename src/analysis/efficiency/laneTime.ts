/** When a lane does useful work, as POP defines it at each level. */
import type { Category } from '../../model/category';
import { bareName, isMpiCall } from '../../model/mpi';
import type { TimeRange } from '../../model/scope';
import { type Name, NONE, type SpanRow, type Trace } from '../../model/trace';
import type { NameMask } from '../iterations/timeByInterval';
import { cover, ofRanges, type Stretches, spansNamed, without } from './stretches';

/** States in which a thread is in its program or in the threads' runtime, unless it is in an MPI call. */
const OWN_STATES: Category[] = ['compute', 'wait', 'overhead'];
const THREAD_WAITS: Category[] = ['wait', 'blocked', 'idle'];
const OPENMP_LOCK = /^omp_set_(nest_)?lock/;

function makeMasks(names: Name[]) {
  const mask = (test: (name: Name) => boolean): NameMask => Uint8Array.from(names, (name) => Number(test(name)));
  const call = (pattern: RegExp) => mask(({ text }) => isMpiCall(text) && pattern.test(bareName(text)));
  return {
    any: mask(() => true),
    mpi: mask(({ text }) => isMpiCall(text)),
    init: call(/^init(_thread)?$/),
    finalize: call(/^finalize$/),
    compute: mask(({ category }) => category === 'compute'),
    own: mask(({ category }) => OWN_STATES.includes(category)),
    traced: mask(({ category }) => category !== 'idle'),
    runtimes: mask(
      ({ text, category }) => isMpiCall(text) || THREAD_WAITS.includes(category) || OPENMP_LOCK.test(text),
    ),
  };
}

type Masks = ReturnType<typeof makeMasks>;

const masksOfTrace = new WeakMap<Trace, Masks>();

export function nameMasks(trace: Trace): Masks {
  const masks = masksOfTrace.get(trace) ?? makeMasks(trace.names);
  masksOfTrace.set(trace, masks);
  return masks;
}

export const activityRows = ({ batches, tracks }: Trace, lane: number): SpanRow[] =>
  batches[lane].rows.filter(({ track }) => tracks[track].kind !== 'values');

/** Each set holds at least what lies in `range`. */
export class LaneTime {
  private readonly masks: Masks;
  private readonly rows: SpanRow[];
  /** Empty unless the lane records its computation as a state. */
  private readonly states: SpanRow[];
  private mpiTime?: Stretches;

  constructor(
    private readonly trace: Trace,
    private readonly lane: number,
    private readonly range: TimeRange,
  ) {
    this.masks = nameMasks(trace);
    this.rows = activityRows(trace, lane);
    const hasRest = trace.lanes[lane].restName !== NONE;
    this.states = hasRest ? [] : this.rows.filter(({ track }) => trace.tracks[track].kind === 'state');
  }

  /** Nested calls count once. */
  mpi(): Stretches {
    this.mpiTime ??= this.named(this.rows, this.masks.mpi);
    return this.mpiTime;
  }

  /** A rank's useful time: its computing state or, if it has no states, its time outside MPI. */
  useful(): Stretches {
    return this.states.length > 0 ? this.named(this.states, this.masks.compute) : without(this.alive(), this.mpi());
  }

  /** What MPI sees as useful where there are threads: their runtime counts as much as computation does. */
  outsideMpi(): Stretches {
    return without(this.states.length > 0 ? this.named(this.states, this.masks.own) : this.alive(), this.mpi());
  }

  /** A thread's compute bursts: its time outside both MPI and the threads' runtime. */
  bursts(): Stretches {
    if (this.states.length > 0) return this.named(this.states, this.masks.compute);
    return without(this.alive(), this.named(this.rows, this.masks.runtimes));
  }

  /** The time outside MPI for which the trace says what the lane does. */
  traced(): Stretches {
    return without(this.states.length > 0 ? this.named(this.states, this.masks.traced) : this.alive(), this.mpi());
  }

  named(rows: SpanRow[], mask: NameMask): Stretches {
    const { spans } = this.trace.batches[this.lane];
    return cover(spans, spansNamed(spans, rows, mask, this.range));
  }

  /** A rank runs from its first record to its last. Any other thread sleeps between its regions. */
  private alive(): Stretches {
    const { kind, firstNs, lastNs } = this.trace.lanes[this.lane];
    if (kind === 'rank') return ofRanges(firstNs < lastNs ? [{ startNs: firstNs, endNs: lastNs }] : []);
    return this.named(
      this.rows.filter(({ depth }) => depth === 0),
      this.masks.any,
    );
  }
}
