/** Disk requests that take far longer than the device's usual ones. */
import { pushTo } from '../../../model/lists';
import { counted, formatCount } from '../../../model/quantities';
import { firstAbove } from '../../../model/search';
import { hasRole } from '../../../model/system';
import { stage, type Task } from '../../../model/task';
import { formatDuration } from '../../../model/time';
import type { Trace } from '../../../model/trace';
import { lengthNs, within } from '../../phases/ranges';
import type { Focus } from '../../system/focus';
import { systemLaneLabel } from '../../system/labels';
import { latencies } from '../../system/latencies';
import { type Inquiry, LEAST_SHARE } from '../finder';
import type { Finding } from '../finding';
import { sentence } from '../wording';
import { around, coverage, type Delay, LONG_NS, worstHit } from './delays';
import { type LongSpan, longSpans } from './longSpans';

/** A request is slow if it takes this long, and this many times the median of its device and operation. */
const SLOW_NS = 2 * LONG_NS;
const TIMES_USUAL = 10;
/** This is slow for any disk, whatever is usual there, and worth saying even if no thread waits. */
const STALL_NS = 100e6;
/** A completion reaches its thread within this, through an interrupt or a worker thread. */
const HANDOVER_NS = 1e6;

export interface DiskTrouble {
  findings: Finding[];
  /** The sleeps that those charge for. */
  delays: Delay[];
}

/** Whether a sleep is for one of some requests: it ends as one completes, and by the disk's doing or along with it. */
function sleepsFor({ names }: Trace, requests: LongSpan[]): (sleep: LongSpan) => boolean {
  const byEnd = requests.toSorted((a, b) => a.endNs - b.endNs);
  const endsNs = byEnd.map(({ endNs }) => endNs);
  return ({ name, startNs, endNs }) => {
    const { state, cause } = names[name];
    if (state !== 'blocked' || cause === 'timer' || cause === 'network') return false;
    const request = byEnd[firstAbove(endsNs, endNs) - 1];
    if (!request || endNs - request.endNs > HANDOVER_NS) return false;
    return cause === 'disk' || Math.abs(startNs - request.startNs) <= HANDOVER_NS;
  };
}

export function* findSlowDisks({ trace, ranges, runNs }: Inquiry, focus: Focus): Task<DiskTrouble> {
  const trouble: DiskTrouble = { findings: [], delays: [] };
  const long = yield* stage(longSpans(focus, focus.devices.lanes, 'request', SLOW_NS), 0, 0.2);
  if (long.length === 0) return trouble;
  const { rows } = yield* stage(latencies(trace, { scope: { ranges }, of: 'requests' }), 0.2, 0.6);
  const rowOf = (request: LongSpan) => rows.find(({ lane, name }) => lane === request.lane && name === request.name);
  const byDevice = new Map<number, LongSpan[]>();
  for (const request of long) {
    const leastNs = Math.min(STALL_NS, TIMES_USUAL * (rowOf(request)?.p50Ns ?? STALL_NS));
    if (lengthNs(request) >= leastNs) pushTo(byDevice, request.lane, request);
  }
  if (byDevice.size === 0) return trouble;
  const states = yield* stage(longSpans(focus, focus.threads.lanes, 'threadState', LONG_NS), 0.6, 1);
  const knowsSleeps = hasRole(trace, 'threadState');

  for (const [device, slow] of byDevice) {
    const slowNs = coverage(slow);
    const isForSlow = sleepsFor(trace, slow);
    const delays = states
      .filter((sleep) => trace.lanes[sleep.lane].clock === trace.lanes[device].clock && isForSlow(sleep))
      .map((sleep) => ({ ...sleep, lostNs: within(ranges, sleep).reduce((sum, part) => sum + slowNs(part), 0) }));
    const victim = worstHit(delays);
    const costs = victim !== undefined && victim.lostNs >= LEAST_SHARE * runNs;
    const worst = slow.reduce((a, b) => (lengthNs(b) > lengthNs(a) ? b : a));
    if (!costs && knowsSleeps && lengthNs(worst) < STALL_NS) continue;
    const row = rowOf(worst);
    const count = rows.reduce((sum, own) => sum + (own.lane === device ? own.count : 0), 0);
    const usual = row && row.count > 2 ? `, against a median of ${formatDuration(row.p50Ns)}` : '';
    const waiting = victim
      ? `${systemLaneLabel(trace.lanes, victim.lane)} waits ${formatDuration(victim.lostNs)} for ${slow.length === 1 ? 'it' : 'them'}`
      : knowsSleeps
        ? 'no thread is seen to wait'
        : 'the trace does not show who waits';
    if (costs) trouble.delays = trouble.delays.concat(delays);
    trouble.findings.push({
      id: 'slow-disk',
      title: `Slow requests on ${systemLaneLabel(trace.lanes, device)}`,
      share: costs ? victim.lostNs / runNs : 0,
      evidence: sentence(
        `${formatCount(slow.length)} of ${counted(Math.max(count, slow.length), 'request')} ${slow.length === 1 ? 'takes' : 'take up to'} ${formatDuration(lengthNs(worst))}${usual}`,
        waiting,
      ),
      advice:
        'See whether they queue behind a burst of writes or a flush. If they are alone on the device, check its health, or who else shares it.',
      view: {
        ...around(trace, worst, victim ? [device, victim.lane] : [device]),
        label: 'Show the slowest',
        panel: 'system',
        system: 'requests',
        latency: row?.label,
      },
    });
  }
  return trouble;
}
