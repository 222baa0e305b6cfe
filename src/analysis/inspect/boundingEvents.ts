/** The events that a system's span was made from, found again by their time, their thread and the kernel's names. */
import { firstAbove, firstAtLeast } from '../../model/search';
import type { Trace, TrackRole } from '../../model/trace';
import { describeEvent } from '../events/describe';
import { firstRows } from '../events/order';
import type { EventDetails } from '../events/results';
import { sourcesOfLane } from '../events/sources';
import type { NamedSpan } from './spanRef';

/** What the names of the two events look like, once a call's own name is taken out of them. */
const EDGES: Partial<Record<TrackRole, [entry: RegExp, exit: RegExp]>> = {
  syscall: [/^(?!.*exit).*(sys_|syscall)/, /^(?=.*exit).*(sys_|syscall)/],
  hardIrq: [/^(?!.*(softirq|sys|expire)).*_entry$/, /^(?!.*(softirq|sys|expire|process)).*_exit$/],
  softIrq: [/softirq_entry/, /softirq_exit/],
  request: [/rq_issue/, /rq_complete/],
  occupant: [/sched_switch/, /sched_switch/],
};

const MOST_AT_AN_INSTANT = 64;

function eventsAtInstant(trace: Trace, lanes: number[], ns: number, fits: (name: string) => boolean): EventDetails[] {
  return lanes.flatMap((lane) => {
    const stretches = sourcesOfLane(trace, lane)
      .filter(({ declared }) => fits(declared.name))
      .map((source, number) => {
        return { source, number, first: firstAtLeast(source.timeNs, ns), end: firstAbove(source.timeNs, ns) };
      });
    return firstRows(stretches, MOST_AT_AN_INSTANT).map(([source, row]) => describeEvent(trace, source, row));
  });
}

/** `cpus` are the lanes of the span's host. An end that could be any of several events is left out, not guessed. */
export function boundingEvents(
  trace: Trace,
  span: NamedSpan,
  cpus: number[],
): { entry?: EventDetails; exit?: EventDetails } {
  const { role } = trace.tracks[span.track];
  const edges = role && EDGES[role];
  if (!edges) return {};
  const own = role === 'syscall' ? trace.names[span.name].text.split(' ')[0] : '';
  const withoutOwn = (name: string) => (own && name.endsWith(`_${own}`) ? name.slice(0, -own.length) : name);
  const lanes = trace.lanes[span.lane].kind === 'cpu' ? [span.lane] : [span.lane, ...cpus];
  const [entries, exits] = [span.startNs, span.endNs].map((ns, edge) =>
    eventsAtInstant(trace, lanes, ns, (name) => edges[edge].test(withoutOwn(name))).filter(
      ({ thread }) => role !== 'syscall' || thread?.lane === span.lane,
    ),
  );
  // Spans of one row do not overlap, so of the events of one instant the last opens a span and the first closes one.
  const isOrdered = role !== 'request' && span.endNs > span.startNs;
  const pick = (events: EventDetails[], place: number) =>
    isOrdered || events.length === 1 ? events.at(place) : undefined;
  return { entry: pick(entries, -1), exit: pick(exits, 0) };
}
