/** Runs ranks that are written by hand on the slicer's MPI. */
import { buildGroup, TraceBuilder } from '../model/build/traceBuilder';
import { Arena } from '../model/columns';
import { FaultLog } from '../model/diagnostics';
import type { Refusal } from '../model/prediction';
import { runToEnd } from '../model/task';
import type { Trace } from '../model/trace';
import { SCALAR_BYTES, type ScalarType, type Value } from '../slicer/ir/program';
import { ADDRESSES, CONSTANTS } from '../slicer/mpi/constants';
import { MPI_ROUTINES } from '../slicer/mpi/interface';
import { type FinishedJob, type JobOptions, type JobOutcome, runJob } from '../slicer/mpi/job';
import { faultsOf, layoutOf } from '../slicer/mpi/layout';
import { Refused } from '../slicer/refusal';
import { Memory } from '../slicer/run/memory';
import { type CallSite, Rank } from '../slicer/run/rank';

/** Constants and special addresses, without their `MPI_`. */
export const MPI = { ...CONSTANTS, ...ADDRESSES };

/** What a test's rank has in place of a compiler. */
export class TestRank {
  readonly index: number;
  readonly size: number;
  readonly memory: Memory;
  /** The line of the calls that follow. */
  line = 1;
  isFortran = false;

  constructor(private readonly rank: Rank) {
    this.index = rank.index;
    this.size = rank.surroundings.rankCount;
    this.memory = rank.memory;
  }

  /** `name` lacks its `MPI_`. An array stands for the address of those ints. */
  *call(name: string, ...values: (number | number[])[]): Generator<undefined, Value | boolean | undefined> {
    const inC = MPI_ROUTINES.get(`mpi_${name.toLowerCase()}`);
    const routine = (this.isFortran && inC?.fortran) || inC;
    if (routine?.parameters.length !== values.length)
      throw new TypeError(`no MPI_${name} takes ${values.length} values`);
    const { sites } = this.rank.surroundings;
    const place = { file: 'test.c', line: this.line };
    const known = sites.findIndex((site) => site.routine === routine.name && site.line === place.line);
    const frames = [{ function: 'main', ...place }];
    this.rank.site = known >= 0 ? known : sites.push({ ...place, routine: routine.name, frames }) - 1;
    const result = routine.run(this.rank, ...values.map((value) => (Array.isArray(value) ? this.put(value) : value)));
    if (result === true && !routine.blocks) throw new TypeError(`MPI_${name} pauses, and does not say that it blocks`);
    if (result === true) yield;
    return result;
  }

  /** Calls a routine whose last parameter is an int that it sets, and gives that. */
  *ask(name: string, ...values: (number | number[])[]): Generator<undefined, number> {
    const result = this.room(1);
    yield* this.call(name, ...values, result);
    return this.memory.int(result);
  }

  put(values: Value[], type: ScalarType = 'i32'): number {
    const address = this.memory.allocate(values.length * SCALAR_BYTES[type]);
    for (const [i, value] of values.entries()) this.memory.store(type, address + i * SCALAR_BYTES[type], value);
    return address;
  }

  room(ints: number): number {
    return this.memory.allocate(4 * ints);
  }

  get(address: number, count: number, type: ScalarType = 'i32'): Value[] {
    return Array.from({ length: count }, (_, i) => this.memory.load(type, address + i * SCALAR_BYTES[type]));
  }
}

type TestProgram = (rank: TestRank) => Generator<undefined, unknown>;

/** `results` are what the ranks return. */
export function runRanks(
  rankCount: number,
  program: TestProgram,
  options?: JobOptions,
): JobOutcome & { results: unknown[]; sites: CallSite[] } {
  const sites: CallSite[] = [];
  const surroundings = {
    rankCount,
    args: [],
    files: [],
    input: '',
    memory: new Memory(2 ** 16 + 512 * rankCount),
    sites,
  };
  const results: unknown[] = [];
  const ranks = Array.from({ length: rankCount }, (_, index) => new Rank(index, surroundings));
  function* run(rank: Rank): Generator<undefined, void> {
    results[rank.index] = yield* program(new TestRank(rank));
  }
  return { ...runJob(run, ranks, options), results, sites };
}

export function refusalOfRanks(rankCount: number, program: TestProgram, options?: JobOptions): Refusal {
  try {
    runRanks(rankCount, program, options);
  } catch (error) {
    if (error instanceof Refused) return error.refusal;
    throw error;
  }
  throw new Error('the job was not refused');
}

export function traceOfJob(job: FinishedJob): Trace {
  const faults = new FaultLog();
  faults.append(faultsOf(job.caveats));
  const builder = new TraceBuilder(layoutOf(job, 'test'), faults);
  for (const part of job.parts) builder.addPart(part);
  const { rules, groups } = builder.deal();
  return runToEnd(
    builder.finish(
      rules,
      groups.map((group) => buildGroup(group, rules, new Arena(false))),
      false,
    ),
  );
}
