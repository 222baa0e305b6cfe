/** Paraver traces whose every time is known, so that tests can point at a span and say what the page must show. */
import { readFileSync } from 'node:fs';
import { fixturePath } from '../../src/testing/fixtures';
import { eventLine, headerLines, messageLine, pcfText, stateLine } from '../../src/testing/paraver';
import { seededRandom } from '../../src/testing/random';

/** File contents by path. */
export type Files = Record<string, string | Uint8Array>;

export const US = 1e3;
export const MS = 1e6;

export const pingPong = (stem = 'ping-pong'): Record<string, string> =>
  Object.fromEntries(
    ['prv', 'pcf', 'row'].map((end) => [
      `${stem}.${end}`,
      readFileSync(fixturePath(`paraver/ping-pong.${end}`), 'utf8'),
    ]),
  );

const [POINT_TO_POINT, COLLECTIVE, OTHER] = [50000001, 50000002, 50000003];
const [INSTRUCTIONS, CYCLES, CALLER, NOTE] = [42000050, 42000059, 70000001, 30000500];
const RUNNING = 1;

const CALLS = {
  MPI_Init: { type: OTHER, value: 31, state: 15 },
  MPI_Send: { type: POINT_TO_POINT, value: 1, state: 4 },
  MPI_Recv: { type: POINT_TO_POINT, value: 2, state: 3 },
  MPI_Allreduce: { type: COLLECTIVE, value: 10, state: 13 },
};

const CALLERS = ['main', 'exchange', 'full_step', 'quick_step'];

const PCF = pcfText(
  { 0: 'Idle', 1: 'Running', 3: 'Waiting a message', 4: 'Blocking Send', 13: 'Group Communication', 15: 'Others' },
  [
    { types: { [POINT_TO_POINT]: 'MPI Point-to-point' }, values: { 0: 'Outside MPI', 1: 'MPI_Send', 2: 'MPI_Recv' } },
    { types: { [COLLECTIVE]: 'MPI Collective Comm' }, values: { 0: 'Outside MPI', 10: 'MPI_Allreduce' } },
    { types: { [OTHER]: 'MPI Other' }, values: { 0: 'Outside MPI', 31: 'MPI_Init' } },
    { types: { [INSTRUCTIONS]: 'PAPI_TOT_INS [Instr completed]', [CYCLES]: 'PAPI_TOT_CYC [Total cycles]' } },
    { types: { [CALLER]: 'Caller at level 1' }, values: Object.fromEntries(CALLERS.map((name, i) => [i + 3, name])) },
    { types: { [NOTE]: 'Progress' } },
  ],
);

/** Each rank computes, at two instructions a cycle, whenever it is in no call. */
class Run {
  private readonly records: [ns: number, line: string][] = [];
  private readonly nowNs: number[];

  constructor(
    private readonly ranks: number,
    private readonly ranksPerNode: number,
  ) {
    this.nowNs = Array(ranks).fill(0);
  }

  event(rank: number, ns: number, pairs: number[]): void {
    this.records.push([ns, eventLine({ task: rank + 1 }, ns, pairs)]);
  }

  call(rank: number, name: keyof typeof CALLS, startNs: number, endNs: number, caller = 'main'): void {
    const { type, value, state } = CALLS[name];
    const [thread, fromNs] = [{ task: rank + 1 }, this.nowNs[rank]];
    const counted = (ns: number) => [INSTRUCTIONS, 2 * ns, CYCLES, ns];
    if (startNs > fromNs) this.records.push([fromNs, stateLine(thread, fromNs, startNs, RUNNING)]);
    this.records.push([startNs, stateLine(thread, startNs, endNs, state)]);
    this.event(rank, startNs, [type, value, ...counted(startNs - fromNs), CALLER, CALLERS.indexOf(caller) + 3]);
    this.event(rank, endNs, [type, 0, ...counted(endNs - startNs)]);
    this.nowNs[rank] = endNs;
  }

