/** The tracks, names and counters of a system's trace, and tables from what records say to their numbers. */
import type { Category } from '../../category';
import type { Layout } from '../../sink';
import { isSystemThread, WAKE_CAUSES, type WakeCause } from '../../system';
import { DISK_OPERATIONS, HARD_IRQ, SOFT_IRQ } from '../../systemSink';
import { type Counter, type Lane, type Name, NONE, type Track } from '../../trace';
import type { Dictionary } from '../dictionary';
import type { SystemCensus } from './census';
import * as chunk from './chunk';

/** Where stacks overlap on a lane, a later track shows over an earlier one. */
const TRACKS = {
  threadState: { name: 'Thread state', kind: 'state', role: 'threadState' },
  occupant: { name: 'Thread on CPU', kind: 'state', role: 'occupant' },
  sampled: { name: 'Samples', kind: 'stack', role: 'sampled' },
  functions: { name: 'Functions', kind: 'stack' },
  syscall: { name: 'System calls', kind: 'stack', role: 'syscall' },
  softIrq: { name: 'Soft interrupts', kind: 'stack', role: 'softIrq' },
  hardIrq: { name: 'Hard interrupts', kind: 'stack', role: 'hardIrq' },
  request: { name: 'Disk requests', kind: 'state', role: 'request' },
} satisfies Record<string, Track>;

export type SystemTrack = keyof typeof TRACKS;

const STATES = {
  running: { text: 'Running', category: 'compute', state: 'running' },
  woken: { text: 'Runnable (woken)', category: 'runnable', state: 'woken' },
  preempted: { text: 'Runnable (pre-empted)', category: 'runnable', state: 'preempted' },
  blocked: { text: 'Blocked', category: 'blocked', state: 'blocked' },
  exited: { text: 'Exited', category: 'idle', state: 'exited' },
  unknown: { text: 'Unknown', category: 'unknown', state: 'unknown', partial: true },
  inferred: { text: 'Running (inferred)', category: 'compute', state: 'running', partial: true },
} satisfies Record<string, Name>;

const BLOCKED_ON: Record<WakeCause, string> = {
  thread: 'a thread',
  timer: 'a timer',
  disk: 'a disk',
  network: 'the network',
  interrupt: 'an interrupt',
};

const SOFT_IRQS: [name: string, cause?: WakeCause][] = [
  ['HI'],
  ['TIMER', 'timer'],
  ['NET_TX', 'network'],
  ['NET_RX', 'network'],
  ['BLOCK', 'disk'],
  ['IRQ_POLL', 'disk'],
  ['TASKLET'],
  ['SCHED'],
  ['HRTIMER', 'timer'],
  ['RCU'],
];

/** Drivers that finish their work in the hard interrupt are known only by its name. */
const DRIVERS: [RegExp, WakeCause][] = [
  [/nvme|ahci|ata_|scsi|mmc|ufshcd|megasas|virtio\d+-req/i, 'disk'],
  [/\b(eth\d|en[ops]\d|wlan|iwlwifi|mlx\d)|virtio\d+-(in|out)put/i, 'network'],
  [/timer/i, 'timer'],
];

/** What a system call does, as bits. */
export const READS = 1;
export const WRITES = 2;
export const NEVER_RETURNS = 4;

const withEffect = (effect: number, calls: string) => calls.split(' ').map((call) => [call, effect] as const);
const EFFECTS = new Map([
  ...withEffect(READS, 'read readv pread64 preadv preadv2 recvmsg recvfrom'),
  ...withEffect(WRITES, 'write writev pwrite64 pwritev pwritev2 sendmsg sendto'),
  ...withEffect(READS | WRITES, 'splice sendfile64'),
  ...withEffect(NEVER_RETURNS, 'exit exit_group'),
]);

/** Names, for spans with both ends and for `partial` ones. */
export interface NamePairs {
  whole: Int32Array;
  partial: Int32Array;
}

export interface Vocabulary {
  /** `NONE` for a track that the trace lacks, and for its names. */
  tracks: Record<SystemTrack, number>;
  states: Record<keyof typeof STATES, number>;
  /** By place in `WAKE_CAUSES`. */
  blockedOn: number[];
  /** By lane plus one; first comes idle time. */
  occupants: NamePairs;
  /** These five are by label. */
  calls: NamePairs;
  callEffects: Uint8Array;
  functions: NamePairs;
  hardIrqs: Int32Array;
  hardIrqCauses: Uint8Array;
  /** By vector. */
  softIrqs: number[];
  softIrqCauses: number[];
  /** By stack: names, outermost first. */
  stacks: number[][];
  /** By operation. */
  requests: number[];
  /** Counters, for reading and then for writing. */
  callBytes: number[];
  requestBytes: number[];
}

const causeCode = (cause: WakeCause = 'interrupt'): number => WAKE_CAUSES.indexOf(cause);

