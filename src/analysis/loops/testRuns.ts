/** For tests: seeded runs whose loops are known, and runs that have none. */
import { NONE, type Trace } from '../../model/trace';
import { makeTrace, type Recorder } from '../../testing/makeTrace';
import type { Loop } from './structure';
import { Dice, FLUSH, type KnownLoop, type KnownRun, type Medium, RANKS, Script, type Step } from './testScript';

const MS = 1e6;
const COLLECTIVES = ['MPI_Allreduce', 'MPI_Bcast', 'MPI_Alltoall', 'MPI_Allgather', 'MPI_Barrier'];

function exchange(dice: Dice, workNs: number): Step[] {
  const shifts = [1, 3, 2].slice(0, dice.whole(1, 3));
  const steps: Step[] = dice.pick([
    shifts.map((shift) => ({ workNs: 2000, call: 'MPI_Sendrecv', shift })),
    [
      ...shifts.map(() => ({ workNs: 2000, call: 'MPI_Irecv' })),
      ...shifts.map((shift) => ({ workNs: 2000, call: 'MPI_Isend', shift })),
      { workNs: dice.pick([2000, workNs / 2]), call: 'MPI_Waitall' },
    ],
  ]);
  return [{ ...steps[0], workNs }, ...steps.slice(1)];
}

/** One or two halo exchanges and, most often, a closing collective; scaled to take about `periodNs`. */
function iteration(dice: Dice, periodNs: number, closing = dice.pick([...COLLECTIVES, undefined])): Step[] {
  const steps = exchange(dice, MS);
  if (dice.next() < 0.3) steps.push({ workNs: MS / 3, call: 'MPI_Scan' }, ...exchange(dice, dice.between(0.1, 2) * MS));
  if (closing) steps.push({ workNs: dice.between(0.01, 2) * MS, call: closing });
  const scale = periodNs / steps.reduce((sum, { workNs }) => sum + workNs, 0);
  return steps.map((step) => ({ ...step, workNs: step.workNs * scale }));
}

/** A run between start-up and output. `middle` gets the period to aim at. */
function framed(seed: number, middle: (script: Script, periodNs: number) => void, medium?: Medium, noise?: number) {
  const dice = new Dice(seed);
  const script = new Script(dice, noise ?? dice.pick([0, 0.02, 0.05, 0.1]));
  const periodNs = MS * 10 ** dice.between(0, 2.5);
  const pauseNs = () => dice.exponential(2 * periodNs);
  script.play([{ workNs: pauseNs(), call: 'MPI_Init', callNs: pauseNs() }]);
  for (let left = dice.whole(0, 40); left > 0; left--) script.play([{ workNs: pauseNs() / 50, call: 'MPI_Bcast' }]);
  script.play([{ workNs: pauseNs(), call: dice.pick(['MPI_Barrier', 'MPI_Scatter', 'MPI_Allreduce']) }]);
  middle(script, periodNs);
  script.play([{ workNs: pauseNs(), call: 'MPI_Gatherv' }]);
  script.play([{ workNs: pauseNs(), call: 'MPI_Finalize' }]);
  return script.finish(medium);
}

const plain = (fewest: number, most: number) => (script: Script, periodNs: number) => {
  const body = iteration(script.dice, periodNs);
  script.loop(script.dice.whole(fewest, most), () => script.play(body));
};

function checkpoints(script: Script, periodNs: number): void {
  const { dice } = script;
  const body = iteration(dice, periodNs);
  const rhythm = dice.pick([5, 10, 20, 25, 50]);
  const call = dice.pick(['MPI_Gather', 'MPI_File_write_all', 'MPI_Reduce']);
  const extra = [{ workNs: 2000, call, callNs: periodNs * rhythm * dice.between(0.02, 0.4) }];
  const turn = (i: number) => script.play((i + 1) % rhythm === 0 ? [...body, ...extra] : body);
  script.loop(rhythm * dice.whole(3, 10) + dice.pick([0, 3]), turn, { rhythm });
}

/** Every few steps the exchange gives way to a longer one, as when neighbour lists are rebuilt. */
function rebuilds(script: Script, periodNs: number): void {
  const { dice } = script;
  const [before, after] = [exchange(dice, periodNs / 20), iteration(dice, periodNs, 'MPI_Allreduce')];
  const rhythm = dice.pick([10, 20]);
  const rebuild = [1, 2, 3].map((shift) => ({ workNs: periodNs * dice.between(0.1, 1), call: 'MPI_Send', shift }));
  const turn = (i: number) => script.play([...((i + 1) % rhythm === 0 ? rebuild : before), ...after]);
  script.loop(rhythm * dice.whole(4, 10), turn, { rhythm });
}

