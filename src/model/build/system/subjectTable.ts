import { grown } from '../../columns';
import { checkLimit } from '../../limits';
import { NONE } from '../../trace';
import type { Subjects } from './chunk';

const KINDS = 4;
const CACHE_SIZE = 4096;

const emptyColumns = (length: number): Subjects => ({
  kind: new Int32Array(length),
  host: new Int32Array(length),
  id: new Int32Array(length),
  name: new Int32Array(length),
  nameNs: new Float64Array(length),
  pid: new Int32Array(length),
  records: new Float64Array(length),
  runNs: new Float64Array(length),
});

const mapColumns = (columns: Subjects, change: <T extends Int32Array | Float64Array>(column: T) => T): Subjects =>
  Object.fromEntries(Object.entries(columns).map(([key, column]) => [key, change(column)])) as unknown as Subjects;

/** Numbers CPUs, threads and devices as they are met. */
export class SubjectTable {
  columns = emptyColumns(64);
  count = 0;
  /** By host and kind, then by id. */
  private readonly numbers: Map<number, number>[] = [];
  /** A look-up in a `Map` costs as much as decoding an event. */
  private readonly recent = new Int32Array(CACHE_SIZE).fill(NONE);

  find(host: number, kind: number, id: number): number {
    const slot = (id * KINDS + kind) & (CACHE_SIZE - 1);
    const known = this.recent[slot];
    const { columns } = this;
    if (known !== NONE && columns.id[known] === id && columns.host[known] === host) return known;
    const subject = this.numbers[host * KINDS + kind]?.get(id) ?? this.add(host, kind, id);
    this.recent[slot] = subject;
    return subject;
  }

  /** A copy that holds no spare rows. */
  trimmed(): Subjects {
    return mapColumns(this.columns, (column) => column.slice(0, this.count) as typeof column);
  }

  private add(host: number, kind: number, id: number): number {
    const subject = this.count++;
    checkLimit('lanes', this.count);
    if (subject === this.columns.id.length) this.columns = mapColumns(this.columns, (column) => grown(column, 0));
    const { columns } = this;
    columns.kind[subject] = kind;
    columns.host[subject] = host;
    columns.id[subject] = id;
    columns.name[subject] = NONE;
    columns.nameNs[subject] = Number.NEGATIVE_INFINITY;
    columns.pid[subject] = NONE;
    this.numbers[host * KINDS + kind] ??= new Map();
    this.numbers[host * KINDS + kind].set(id, subject);
    return subject;
  }
}
