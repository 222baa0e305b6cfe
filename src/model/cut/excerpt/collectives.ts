import type { Arena } from '../../columns';
import { COLLECTIVE_SCHEMA, type Collectives, type Trace } from '../../trace';
import { collectiveSeries } from '../collectives';
import { takeRows } from '../takeRows';
import type { ExcerptSpans } from './spans';

/** Keeps a collective on all its members if any member's call touches the range, since that one may wait for them. */
export class ExcerptCollectives {
  /** By series: the least and the greatest instance that is kept. */
  private readonly instances = new Map<number, [number, number]>();

  constructor(
    private readonly trace: Trace,
    private readonly spans: ExcerptSpans[],
  ) {}

  /** Every lane must be surveyed before any keeps its calls. */
  survey(lane: number): void {
    const { span, communicator, instance } = this.trace.batches[lane].collectives;
    for (let row = 0; row < span.length; row++) {
      if (!this.spans[lane].touches(span[row])) continue;
      const series = collectiveSeries(this.trace, lane, communicator[row]);
      const [least, most] = this.instances.get(series) ?? [instance[row], instance[row]];
      this.instances.set(series, [Math.min(least, instance[row]), Math.max(most, instance[row])]);
    }
  }

  keepCalls(lane: number): void {
    for (const row of this.rowsOf(lane)) this.spans[lane].keep(this.trace.batches[lane].collectives.span[row]);
  }

  take(lane: number, arena: Arena): Collectives {
    const taken = takeRows(COLLECTIVE_SCHEMA, this.trace.batches[lane].collectives, this.rowsOf(lane), arena);
    for (let row = 0; row < taken.span.length; row++) {
      taken.instance[row] -= this.instancesOf(lane, taken.communicator[row])?.[0] ?? 0;
      taken.span[row] = this.spans[lane].renumber(taken.span[row]);
    }
    return taken;
  }

  private instancesOf(lane: number, communicator: number): [number, number] | undefined {
    return this.instances.get(collectiveSeries(this.trace, lane, communicator));
  }

  private rowsOf(lane: number): number[] {
    const { communicator, instance } = this.trace.batches[lane].collectives;
    const rows: number[] = [];
    for (let row = 0; this.spans[lane].isWanted && row < instance.length; row++) {
      const kept = this.instancesOf(lane, communicator[row]);
      if (kept && instance[row] >= kept[0] && instance[row] <= kept[1]) rows.push(row);
    }
    return rows;
  }
}