const nested = (varies: boolean) => (script: Script, periodNs: number) => {
  const { dice } = script;
  const turns = dice.whole(8, 40);
  const share = dice.between(0.3, 0.92);
  const inner = iteration(dice, (periodNs * share) / turns, 'MPI_Allreduce');
  const turn = () => {
    script.play([{ workNs: periodNs * (1 - share) * 0.7, call: 'MPI_Alltoall' }]);
    for (let left = varies ? Math.round(turns * dice.between(0.85, 1.15)) : turns; left > 0; left--) script.play(inner);
    script.play([{ workNs: periodNs * (1 - share) * 0.3, call: 'MPI_Reduce' }]);
  };
  script.loop(dice.whole(6, 30), turn, varies ? {} : { innerIterations: turns });
};

const successive = (sameCalls: boolean) => (script: Script, periodNs: number) => {
  const { dice } = script;
  const first = iteration(dice, periodNs, 'MPI_Allreduce');
  const second = sameCalls ? first : iteration(dice, periodNs, 'MPI_Alltoallv');
  const scale = dice.between(1.8, 3) ** dice.pick([1, -1]);
  script.loop(dice.whole(30, 120), () => script.play(first));
  if (dice.next() < 0.7) script.play([{ workNs: dice.exponential(4 * periodNs), call: 'MPI_Scatterv' }]);
  script.loop(dice.whole(30, 120), () => script.play(second, scale));
};

function drifting(script: Script, periodNs: number): void {
  const body = iteration(script.dice, periodNs);
  const [count, growth] = [script.dice.whole(30, 200), script.dice.between(-0.6, 2)];
  script.loop(count, (i) => script.play(body, 1 + (growth * i) / count));
}

function flushing(script: Script, periodNs: number): void {
  const { dice } = script;
  const body = iteration(dice, periodNs);
  script.loop(dice.whole(50, 200), (i) => {
    const flush = { workNs: 1000, call: FLUSH, callNs: periodNs * dice.between(2, 10) };
    script.play(i > 0 && dice.next() < 0.05 ? [body[0], flush, ...body.slice(1)] : body);
  });
}

/** The master takes no part in the steps: it collects now and then, or at random. */
function withMaster(script: Script, periodNs: number): void {
  const { dice } = script;
  const body = iteration(dice, periodNs).map((step): Step => ({ ...step, only: 'workers' }));
  const every = dice.pick([0, 5, 10]);
  script.loop(dice.whole(50, 150), (i) => {
    script.play(body);
    if (every > 0 ? i % every === 0 : dice.next() < 0.3) script.play([{ workNs: 1, call: 'MPI_Recv', only: 'master' }]);
  });
}

/** One call throughout, after bursts of unlike lengths. */
function oneCall(script: Script, periodNs: number): void {
  const shares = script.dice.pick([[1], [0.75, 0.25], [0.1, 0.3, 0.6], [0.97, 0.01, 0.01, 0.01]]);
  const body = shares.map((share) => ({ workNs: share * periodNs, call: 'MPI_Allgatherv' }));
  script.loop(script.dice.whole(30, 150), () => script.play(body));
}

function changingPartner(script: Script, periodNs: number): void {
  const turn = (i: number) => {
    script.play([{ workNs: periodNs * 0.8, call: 'MPI_Sendrecv', shift: 1 + (i % 3) }]);
    script.play([{ workNs: periodNs * 0.2, call: 'MPI_Allreduce' }]);
  };
  script.loop(script.dice.whole(30, 150), turn);
}

export const LOOPING_RUNS: Record<string, (seed: number) => KnownRun> = {
  plain: (seed) => framed(seed, plain(20, 300)),
  'few iterations': (seed) => framed(seed, plain(8, 12), 'mpi', 0.02),
  noise: (seed) => framed(seed, plain(80, 200), 'mpi', 0.3),
  checkpoints: (seed) => framed(seed, checkpoints),
  rebuilds: (seed) => framed(seed, rebuilds),
  nested: (seed) => framed(seed, nested(false)),
  'nested, of varying length': (seed) => framed(seed, nested(true)),
  'two loops': (seed) => framed(seed, successive(false)),
  'two stages': (seed) => framed(seed, successive(true)),
  drift: (seed) => framed(seed, drifting),
  flushes: (seed) => framed(seed, flushing),
  master: (seed) => framed(seed, withMaster),
  'one call': (seed) => framed(seed, oneCall),
  'changing partner': (seed) => framed(seed, changingPartner),
  functions: (seed) => framed(seed, checkpoints, 'functions'),
  states: (seed) => framed(seed, plain(20, 200), 'states'),
  values: (seed) => framed(seed, plain(20, 200), 'values'),
};

