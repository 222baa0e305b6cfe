/**
 * The memory that the analysis reasons about. A set of bytes is an interval taken modulo a period, so that one member
 * of all the records of an array is one region, whatever types the program reaches it through.
 */
import type { Procedure, Variable } from '../ir/program';

/** The bytes whose offset, modulo `period` unless that is 0, lies from `start` up to `end`. Equal ones are identical. */
export interface Region {
  storage: Storage;
  period: number;
  start: number;
  end: number;
}

/** Where a pointer may point: to `start` modulo `period`, or anywhere in the array member that is `within`. */
export interface Target {
  storage: Storage;
  period: number;
  start: number;
  within?: Region;
}

/** Past this, a new pointer into one storage may point anywhere in it, which ends a chain of ever deeper members. */
const MAX_TARGETS = 4096;

function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}

function modulo(offset: number, period: number): number {
  return period === 0 ? offset : ((offset % period) + period) % period;
}

/**
 * A variable in one calling context, or all that one `allocate` gives in one (`heap`), or what a library routine
 * hands out or hides. The last two kinds are only pointed to: a procedure, and a constant address.
 */
export type StorageKind = 'variable' | 'heap' | 'library' | 'procedure' | 'address';

export class Storage {
  readonly whole: Region = { storage: this, period: 0, start: 0, end: Infinity };
  variable?: Variable;
  procedure?: Procedure;
  /** Of an `address`. */
  value?: number;
  private regions?: Map<string, Region>;
  private targets?: Map<string | Region, Target>;

  constructor(
    readonly kind: StorageKind,
    readonly name: string,
    readonly bytes = Infinity,
  ) {}

  region(period: number, offset: number, length: number): Region {
    const start = modulo(offset, period);
    const end = start + length;
    if (period > 0 ? length >= period : start <= 0 && end >= this.bytes) return this.whole;
    const key = `${period} ${start} ${end}`;
    this.regions ??= new Map();
    const known = this.regions.get(key) ?? { storage: this, period, start, end };
    this.regions.set(key, known);
    return known;
  }

  target(period = 0, offset = 0): Target {
    const start = modulo(offset, period);
    return this.intern(`${period} ${start}`, { storage: this, period, start });
  }

  anywhereIn(within: Region = this.whole): Target {
    return this.intern(within, { storage: this, period: 0, start: 0, within });
  }

  private intern(key: string | Region, target: Target): Target {
    this.targets ??= new Map();
    const known = this.targets.get(key);
    if (known) return known;
    if (this.targets.size > MAX_TARGETS && key !== this.whole) return this.anywhereIn();
    this.targets.set(key, target);
    return target;
  }
}

export function fieldOf(target: Target, offset: number, arrayBytes?: number): Target {
  const { storage, period, start } = target;
  if (target.within) return target;
  if (arrayBytes === undefined) return storage.target(period, start + offset);
  return storage.anywhereIn(storage.region(period, start + offset, arrayBytes || Infinity));
}

export function elementOf(target: Target, stride: number): Target {
  if (target.within || (target.period > 0 && stride % target.period === 0)) return target;
  return target.storage.target(gcd(Math.abs(stride), target.period), target.start);
}

/** What an access touches. One of unknown length may reach the end of the storage, or of the array member. */
export function regionAt({ storage, period, start, within }: Target, bytes?: number): Region {
  if (!within) return storage.region(period, start, bytes ?? Infinity);
  const overruns = bytes !== undefined && bytes > within.end - within.start;
  return overruns ? storage.region(within.period, within.start, bytes) : within;
}

/** Where the bytes of `region` land when records are copied from `from` to `to`, if both point to a record's start. */
export function copiedRegion(region: Region, from: Target, to: Target): Region | undefined {
  if (from.within || to.within || from.start !== 0 || to.start !== 0) return undefined;
  return to.storage.region(gcd(gcd(region.period, from.period), to.period), region.start, region.end - region.start);
}

export function overlap(a: Region, b: Region): boolean {
  if (a.storage !== b.storage) return false;
  if (a === a.storage.whole || b === a.storage.whole) return true;
  const period = gcd(a.period, b.period);
  if (period === 0) return a.start < b.end && b.start < a.end;
  return modulo(b.start - a.start, period) < a.end - a.start || modulo(a.start - b.start, period) < b.end - b.start;
}

/** For an `outer` that is written exactly, and so has no period. */
export function covers(outer: Region, inner: Region): boolean {
  return outer === outer.storage.whole || (inner.period === 0 && outer.start <= inner.start && inner.end <= outer.end);
}
