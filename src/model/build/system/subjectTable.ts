import { checkLimit } from '../../limits';
import { NONE } from '../../trace';
import type { Subjects } from './chunk';

const KIND_BITS = 2;
const CACHE_SIZE = 16_384;

/** Always the same literal: the compiler would drop its code for an object that is put together otherwise. */
function resized(old: Subjects | undefined, length: number): Subjects {
  const columns = {
    kind: new Int32Array(length),
    host: new Int32Array(length),
    id: new Int32Array(length),
    name: new Int32Array(length).fill(NONE),
    nameNs: new Float64Array(length).fill(Number.NEGATIVE_INFINITY),
    pid: new Int32Array(length).fill(NONE),
    records: new Float64Array(length),
    runNs: new Float64Array(length),
  };
  for (const key of Object.keys(old ?? {}) as (keyof Subjects)[])
    columns[key].set(old?.[key].subarray(0, length) ?? []);
  return columns;
}

/** Numbers CPUs, threads and devices as they are met. */
export class SubjectTable {
  columns = resized(undefined, 64);
  count = 0;
  private readonly numbers = new Map<number, number>();
  /** A look-up in a `Map` costs as much as decoding an event. */
  private readonly recent = new Int32Array(CACHE_SIZE).fill(NONE);

  find(host: number, kind: number, id: number): number {
    const slot = ((id << KIND_BITS) | kind) & (CACHE_SIZE - 1);
    const known = this.recent[slot];
    const { columns } = this;
    if (known !== NONE && columns.id[known] === id && columns.host[known] === host) return known;
    const subject = this.lookUp(host, kind, id);
    this.recent[slot] = subject;
    return subject;
  }

  /** Gives its columns, and is empty again. */
  take(): Subjects {
    const columns = resized(this.columns, this.count);
    this.columns = resized(undefined, this.columns.id.length);
    this.count = 0;
    this.numbers.clear();
    this.recent.fill(NONE);
    return columns;
  }

  private lookUp(host: number, kind: number, id: number): number {
    const key = ((host << KIND_BITS) | kind) * 2 ** 32 + id;
    const known = this.numbers.get(key);
    if (known !== undefined) return known;
    const subject = this.count++;
    checkLimit('lanes', this.count);
    if (subject === this.columns.id.length) this.columns = resized(this.columns, 2 * subject);
    this.columns.kind[subject] = kind;
    this.columns.host[subject] = host;
    this.columns.id[subject] = id;
    this.numbers.set(key, subject);
    return subject;
  }
}
