import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { unpackOverview } from '../digest/overview';
import { type Shares, shares } from './shares';

/** The shares of the whole run, even of one that the trace is an excerpt of. A digest has them for all lanes only. */
export function* overview(trace: Trace, { lanes }: { lanes?: number[] }): Task<Shares> {
  if (trace.excerpt) return unpackOverview(trace.excerpt.digest, trace.durationNs);
  return yield* shares(trace, { scope: { lanes } });
}
