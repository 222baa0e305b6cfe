/** What a listing or a kernel's log says, before its times are known. */
import type { FaultLog } from '../../model/diagnostics';
import { checkLimit } from '../../model/limits';
import { NONE } from '../../model/trace';
import { type ShapeNode, Shapes } from './shapes';
import { Stays } from './stays';
import { RECORD, RECORD_HEAD, Tape } from './tape';

export const MOST_FIELDS = 64;

/** Whatever writes records: a PPE thread, the kernel or a context. */
export interface Actor {
  kind: 'thread' | 'kernel' | 'context';
  id: number;
  /** For a context that the file does not call by its number. */
  label?: string;
  /** When a thread first asked for the context to run, on the timebase. */
  readyTicks?: number;
}

export class Recording {
  readonly actors: Actor[] = [];
  readonly shapes = new Shapes();
  readonly texts: string[] = [];
  readonly tape = new Tape();
  readonly stays: Stays;
  /** The values of the record that is being read. */
  readonly values = new Float64Array(MOST_FIELDS);
  /** Over all that is stamped with the timebase. */
  firstTicks = Number.POSITIVE_INFINITY;
  lastTicks = Number.NEGATIVE_INFINITY;
  private readonly byId = { thread: new Map(), kernel: new Map(), context: new Map<number, number>() };

  constructor(readonly faults: FaultLog) {
    this.stays = new Stays(faults);
  }

  actor(kind: Actor['kind'], id: number): number {
    let actor = this.byId[kind].get(id);
    if (actor === undefined) {
      actor = this.actors.push({ kind, id }) - 1;
      checkLimit('lanes', actor + 1);
      this.byId[kind].set(id, actor);
    }
    return actor;
  }

  /** Keeps a record with the current `values`. `duration` is NaN for an instant. */
  add(shape: ShapeNode, actor: number, run: number, ticks: number, duration: number, position: number): void {
    if (run === NONE) {
      this.firstTicks = Math.min(this.firstTicks, ticks - (duration || 0));
      this.lastTicks = Math.max(this.lastTicks, ticks);
    }
    const { length } = shape.fields;
    let at = this.tape.add(RECORD, RECORD_HEAD - 2 + length);
    const { numbers } = this.tape;
    numbers[at++] = this.shapes.rowOf(shape);
    numbers[at++] = actor;
    numbers[at++] = run;
    numbers[at++] = ticks;
    numbers[at++] = duration;
    numbers[at++] = position;
    for (let i = 0; i < length; i++) numbers[at++] = this.values[i];
  }
}