function addTracks({ kinds }: SystemCensus, lanes: Lane[], dictionary: Dictionary): Vocabulary['tracks'] {
  const all = kinds.reduce((a, b) => a | b, 0);
  const has = (kind: number, variants = 1) => (all & (((1 << variants) - 1) << kind)) !== 0;
  const present: Record<SystemTrack, boolean> = {
    threadState: has(chunk.SWITCH, 6),
    occupant: has(chunk.SWITCH, 3) && lanes.some(({ kind }) => kind === 'cpu'),
    sampled: has(chunk.SAMPLE),
    functions: has(chunk.ENTER_FUNCTION),
    syscall: has(chunk.ENTER_CALL),
    softIrq: has(chunk.ENTER_INTERRUPT + SOFT_IRQ),
    hardIrq: has(chunk.ENTER_INTERRUPT + HARD_IRQ),
    request: has(chunk.ISSUE),
  };
  const keys = Object.keys(TRACKS) as SystemTrack[];
  const numbers = keys.map((key) => [key, present[key] ? dictionary.tracks.add(`system:${key}`, TRACKS[key]) : NONE]);
  return Object.fromEntries(numbers);
}

export function defineVocabulary(
  census: SystemCensus,
  lanes: Lane[],
  { hosts = [], nameFunctions = (labels) => labels }: Layout,
  dictionary: Dictionary,
): Vocabulary {
  const { labels, labelUses } = census;
  const tracks = addTracks(census, lanes, dictionary);
  const add = (track: SystemTrack, name: Name) =>
    tracks[track] === NONE ? NONE : dictionary.addName(name, tracks[track]);
  const addAll = (track: SystemTrack, size: number, names: [number, Name][], suffix?: string): Int32Array => {
    const table = new Int32Array(size).fill(NONE);
    for (const [index, name] of names) {
      table[index] = add(track, suffix ? { ...name, text: `${name.text} (${suffix})`, partial: true } : name);
    }
    return table;
  };
  const addPairs = (track: SystemTrack, size: number, names: [number, Name][], suffix: string): NamePairs => ({
    whole: addAll(track, size, names),
    partial: addAll(track, size, names, suffix),
  });
  /** In the order of their texts, which does not depend on how the input was split. */
  const labelled = (use: number, category: Category, rename = (texts: string[]) => texts): [number, Name][] => {
    const used = [...labels.keys()].filter((label) => labelUses[label] & use);
    used.sort((a, b) => (labels[a] < labels[b] ? -1 : 1));
    const texts = used.length > 0 ? rename(used.map((label) => labels[label])) : [];
    return used.map((label, i) => [label, { text: texts[i], category }]);
  };
  const addBytes = (track: SystemTrack, where: string): number[] =>
    (['Read', 'Written'] as const).map((way) => {
      const counter: Counter = { name: `${way} ${where}`, unit: 'bytes', mode: 'delta', role: `bytes${way}` };
      return tracks[track] === NONE ? NONE : dictionary.counters.add(JSON.stringify(counter), counter);
    });

  const occupants = lanes.flatMap((lane, index): [number, Name][] => {
    const text = hosts.length > 1 ? `${lane.name} on ${hosts[lane.clock]}` : lane.name;
    return isSystemThread(lane) ? [[index + 1, { text, category: 'compute', lane: index }]] : [];
  });
  const states = Object.entries(STATES).map(([key, name]) => [key, add('threadState', name)]);
  const frames = addAll('sampled', labels.length, labelled(chunk.NAMES_FRAME, 'compute'));
  const vectors = Array.from({ length: chunk.SOFT_IRQ_VECTORS }, (_, i) => SOFT_IRQS[i] ?? [`Soft IRQ ${i}`]);
  const interrupts = labelled(chunk.NAMES_INTERRUPT, 'interrupt');
  const hardIrqCauses = new Uint8Array(labels.length);
  for (const [label, { text }] of interrupts)
    hardIrqCauses[label] = causeCode(DRIVERS.find(([name]) => name.test(text))?.[1]);
  return {
    tracks,
    states: Object.fromEntries(states),
    blockedOn: WAKE_CAUSES.map((cause) =>
      add('threadState', { ...STATES.blocked, text: `Blocked on ${BLOCKED_ON[cause]}`, cause }),
    ),
    occupants: addPairs(
      'occupant',
      lanes.length + 1,
      [[0, { text: 'Idle', category: 'idle' }], ...occupants],
      'inferred',
    ),
    calls: addPairs('syscall', labels.length, labelled(chunk.NAMES_CALL, 'system'), 'unfinished'),
    callEffects: Uint8Array.from(labels, (label) => EFFECTS.get(label) ?? 0),
    functions: addPairs(
      'functions',
      labels.length,
      labelled(chunk.NAMES_FUNCTION, 'compute', nameFunctions),
      'unfinished',
    ),
    hardIrqs: addAll('hardIrq', labels.length, interrupts),
    hardIrqCauses,
    softIrqs: vectors.map(([text]) => add('softIrq', { text, category: 'interrupt' })),
    softIrqCauses: vectors.map(([, cause]) => causeCode(cause)),
    stacks: census.stacks.map((stack) => stack.map((label) => frames[label]).reverse()),
    requests: DISK_OPERATIONS.map((operation) => add('request', { text: `Disk ${operation}`, category: 'io' })),
    callBytes: addBytes('syscall', 'by system calls'),
    requestBytes: addBytes('request', 'on disk'),
  };
}
