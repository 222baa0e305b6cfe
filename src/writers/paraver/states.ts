import { laneActivity, rowsSurface, type Surface, Sweep, traceCategories } from '../../model/activity';
import type { Task } from '../../model/task';
import { NONE, type Trace, type Track } from '../../model/trace';
import { RUNNING, stateInCall } from './extrae';
import type { Labels } from './labels';
import { type Cursor, type Lines, NEVER, STATE } from './lines';

/** Other state tracks, such as the tracer's flushes, cover too little to stand for what a thread does. */
export const isStateTrack = ({ kind, name }: Track): boolean => kind === 'state' && name === 'State';

/** By name: its state, or `NONE`. */
export function* numberStates(trace: Trace, labels: Labels): Task<Int32Array> {
  const isOwn = new Uint8Array(trace.names.length);
  for (const { rows, spans } of trace.batches) {
    for (const { track, first, end } of rows) {
      if (isStateTrack(trace.tracks[track])) for (let span = first; span < end; span++) isOwn[spans.name[span]] = 1;
    }
    yield 0;
  }
  const own = labels.numberStates(trace.names.filter((_, name) => isOwn[name]));
  let next = 0;
  return Int32Array.from(trace.names, (name, i) => (isOwn[i] ? own[next++] : (stateInCall(name) ?? NONE)));
}

/** The trace's own states where they are all that it knows, and else what the lane's activity implies. */
function stateSurface(trace: Trace, lane: number): Surface {
  // A Cell context's state says only that it has an SPE. Its waits are in its calls.
  if (trace.cell || trace.lanes[lane].restName !== NONE || !trace.tracks.some(isStateTrack))
    return laneActivity(trace, lane);
  const { spans, rows } = trace.batches[lane];
  const states = rows.filter(({ track }) => isStateTrack(trace.tracks[track]));
  return rowsSurface(spans, states, traceCategories(trace));
}

/** States never overlap, and a burst of computation is one record however many functions it runs through. */
export class StateCursor implements Cursor {
  ns = NEVER;
  private endNs = 0;
  private state = NONE;
  private readonly sweep: Sweep;
  private readonly joinsBursts: boolean;
  private hasMore: boolean;

  constructor(
    trace: Trace,
    lane: number,
    private readonly stateOfName: Int32Array,
  ) {
    const surface = stateSurface(trace, lane);
    this.joinsBursts = !surface.stack.some(({ track }) => isStateTrack(trace.tracks[track]));
    this.sweep = new Sweep(surface, 0, trace.durationNs);
    this.hasMore = this.sweep.next();
    this.advance();
  }

  write(out: Lines): void {
    out.begin(STATE);
    out.field(this.endNs);
    out.field(this.state);
    this.advance();
  }

  private advance(): void {
    const { sweep } = this;
    while (this.hasMore) {
      const { span } = sweep;
      const state = this.stateNow();
      const joins = this.joinsBursts && state === RUNNING;
      this.ns = Math.round(sweep.startNs);
      this.state = state;
      do {
        this.endNs = Math.round(sweep.endNs);
        this.hasMore = sweep.next();
      } while (this.hasMore && this.stateNow() === state && (joins || sweep.span === span));
      if (state !== NONE && this.endNs > this.ns) return;
    }
    this.ns = NEVER;
  }

  private stateNow(): number {
    const { name } = this.sweep;
    return name === NONE ? NONE : this.stateOfName[name];
  }
}
