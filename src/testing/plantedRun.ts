/** An MPI run, acted out step by step and written as Extrae would, that knows every wait that it holds. */
import type { WaitPattern } from '../analysis/waits/results';
import { COMMUNICATOR, IS_ROOT, MPI_COLLECTIVE, MPI_IDS, SENT_BYTES } from '../model/extraeNumbers';
import { eventLine, headerLines, messageLine, pcfText, stateLine } from './paraver';

const MPI_POINT_TO_POINT = 50000001;
const MPI_OTHER = 50000003;
const USER_FUNCTION = 60000019;
const RUNNING = 1;

export interface PlantedWait {
  pattern: WaitPattern;
  lane: number;
  causeLane: number;
  startNs: number;
  endNs: number;
}

export interface PlantedOptions {
  /** What any call takes once it need not wait. */
  latencyNs?: number;
  /** By rank: how far its clock is ahead. */
  offsetsNs?: number[];
  /** Besides the world's. */
  communicators?: number[][];
}

export const COLLECTIVE_PATTERNS = {
  barrier: 'waitAtBarrier',
  allreduce: 'waitAtNxN',
  alltoall: 'waitAtNxN',
  bcast: 'lateBroadcast',
  reduce: 'earlyReduce',
} as const;

/** A rank's lane has the rank's number. Each step starts on each of its ranks when that rank's last step has ended. */
export class PlantedRun {
  /** In true time. */
  readonly waits: PlantedWait[] = [];
  readonly nowNs: number[];
  readonly ranks: number[];
  private readonly lines: string[] = [];
  private readonly functions: string[] = [];
  private readonly latencyNs: number;
  private readonly communicators: number[][];

  constructor(
    rankCount: number,
    private readonly options: PlantedOptions = {},
  ) {
    this.ranks = Array.from({ length: rankCount }, (_, rank) => rank);
    this.nowNs = this.ranks.map(() => 0);
    this.latencyNs = options.latencyNs ?? 10;
    this.communicators = [this.ranks, ...(options.communicators ?? [])];
  }

  work(rank: number, ns: number, name = 'work'): void {
    if (!this.functions.includes(name)) this.functions.push(name);
    const [startNs, endNs] = [this.nowNs[rank], this.nowNs[rank] + ns];
    this.lines.push(stateLine({ task: rank + 1 }, this.stamp(rank, startNs), this.stamp(rank, endNs), RUNNING));
    this.span(rank, USER_FUNCTION, this.functions.indexOf(name) + 1, endNs);
  }

  workAll(nsOf: (rank: number) => number, name?: string): void {
    for (const rank of this.ranks) this.work(rank, nsOf(rank), name);
  }

  /** `send` is buffered, and `ssend` waits for its receive. With `isRecorded` false only the calls are written. */
  message(from: number, to: number, call: 'send' | 'ssend' = 'send', isRecorded = true): void {
    const [sendNs, postNs] = [this.nowNs[from], this.nowNs[to]];
    const endNs = Math.max(sendNs, postNs) + this.latencyNs;
    this.plant('lateSender', to, from, sendNs);
    if (call === 'ssend') this.plant('lateReceiver', from, to, postNs);
    this.call(from, call, call === 'ssend' ? endNs : sendNs + Math.min(1, this.latencyNs));
    this.call(to, 'recv', endNs);
    if (isRecorded) this.arrow(from, to, sendNs, postNs, endNs);
  }

  /** Every rank posts a receive for each of its neighbours in a ring, sends to both, and waits for all at once. */
  exchange(): void {
    const { ranks, nowNs, latencyNs } = this;
    const neighbours = (rank: number) => [(rank + 1) % ranks.length, (rank + ranks.length - 1) % ranks.length];
    const postedNs = ranks.map((rank) => [0, 1].map(() => this.call(rank, 'irecv', nowNs[rank] + 2)));
    const sentNs = ranks.map((rank) => [0, 1].map(() => this.call(rank, 'isend', nowNs[rank] + 2) - 2));
    for (const rank of ranks) {
      const arrivalsNs = neighbours(rank).map((from, side) => sentNs[from][1 - side]);
      const lastNs = Math.max(...arrivalsNs);
      const last = neighbours(rank).filter((_, side) => arrivalsNs[side] === lastNs);
      this.plant('lateSender', rank, Math.min(...last), lastNs);
      const endNs = this.call(rank, 'waitall', Math.max(nowNs[rank], lastNs) + Math.max(1, latencyNs));
      for (const [side, from] of neighbours(rank).entries()) {
        this.arrow(from, rank, arrivalsNs[side], postedNs[rank][side], endNs);
      }
    }
  }

