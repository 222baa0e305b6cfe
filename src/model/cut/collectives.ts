import type { Arena } from '../columns';
import { ownerOf } from '../lanes';
import { COLLECTIVE_SCHEMA, type Collectives, type Communicator, NONE, type Trace } from '../trace';
import type { KeptSpans } from './spans';
import { takeRows } from './takeRows';
import type { UsedRows } from './usedRows';
import type { CutWindow } from './window';

/** The instances of one communicator, from `first` up to `end`. */
interface Instances {
  first: number;
  end: number;
}

/** Collectives with the same number here count their instances together. */
export function collectiveSeries({ communicators, lanes }: Trace, lane: number, communicator: number): number {
  const isPrivate = communicator !== NONE && communicators[communicator].ranks.length === 0;
  return communicator + (isPrivate ? (ownerOf(lanes, lane) + 1) * communicators.length : 0);
}

/** Keeps a collective only if every member's call touches the window, so that the n-th is still the same on all. */
export class CollectiveCutter {
  private readonly instances = new Map<number, Instances>();

  constructor(
    private readonly trace: Trace,
    private readonly range: CutWindow,
    private readonly kept: KeptSpans[],
  ) {}

  /** Every lane must be surveyed before any is cut. */
  survey(lane: number): void {
    const { collectives, spans } = this.trace.batches[lane];
    // A collective outside any call has no time, and goes with the one before it.
    let [isOutside, isEarly] = [this.range.startNs > 0, true];
    for (let row = 0; row < collectives.span.length; row++) {
      const span = collectives.span[row];
      if (span !== NONE) {
        isOutside = this.kept[lane].renumber(span) === NONE;
        isEarly = spans.startNs[span] < this.range.startNs;
      }
      if (!isOutside) continue;
      const inside = this.instancesOf(lane, collectives.communicator[row]);
      if (isEarly) inside.first = Math.max(inside.first, collectives.instance[row] + 1);
      else inside.end = Math.min(inside.end, collectives.instance[row]);
    }
  }

  cut(lane: number, communicators: UsedRows<Communicator>, arena: Arena): Collectives {
    const { collectives } = this.trace.batches[lane];
    const rows: number[] = [];
    collectives.instance.forEach((instance, row) => {
      const { first, end } = this.instancesOf(lane, collectives.communicator[row]);
      if (instance >= first && instance < end) rows.push(row);
    });
    const cut = takeRows(COLLECTIVE_SCHEMA, collectives, rows, arena);
    for (let row = 0; row < rows.length; row++) {
      cut.instance[row] -= this.instancesOf(lane, cut.communicator[row]).first;
      cut.communicator[row] = communicators.use(cut.communicator[row]);
      cut.span[row] = this.kept[lane].renumber(cut.span[row]);
    }
    return cut;
  }

  private instancesOf(lane: number, communicator: number): Instances {
    const key = collectiveSeries(this.trace, lane, communicator);
    let instances = this.instances.get(key);
    if (!instances) {
      instances = { first: 0, end: Number.POSITIVE_INFINITY };
      this.instances.set(key, instances);
    }
    return instances;
  }
}
