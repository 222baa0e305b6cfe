import type { Step, StepKind, TraceInfo, WakePath } from '../../../engine/api';
import type { Category } from '../../../model/category';
import { formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { NONE } from '../../../model/trace';

/** `doing` follows a thread's name in a sentence. Timers and the network borrow colours that no system's lane has. */
export const KINDS: Record<StepKind, { label: string; doing: string; category: Category }> = {
  running: { label: 'Running', doing: 'running', category: 'compute' },
  runnable: { label: 'Waiting for a CPU', doing: 'waiting for a CPU', category: 'runnable' },
  timer: { label: 'Timer', doing: 'waiting for a timer', category: 'collective' },
  disk: { label: 'Disk', doing: 'waiting for the disk', category: 'io' },
  network: { label: 'Network', doing: 'waiting for the network', category: 'p2p' },
  interrupt: { label: 'Interrupt', doing: 'waiting for an interrupt', category: 'interrupt' },
  blocked: { label: 'Waker not recorded', doing: 'asleep, with no waker recorded', category: 'blocked' },
  exited: { label: 'Exited', doing: 'having exited', category: 'idle' },
  unknown: { label: 'Not recorded', doing: 'in a state that was not recorded', category: 'unknown' },
};

export const isAsleep = ({ kind }: Step): boolean =>
  ['timer', 'disk', 'network', 'interrupt', 'blocked'].includes(kind);

export const stepLabel = ({ names }: TraceInfo, { kind, interrupt }: Step): string =>
  interrupt === NONE ? KINDS[kind].label : names[interrupt].text;

export const inCall = ({ names }: TraceInfo, call: number): string => (call === NONE ? '' : ` in ${names[call].text}`);

/** A second step is worth its words if it is this share of the path. */
const WORTH_NAMING = 0.1;

/** `Of these 2.00 s of bash 7, 99% is sleep 8 waiting for a timer in nanosleep.` */
export function describePath(info: TraceInfo, { lane, startNs, endNs, steps }: WakePath): string {
  const wholeNs = endNs - startNs;
  const clauses = steps
    .slice(0, 2)
    .filter(({ ns }, i) => i === 0 || ns >= WORTH_NAMING * wholeNs)
    .map((step) => {
      const who = step.lane === lane ? 'the thread itself' : info.lanes[step.lane].name;
      const doing = step.interrupt === NONE ? KINDS[step.kind].doing : `waiting for ${stepLabel(info, step)}`;
      return `${formatShare(step.ns / wholeNs)} is ${who} ${doing}${inCall(info, step.call)}`;
    });
  return `Of these ${formatDuration(wholeNs)} of ${info.lanes[lane].name}, ${clauses.join(', and ')}.`;
}
