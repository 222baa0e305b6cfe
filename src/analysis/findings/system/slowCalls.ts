/** System calls that take long, not counting the waiting that a program asks for. */
import { pushTo } from '../../../model/lists';
import { counted, formatCount, formatShare } from '../../../model/quantities';
import { firstAbove } from '../../../model/search';
import { stage, type Task } from '../../../model/task';
import { formatDuration } from '../../../model/time';
import type { SpanRow, Trace } from '../../../model/trace';
import { lengthNs } from '../../phases/ranges';
import type { Focus } from '../../system/focus';
import { systemLaneLabel } from '../../system/labels';
import { latencies } from '../../system/latencies';
import { roleRows } from '../../wakePath/roleRows';
import { type Inquiry, LEAST_SHARE, timeWithin } from '../finder';
import type { Finding } from '../finding';
import { MOST_NAMED, sentence } from '../wording';
import { type Habit, habitOf } from './callHabits';
import { around, coverage, type Delay, LONG_NS, worstHit } from './delays';
import { type LongSpan, longSpans } from './longSpans';

const PARTS = {
  kernel: {
    words: 'on a CPU, in the kernel',
    advice: 'The kernel does this much work: pass it less at a time, or profile the call with perf record -g.',
  },
  disk: {
    words: 'waiting for the disk',
    advice: 'Make fewer such calls by batching or caching, or move them to a thread that nobody waits for.',
  },
  asleep: {
    words: 'asleep',
    advice: 'It waits for a lock, a journal or a device. The wake path of the slowest shows for which.',
  },
  unknown: { words: '', advice: 'Record sched_switch and sched_waking as well, to see what it waits for.' },
};

type Part = keyof typeof PARTS;

interface SlowCall extends Delay {
  partNs: Record<Part, number>;
}

/** The time that counts against a call. Waiting for a CPU is the scheduler's doing, and never does. */
function partsOf(trace: Trace, { first, end }: SpanRow, call: LongSpan, habit: Habit): SlowCall['partNs'] {
  const partNs = { kernel: 0, disk: 0, asleep: 0, unknown: first === end && habit === 'prompt' ? lengthNs(call) : 0 };
  const { startNs, endNs, name } = trace.batches[call.lane].spans;
  for (let span = firstAbove(endNs, call.startNs, first, end); span < end && startNs[span] < call.endNs; span++) {
    const { state, cause, partial } = trace.names[name[span]];
    const ns = Math.min(call.endNs, endNs[span]) - Math.max(call.startNs, startNs[span]);
    if (state === 'running' && !partial) partNs.kernel += ns;
    else if (cause === 'disk') partNs.disk += ns;
    else if (state === 'blocked' && habit === 'prompt') partNs.asleep += ns;
  }
  return partNs;
}

/** `charged` are sleeps that another finding has already counted. */
export function* findSlowCalls({ trace, ranges, runNs }: Inquiry, focus: Focus, charged: Delay[]): Task<Finding[]> {
  const states = roleRows(trace, 'threadState');
  const chargedOfLane = new Map<number, Delay[]>();
  for (const delay of charged) pushTo(chargedOfLane, delay.lane, delay);
  const chargedNs = new Map([...chargedOfLane].map(([lane, delays]) => [lane, coverage(delays)]));
  const byName = new Map<string, SlowCall[]>();
  const long = yield* stage(longSpans(focus, focus.threads.lanes, 'syscall', LONG_NS), 0, 0.4);
  for (const [done, call] of long.entries()) {
    if (done % 1024 === 0) yield 0.4;
    const { text } = trace.names[call.name];
    const habit = habitOf(text);
    if (habit === 'waits') continue;
    const partNs = partsOf(trace, states[call.lane], call, habit);
    const ownNs = Object.values(partNs).reduce((sum, ns) => sum + ns) - (chargedNs.get(call.lane)?.(call) ?? 0);
    const lostNs = (ownNs * timeWithin(ranges, call)) / lengthNs(call);
    if (ownNs >= LONG_NS) pushTo(byName, text, { ...call, partNs, lostNs });
  }
  const costly = [...byName]
    .flatMap(([call, slow]) => {
      const victim = worstHit(slow);
      return victim && victim.lostNs >= LEAST_SHARE * runNs ? [{ call, ...victim }] : [];
    })
    .sort((a, b) => b.lostNs - a.lostNs)
    .slice(0, MOST_NAMED);

  const found: Finding[] = [];
  for (const { call, lane, delays, lostNs, worst, others } of costly) {
    const { rows } = yield* stage(latencies(trace, { scope: { ranges, lanes: [lane] }, of: 'syscalls' }), 1, 1);
    const row = rows.find(({ label }) => label === call);
    const totalOf = (part: Part) => delays.reduce((sum, { partNs }) => sum + partNs[part], 0);
    const part = (Object.keys(PARTS) as Part[]).reduce((a, b) => (totalOf(b) > totalOf(a) ? b : a));
    const wholeNs = delays.reduce((sum, delay) => sum + lengthNs(delay), 0);
    const longestNs = delays.reduce((most, delay) => Math.max(most, lengthNs(delay)), 0);
    const count = Math.max(delays.length, row?.count ?? 0);
    const usual = row && count > 2 * delays.length ? `, against a median of ${formatDuration(row.p50Ns)}` : '';
    const subject = count === 1 ? 'Its one call' : `${formatCount(delays.length)} of its ${counted(count, 'call')}`;
    found.push({
      id: 'slow-syscalls',
      title: `${call} is slow in ${systemLaneLabel(trace.lanes, lane)}`,
      share: lostNs / runNs,
      evidence: sentence(
        `${subject} ${delays.length === 1 ? 'takes' : 'take up to'} ${formatDuration(longestNs)}${usual}`,
        PARTS[part].words && `${formatShare(totalOf(part) / wholeNs)} of that time is spent ${PARTS[part].words}`,
        others > 0 ? `it is also slow in ${counted(others, 'other thread')}` : '',
      ),
      advice: PARTS[part].advice,
      view: {
        ...around(trace, worst, [lane]),
        ...(part === 'asleep'
          ? { label: 'Show what the slowest waits for', panel: 'wakePath' }
          : { label: 'Show the slowest', panel: 'system', system: 'syscalls', latency: call }),
      },
    });
  }
  return found;
}
