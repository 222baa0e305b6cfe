/**
 * A particle code as Extrae records it. The mix follows a real trace of EPOCH: seven calls in ten are MPI_Sendrecv, half
 * of those with a peer, and most others are collectives. Every entry and exit has 8 counters, and every entry 3 callers.
 */
import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { eventLine, headerLines, messageLine, rowText, stateLine, type Thread } from '../../src/testing/paraver';
import { jittered, seededRandom } from '../../src/testing/random';
import { CALLS, type CallName, COUNTERS, callerPairs, extraePcf, IO, RUNNING } from './extraeLabels';
import { neighbour, nodeName, RANKS_PER_NODE } from './grid';
import { LATE_START_NS, MovableLines } from './movableLines';

const SEED = 2;
const LATENCY_NS = 12_000;
const HALO_BYTES = 41_360;

const threadOf = (rank: number): Thread => ({ task: rank + 1, cpu: rank + 1 });

/** All ranks make the same calls, so the run advances one call at a time. Lines wait until they can go out in order. */
class Run {
  /** By rank, the exit from its last call. */
  readonly clocks: number[];
  private readonly random = seededRandom(SEED);
  private readonly loads: number[];
  private pending: { ns: number; line: string }[] = [];

  constructor(ranks: number, startNs: number) {
    this.clocks = new Array<number>(ranks).fill(startNs);
    this.loads = this.clocks.map(() => jittered(this.random, 1000, 0.12) / 1000);
  }

  /** Each rank computes, and then sends to `target` (if that gives a rank) and waits for what is sent to it. */
  exchange(
    burstNs: number,
    callers: number[],
    name: (rank: number) => CallName,
    target: (rank: number) => number,
  ): void {
    const entries = this.bursts(burstNs, RUNNING);
    const targets = entries.map((_, rank) => target(rank));
    const exits = entries.map((entry, rank) => Math.max(entry, entries[targets.indexOf(rank)] ?? 0) + this.latency());
    entries.forEach((entry, rank) => {
      const peer = targets[rank];
      this.call(
        rank,
        name(rank),
        entry,
        exits[rank],
        callers,
        peer >= 0
          ? () => {
              const times = {
                logicalSend: entry,
                physicalSend: entry,
                logicalReceive: entries[peer],
                physicalReceive: exits[peer],
              };
              return messageLine({ from: threadOf(rank), to: threadOf(peer), ...times, bytes: HALO_BYTES, tag: 0 });
            }
          : undefined,
      );
    });
  }

  /** Each rank spends `burstNs` in `state`, and then waits for all the others. */
  together(burstNs: number, callers: number[], name: CallName, state = RUNNING): void {
    const entries = this.bursts(burstNs, state);
    const last = Math.max(...entries);
    entries.forEach((entry, rank) => {
      const root = name === 'MPI_Bcast' && rank === 0 ? [50100003, 1] : [];
      const facts = CALLS[name].type === 50000002 ? [50100001, 8, 50100002, 8, ...root, 50100004, 1] : [];
      this.call(rank, name, entry, last + this.latency(), [...facts, ...callers]);
    });
  }

  /** The lines before `limitNs`. By default those that no later line can precede. */
  take(limitNs = Math.min(...this.clocks)): string {
    const ready = this.pending.filter(({ ns }) => ns < limitNs).sort((a, b) => a.ns - b.ns);
    this.pending = this.pending.filter(({ ns }) => ns >= limitNs);
    return ready.map(({ line }) => `${line}\n`).join('');
  }

  private bursts(meanNs: number, state: number): number[] {
    return this.clocks.map((ns, rank) => {
      const endNs = ns + jittered(this.random, meanNs * this.loads[rank], 0.06);
      this.pending.push({ ns, line: stateLine(threadOf(rank), ns, endNs, state) });
      return endNs;
    });
  }

  private call(
    rank: number,
    name: CallName,
    ns: number,
    exitNs: number,
    pairs: number[],
    message?: () => string,
  ): void {
    const { type, value, state } = CALLS[name];
    const thread = threadOf(rank);
    const rest = [...this.counters(ns - this.clocks[rank]), ...pairs];
    // Extrae splits the entry of a call that sends around its message.
    const entry = message
      ? [eventLine(thread, ns, [type, value]), message(), eventLine(thread, ns, rest)]
      : [eventLine(thread, ns, [type, value, ...rest])];
    for (const line of [stateLine(thread, ns, exitNs, state), ...entry]) this.pending.push({ ns, line });
    this.pending.push({ ns: exitNs, line: eventLine(thread, exitNs, [type, 0, ...this.counters(exitNs - ns)]) });
    this.clocks[rank] = exitNs;
  }

