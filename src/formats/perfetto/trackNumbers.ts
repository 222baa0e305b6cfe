import { NONE } from '../../model/trace';
import { TupleTable } from '../paraver/tupleTable';

/** What names a track, and the three int32 that follow it in a key. */
export const BY_UUID = 0; // its two halves
export const BY_THREAD = 1; // pid, tid, machine
export const BY_ASYNC_ID = 2; // its two halves, and a hash of its scope

const KEY_LENGTH = 4;

/** Numbers tracks as they are met. */
export class TrackNumbers {
  /** Key after key. */
  readonly keys: number[] = [];
  private readonly table = new TupleTable();

  constructor(keys: number[] = []) {
    for (let at = 0; at < keys.length; at += KEY_LENGTH) this.find(keys[at], keys[at + 1], keys[at + 2], keys[at + 3]);
  }

  get count(): number {
    return this.keys.length / KEY_LENGTH;
  }

  keyOf(track: number): number[] {
    return this.keys.slice(KEY_LENGTH * track, KEY_LENGTH * (track + 1));
  }

  ofUuid({ high, low }: { high: number; low: number }): number {
    return this.find(BY_UUID, high, low, 0);
  }

  find(kind: number, a: number, b: number, c: number): number {
    const { table } = this;
    table.clear();
    table.push(kind);
    table.push(a);
    table.push(b);
    table.push(c);
    const known = table.get();
    return known !== NONE ? known : table.set(this.keys.push(kind, a, b, c) / KEY_LENGTH - 1);
  }
}