  message(from: number, to: number, sendNs: number, receiveNs: number): void {
    const times = { logicalSend: sendNs, physicalSend: sendNs, logicalReceive: receiveNs, physicalReceive: receiveNs };
    const ends = { from: { task: from + 1 }, to: { task: to + 1 } };
    this.records.push([sendNs, messageLine({ ...ends, ...times, bytes: 4096, tag: 7 })]);
  }

  files(stem: string): Files {
    const header = headerLines({
      endNs: Math.max(...this.nowNs),
      cpusOfNodes: Array(this.ranks / this.ranksPerNode).fill(this.ranksPerNode),
      tasks: this.nowNs.map((_, rank) => ({ threads: 1, node: Math.floor(rank / this.ranksPerNode) + 1 })),
    });
    const lines = this.records.sort(([a], [b]) => a - b).map(([, line]) => line);
    return { [`${stem}.prv`]: `${[...header, ...lines].join('\n')}\n`, [`${stem}.pcf`]: PCF };
  }
}

/**
 * Four ranks on two nodes: 8 ms of MPI_Init, then 60 iterations of 1 ms, 70 ms in all. In µs from an iteration's start,
 * a rank computes until 500, sends until 600, receives until 800 and reduces until 1000. Rank 0 sends to rank 1 and
 * rank 2 to rank 3. In iteration 41, rank 2 computes for 2 ms more and the others wait for it. Rank 0 has an event at
 * 250 in every third iteration, and every fourth reduction has a call site of its own.
 */
export function stencil(): Files {
  const run = new Run(4, 2);
  for (let rank = 0; rank < 4; rank++) {
    run.call(rank, 'MPI_Init', 0, 8 * MS);
    for (let i = 0; i < 60; i++) {
      const startNs = (8 + i + (i > 40 ? 2 : 0)) * MS;
      const lateNs = i === 40 ? 2 * MS : 0;
      const sendNs = startNs + 500 * US + (rank === 2 ? lateNs : 0);
      const reduceNs = startNs + 800 * US + lateNs;
      if (rank === 0 && i % 3 === 0) run.event(rank, startNs + 250 * US, [NOTE, i + 1]);
      run.call(rank, 'MPI_Send', sendNs, sendNs + 100 * US, 'exchange');
      run.call(rank, 'MPI_Recv', sendNs + 100 * US, reduceNs, 'exchange');
      run.call(rank, 'MPI_Allreduce', reduceNs, reduceNs + 200 * US, i % 4 === 0 ? 'full_step' : 'quick_step');
      if (rank % 2 === 0) run.message(rank, rank + 1, sendNs, reduceNs);
    }
  }
  return run.files('stencil');
}

/** Calls in no order, at times with no rhythm. */
export function aperiodic(): Files {
  const run = new Run(4, 4);
  for (let rank = 0; rank < 4; rank++) {
    const random = seededRandom(rank);
    const whileNs = () => Math.ceil(-200 * US * Math.log(1 - random()));
    for (let i = 0, ns = 0; i < 200; i++) {
      const startNs = ns + whileNs();
      ns = startNs + whileNs();
      run.call(rank, (['MPI_Send', 'MPI_Recv', 'MPI_Allreduce'] as const)[Math.floor(3 * random())], startNs, ns);
    }
  }
  return run.files('aperiodic');
}

/** 4,096 ranks for 1 ms. The first half compute until 200 µs and the others until 800 µs; then all reduce. */
export function manyRanks(): Files {
  const run = new Run(4096, 64);
  for (let rank = 0; rank < 4096; rank++) run.call(rank, 'MPI_Allreduce', (rank < 2048 ? 200 : 800) * US, MS);
  return run.files('many');
}

/** 256 ranks for 10 ms, which change between computing and reducing about every third pixel. */
export function restless(): Files {
  const run = new Run(256, 16);
  for (let rank = 0; rank < 256; rank++) {
    const random = seededRandom(rank);
    for (let ns = 0; ns < 10 * MS; ns += 60 * US) {
      const startNs = ns + Math.ceil(30 * US * random());
      run.call(rank, 'MPI_Allreduce', startNs, startNs + 25 * US);
    }
  }
  return run.files('restless');
}