  private counters(ns: number): number[] {
    return COUNTERS.flatMap(({ type, perNs }) => [type, jittered(this.random, ns * perNs, 0.2)]);
  }

  private latency(): number {
    return jittered(this.random, LATENCY_NS, 0.5);
  }
}

function iterate(run: Run, ranks: number): void {
  for (let i = 0; i < 24; i++) {
    const burstNs = i === 0 ? 5_000_000 : i % 8 === 0 ? 900_000 : 5000;
    const target = (rank: number) => (i & 4 ? neighbour(ranks, rank, i % 4) : -1);
    run.exchange(burstNs, callerPairs('exchange_field', 'advance', i), () => 'MPI_Sendrecv', target);
  }
  const pairwise = (rank: number): CallName => (rank % 2 === 0 ? 'MPI_Send' : 'MPI_Recv');
  run.exchange(400_000, callerPairs('share_particles', 'advance'), pairwise, (rank) =>
    rank % 2 === 0 ? rank + 1 : -1,
  );
  for (let i = 1; i <= 7; i++) run.together(8000, callerPairs('share_particles', 'advance', i), 'MPI_Bcast');
  run.together(600_000, callerPairs('share_particles', 'advance', 8), 'MPI_Allreduce');
}

/** Writes the iterations of the next `blockBytes` over and over, and returns how many bytes that was. */
function repeat(run: Run, ranks: number, file: number, blockBytes: number, bytes: number): number {
  let written = writeSync(file, run.take(Number.POSITIVE_INFINITY));
  const startNs = Math.min(...run.clocks);
  const iterations: Buffer[] = [];
  for (let size = 0; size < blockBytes; size += iterations[iterations.length - 1].length) {
    iterate(run, ranks);
    iterations.push(Buffer.from(run.take(Number.POSITIVE_INFINITY)));
  }
  const [block, lengthNs] = [new MovableLines(Buffer.concat(iterations)), Math.max(...run.clocks) - startNs];
  for (written += writeSync(file, block.bytes); written < bytes; written += writeSync(file, block.bytes)) {
    block.moveBy(lengthNs);
    for (let rank = 0; rank < ranks; rank++) run.clocks[rank] += lengthNs;
  }
  return written;
}

/**
 * Writes `trace.prv`, of just over `bytes`, with its .pcf and .row. `ranks` must be an even square. With `blockBytes`,
 * only so much of the loop is made up, and is then repeated at later times, which is many times as fast.
 */
export function writeExtraeParaver(folder: string, ranks: number, bytes: number, blockBytes?: number): void {
  const all = Array.from({ length: ranks }, (_, rank) => rank);
  const nodes = [...new Set(all.map(nodeName))];
  const header = (endNs: number): string => {
    const tasks = all.map((rank) => ({ threads: 1, node: nodes.indexOf(nodeName(rank)) + 1 }));
    const machine = {
      cpusOfNodes: nodes.map(() => RANKS_PER_NODE),
      tasks,
      communicators: [all.map((rank) => rank + 1)],
    };
    return `${headerLines({ endNs: String(endNs).padStart(20, '0'), ...machine }).join('\n')}\n`;
  };
  const run = new Run(ranks, blockBytes ? LATE_START_NS : 0);
  const file = openSync(join(folder, 'trace.prv'), 'w');
  let written = writeSync(file, header(0));
  run.together(20_000_000, callerPairs('setup', 'main'), 'MPI_Init');
  for (let i = 1; i <= 3; i++) run.together(20_000_000 * i, callerPairs('setup', 'main', i), 'MPI_Bcast');
  if (blockBytes) written += repeat(run, ranks, file, blockBytes, bytes - written);
  while (written < bytes) {
    iterate(run, ranks);
    written += writeSync(file, run.take());
  }
  run.together(150_000_000, callerPairs('write_output', 'main'), 'MPI_Barrier', IO);
  run.together(1_000_000, callerPairs('write_output', 'main', 1), 'MPI_Finalize');
  writeSync(file, run.take(Number.POSITIVE_INFINITY));
  writeSync(file, header(Math.max(...run.clocks)), 0);
  closeSync(file);
  writeFileSync(join(folder, 'trace.pcf'), extraePcf());
  writeFileSync(
    join(folder, 'trace.row'),
    rowText({ NODE: nodes, THREAD: all.map((rank) => `THREAD 1.${rank + 1}.1`) }),
  );
}
