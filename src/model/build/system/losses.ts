/** Joins the losses that the tracer reports with those that only the scheduler's records betray. */
import type { FaultLog } from '../../diagnostics';
import { fullLaneName } from '../../lanes';
import { pushTo } from '../../lists';
import { firstAtLeast } from '../../search';
import type { Loss } from '../../system';
import type { Lane, LaneBatch } from '../../trace';
import { SWITCH_MISMATCH } from '../faults';
import type { BuiltLane } from '../laneBuilder';

/** The last time before `ns` at which a lane has an event or starts a span, else 0. */
function lastSeenNs({ events, rows, spans }: LaneBatch, ns: number): number {
  const starts = rows.map(({ first, end }) => spans.startNs.subarray(first, end));
  const columns = [...events.map(({ timeNs }) => timeNs), ...starts];
  return columns.reduce((latest, times) => Math.max(latest, times[firstAtLeast(times, ns) - 1] ?? 0), 0);
}

/** By start. A gap in the switches that meets a reported loss is that loss, and widens it. */
export function settleLosses(reported: Loss[], lanes: Lane[], built: BuiltLane[], faults: FaultLog): Loss[] {
  const losses = reported.map((loss) => ({
    ...loss,
    startNs: Number.isNaN(loss.startNs) ? lastSeenNs(built[loss.lane].batch, loss.endNs) : loss.startNs,
  }));
  const lossesOfLane = new Map<number, Loss[]>();
  for (const loss of losses) pushTo(lossesOfLane, loss.lane, loss);
  for (const { lane, history } of built) {
    for (const { startNs, endNs, mismatches } of history?.gaps ?? []) {
      const met = lossesOfLane.get(lane)?.find((loss) => loss.startNs <= endNs && loss.endNs >= startNs);
      if (met) Object.assign(met, { startNs: Math.min(met.startNs, startNs), endNs: Math.max(met.endNs, endNs) });
      else {
        losses.push({ lane, startNs, endNs, events: 0, packets: 0 });
        faults.report(SWITCH_MISMATCH, { lane: fullLaneName(lanes, lane) }, mismatches);
      }
    }
  }
  return losses.sort((a, b) => a.startNs - b.startNs || a.lane - b.lane);
}
