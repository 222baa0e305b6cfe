import { isMpiCall } from '../../mpi';
import { type Name, NONE } from '../../trace';
import type { Dictionary } from '../dictionary';

export interface RegionFacts {
  name: number;
  /** Absent for a family, which only leaves. */
  definition?: Name;
  track: number;
  family: number;
  replaces: boolean;
  isCall: boolean;
  isMpi: boolean;
}

/** Adds the regions that the dictionary has gained. */
export function learnRegions(known: RegionFacts[], { regions, names, tracks }: Dictionary): void {
  while (known.length < regions.items.length) {
    const { name, track, family, replaces } = regions.items[known.length];
    const definition = name === NONE ? undefined : names.items[name];
    const isMpi = isMpiCall(definition?.text ?? '');
    known.push({ name, definition, track, family, replaces, isCall: tracks.items[track].kind === 'stack', isMpi });
  }
}

/** Its fields are overwritten for the next span, so that following a lane allocates nothing. */
export class OpenSpan {
  region = NONE;
  startNs = Number.NaN;
  site = NONE;
  /** Its place among the lane's records. */
  serial = 0;
}

/** The spans of one lane that were entered and not yet left, in the order of entry. */
export class OpenSpans {
  readonly items: OpenSpan[] = [];
  size = 0;

  constructor(private readonly regions: RegionFacts[]) {}

  push(ns: number, region: number, serial: number): OpenSpan {
    if (this.size === this.items.length) this.items.push(new OpenSpan());
    const span = this.items[this.size++];
    span.region = region;
    span.startNs = ns;
    span.site = NONE;
    span.serial = serial;
    return span;
  }

  /** Takes off the innermost span of the region's family. It holds until the next `push`. */
  pop(region: number): OpenSpan | undefined {
    const { items, regions } = this;
    const { family } = regions[region];
    let at = this.size - 1;
    while (at >= 0 && regions[items[at].region].family !== family) at--;
    if (at < 0) return undefined;
    const span = items[at];
    for (this.size--; at < this.size; at++) items[at] = items[at + 1];
    items[at] = span;
    return span;
  }

  /** The innermost open call. */
  call(): OpenSpan | undefined {
    for (let at = this.size - 1; at >= 0; at--) if (this.regions[this.items[at].region].isCall) return this.items[at];
    return undefined;
  }
}