const randomCalls = (script: Script, meanNs: number): void => {
  const { dice } = script;
  const calls = ['MPI_Allreduce', 'MPI_Send', 'MPI_Recv', 'MPI_Bcast', 'MPI_Barrier'].slice(0, dice.whole(2, 5));
  const workNs = dice.pick([() => dice.exponential(meanNs), () => meanNs * dice.factor(1), () => meanNs * dice.next()]);
  for (let left = Math.round(10 ** dice.between(1.5, 3.3)); left > 0; left--) {
    const call = dice.pick(calls);
    script.play([{ workNs: workNs(), call, shift: call === 'MPI_Send' ? dice.whole(1, 3) : undefined }]);
  }
};

function randomWork(script: Script, meanNs: number): void {
  const body = iteration(script.dice, meanNs);
  for (let left = script.dice.whole(20, 300); left > 0; left--) script.play(body, script.dice.factor(1.2));
}

function doubling(script: Script, lastNs: number): void {
  const body = iteration(script.dice, lastNs * 10);
  for (let left = script.dice.whole(8, 20); left > 0; left--) script.play(body, 2 ** -left);
}

/** Rank 0 hands a task of random length to whichever worker reports first. */
function taskFarm(seed: number): KnownRun {
  const dice = new Dice(seed);
  const taskNs = dice.pick([
    () => dice.exponential(MS),
    () => MS * dice.between(0.2, 1.8),
    () => MS * dice.factor(0.6),
  ]);
  const trace = makeTrace(RANKS, ({ call, lane }) => {
    const readyNs = Array.from({ length: RANKS }, (_, rank) => (rank === 0 ? Number.POSITIVE_INFINITY : rank));
    for (let left = dice.whole(60, 900), ns = 0; left > 0; left--) {
      const worker = readyNs.indexOf(Math.min(...readyNs));
      const [askedNs, heardNs] = [readyNs[worker], Math.max(ns, readyNs[worker]) + 2000];
      call(worker, 'MPI_Send', askedNs, askedNs + 500, () => lane(worker).send(askedNs, 0, 0, 0, 8, Number.NaN));
      call(0, 'MPI_Recv', ns, heardNs);
      ns = heardNs + 1000;
      call(0, 'MPI_Send', heardNs, ns, () => lane(0).send(heardNs, worker, 0, 0, 8, Number.NaN));
      call(worker, 'MPI_Recv', askedNs + 500, ns);
      readyNs[worker] = ns + Math.ceil(taskNs());
    }
  });
  return { trace, loops: [] };
}

/** Threads of unlike speeds, each of which takes a task of one of a few kinds when it is free. */
export function threadPool(seed: number): Trace {
  const dice = new Dice(seed);
  const lanes = [0, 1, 2, 3].map((i) => {
    return { key: `t${i}`, name: `Worker ${i}`, kind: 'process', parent: NONE, clock: 0, rank: NONE, job: 0 } as const;
  });
  const record = ({ call }: Recorder) => {
    for (const worker of lanes.keys()) {
      for (let ns = 0; ns < 100 * MS; ) {
        const task = dice.next() < 0.85 ? 'multiply' : 'solve';
        const taskNs = Math.round(MS * (1 + worker / 4) * dice.factor(0.25));
        for (const step of ['schedule', 'fetch', task, 'release']) {
          const startNs = ns;
          ns += step === task ? taskNs : 1000;
          call(worker, step, startNs, ns);
        }
      }
    }
  };
  return makeTrace(0, record, { lanes, communicators: [] });
}

export const LOOPLESS_RUNS: Record<string, (seed: number) => KnownRun> = {
  'random calls': (seed) => framed(seed, randomCalls),
  'random functions': (seed) => framed(seed, randomCalls, 'functions'),
  'random work': (seed) => framed(seed, randomWork),
  'doubling work': (seed) => framed(seed, doubling),
  'task farm': taskFarm,
};

/** The period within 5 %, the count within 1 or 5 %, and both ends within one iteration. */
export function isKnownLoop(known: KnownLoop, loop: Loop): boolean {
  const meanNs = (known.endNs - known.startNs) / known.iterations;
  const longerNs = 1.05 * Math.max(known.periodNs, meanNs);
  return (
    loop.periodNs >= 0.95 * Math.min(known.periodNs, meanNs) &&
    loop.periodNs <= longerNs &&
    Math.abs(loop.iterations - known.iterations) <= Math.max(1, 0.05 * known.iterations) &&
    Math.abs(loop.startNs - known.startNs) <= longerNs &&
    Math.abs(loop.endNs - known.endNs) <= longerNs
  );
}
