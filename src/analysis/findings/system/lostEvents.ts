/** Records that the tracer dropped. They cost the program nothing, but other results may be wrong. */
import { counted, formatShare } from '../../../model/quantities';
import { lengthNs } from '../../phases/ranges';
import { systemLaneLabel } from '../../system/labels';
import { lossesIn } from '../../system/losses';
import type { Inquiry } from '../finder';
import type { Finding } from '../finding';
import { listed, MOST_NAMED } from '../wording';
import { around, coverage } from './delays';

export function findLostEvents({ trace, ranges, runNs }: Inquiry): Finding[] {
  const losses = lossesIn(trace, { ranges });
  if (losses.length === 0) return [];
  const [events, packets] = (['events', 'packets'] as const).map((key) =>
    losses.reduce((sum, loss) => sum + loss[key], 0),
  );
  const amount = listed([
    ...(events > 0 ? [counted(events, 'event')] : []),
    ...(packets > 0 ? [counted(packets, 'packet')] : []),
  ]);
  const lanes = [...new Set(losses.map(({ lane }) => lane))].sort((a, b) => a - b);
  const where =
    lanes.length > MOST_NAMED
      ? counted(lanes.length, 'lane')
      : listed(lanes.map((lane) => systemLaneLabel(trace.lanes, lane)));
  const lostNs = coverage(losses);
  const share = ranges.reduce((sum, range) => sum + lostNs(range), 0) / runNs;
  const extent = `${counted(losses.length, 'place')} on ${where}${share > 0 ? `, within ${formatShare(share)} of the time` : ''}`;
  const worst = losses.reduce((a, b) =>
    (b.packets - a.packets || b.events - a.events || lengthNs(b) - lengthNs(a)) > 0 ? b : a,
  );
  const inside = (ns: number) => Math.max(0, Math.min(trace.durationNs, ns));
  return [
    {
      id: 'lost-events',
      title: amount ? `The tracer lost ${amount}` : 'Scheduler records are missing',
      share: 0,
      evidence: `${amount ? 'Records are missing' : 'A switch does not follow from the one before'} in ${extent}. States and totals there may be wrong.`,
      advice: amount
        ? 'Record again with larger buffers (lttng enable-channel --subbuf-size, trace-cmd -b, perf record -m), or with fewer events.'
        : 'Record sched_switch for the whole system, without a filter, and with buffers that do not overflow.',
      view: {
        ...around(trace, { startNs: inside(worst.startNs), endNs: inside(worst.endNs) }, [worst.lane]),
        label: losses.length === 1 ? 'Show the place' : 'Show the worst place',
      },
    },
  ];
}