  /** The root, if it has one, is the communicator's first rank. Communicator 0 is the world. */
  collective(call: keyof typeof COLLECTIVE_PATTERNS, communicator = 0): void {
    const { nowNs } = this;
    const members = this.communicators[communicator];
    const [root] = members;
    const last = members.reduce((a, b) => (nowNs[b] > nowNs[a] ? b : a));
    const cause = call === 'bcast' ? root : last;
    const causeNs = nowNs[cause];
    for (const rank of members) {
      const waits = call !== 'reduce' || rank === root;
      if (waits) this.plant(COLLECTIVE_PATTERNS[call], rank, cause, causeNs);
      const readyNs = Math.max(nowNs[rank], waits ? causeNs : 0);
      const isRoot = rank === root && (call === 'bcast' || call === 'reduce');
      const facts = [COMMUNICATOR, communicator + 1, SENT_BYTES, 8, ...(isRoot ? [IS_ROOT, 1] : [])];
      this.span(rank, MPI_COLLECTIVE, MPI_IDS.get(call) as number, readyNs + this.latencyNs, facts);
    }
  }

  finalize(): void {
    const endNs = Math.max(...this.nowNs) + 1;
    for (const rank of this.ranks) this.span(rank, MPI_OTHER, MPI_IDS.get('finalize') as number, endNs);
  }

  files(): Record<string, string> {
    const header = headerLines({
      endNs: Math.max(...this.ranks.map((rank) => this.stamp(rank, this.nowNs[rank]))),
      cpusOfNodes: [],
      tasks: this.ranks.map(() => ({ threads: 1, node: 0 })),
      communicators: this.communicators.map((members) => members.map((rank) => rank + 1)),
    });
    const values = Object.fromEntries(this.functions.map((name, i) => [i + 1, name]));
    return {
      'planted.prv': `${[...header, ...this.lines].join('\n')}\n`,
      'planted.pcf': pcfText({ [RUNNING]: 'Running' }, [{ types: { [USER_FUNCTION]: 'User function' }, values }]),
    };
  }

  private stamp(rank: number, ns: number): number {
    return ns + (this.options.offsetsNs?.[rank] ?? 0);
  }

  private plant(pattern: WaitPattern, lane: number, causeLane: number, endNs: number): void {
    if (endNs > this.nowNs[lane]) this.waits.push({ pattern, lane, causeLane, startNs: this.nowNs[lane], endNs });
  }

  private span(rank: number, type: number, value: number, endNs: number, facts: number[] = []): number {
    const thread = { task: rank + 1 };
    this.lines.push(eventLine(thread, this.stamp(rank, this.nowNs[rank]), [type, value, ...facts]));
    this.lines.push(eventLine(thread, this.stamp(rank, endNs), [type, 0]));
    this.nowNs[rank] = endNs;
    return endNs;
  }

  private call(rank: number, call: string, endNs: number): number {
    return this.span(rank, MPI_POINT_TO_POINT, MPI_IDS.get(call) as number, endNs);
  }

  private arrow(from: number, to: number, sendNs: number, postNs: number, receiveNs: number): void {
    const [logicalSend, logicalReceive] = [this.stamp(from, sendNs), this.stamp(to, postNs)];
    const times = {
      logicalSend,
      physicalSend: logicalSend,
      logicalReceive,
      physicalReceive: this.stamp(to, receiveNs),
    };
    this.lines.push(messageLine({ from: { task: from + 1 }, to: { task: to + 1 }, ...times, bytes: 8, tag: 0 }));
  }
}
