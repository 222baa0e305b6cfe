/** Puts each run's decrementer on the timebase. `docs/cell.md` describes the method. */
import {
  type Bounds,
  Constraints,
  chooseOffsets,
  leastSlack,
  negativeCycle,
  offsetBounds,
} from '../../model/clocks/offsets';
import { NONE } from '../../model/trace';
import { MOST_RUNS } from './stays';

/** The arrays are by run. */
export interface Alignment extends Bounds {
  offsets: Float64Array;
  slack: number;
  /** A line by which the contradiction that needs all of the slack has shown. */
  line?: number;
}

/** Hears every record in the order of recording. Clock 0 is the timebase, and clock n + 1 is run n. */
export class RecordOrder {
  private readonly constraints = new Constraints(MOST_RUNS + 1);
  private clock = NONE;
  private ticks = 0;

  /** `run` is `NONE` for the timebase. */
  add(run: number, ticks: number, line: number): void {
    if (this.clock !== NONE) this.constraints.add(this.clock, run + 1, ticks - this.ticks, line);
    this.clock = run + 1;
    this.ticks = ticks;
  }

  align(runCount: number): Alignment {
    // The solver's work grows with the number of clocks, which is known only now.
    const constraints = new Constraints(runCount + 1);
    const { cause, effect, weight, label } = this.constraints;
    for (const [row, ticks] of weight.entries()) constraints.addNew(cause[row], effect[row], ticks);
    const slack = leastSlack(constraints);
    const bounds = offsetBounds(constraints, 0, slack);
    const offsets = chooseOffsets(constraints, bounds, slack).subarray(1);
    const cycle = slack > 0 ? negativeCycle(constraints, slack - 1) : undefined;
    const line = cycle?.reduce((last, row) => Math.max(last, label[row]), 0);
    return { lo: bounds.lo.subarray(1), hi: bounds.hi.subarray(1), offsets, slack, line };
  }
}
