/**
 * Slices a program and runs it. Which sends can reach a marked receive is not guessed from their tags: a run shows it.
 * One that meets a send without its payload is stopped, and done again with that send marked.
 */

import type { Caveat, Prediction, PredictionSettings, Refusal, Slice, SourceFile } from '../model/prediction';
import { DEFAULT_MAX_MEMORY_BYTES, DEFAULT_MAX_STEPS } from '../model/prediction';
import { type Compiled, compile } from './emit/compile';
import type { Program, Statement } from './ir/program';
import { type FinishedJob, type JobOptions, runJob } from './mpi/job';
import { addOwnOperations } from './mpi/ownOperations';
import { Refused, refusalOf } from './refusal';
import { Memory } from './run/memory';
import { Rank } from './run/rank';
import { sliceCaveats } from './slice/caveats';
import type { Copies, Node } from './slice/contexts';
import { Dependences, isLibraryCall } from './slice/dependences';
import { describeSlice } from './slice/describe';
import { TooManyCopies } from './slice/liveness';
import { Overrun } from './slice/overruns';
import { applyPins } from './slice/pins';
import { sends } from './slice/pointsTo';
import { type Demands, type Sliced, sliceProgram } from './slice/sliceProgram';

/** A solver that is kept whole would find its sends one run at a time, so later runs mark a procedure's all at once. */
const EXACT_RUNS = 4;

export interface PredictionProgress {
  stage: 'reading' | 'slicing' | 'running';
  /** Of this run of the slice. */
  steps: number;
}

export type Outcome = { prediction: Prediction; job: FinishedJob } | { refusal: Refusal; slice?: Slice };

function sendsBeside(send: Node, { reached }: Dependences): Node[] {
  return [...reached].filter(
    (node) =>
      node.context.flow === send.context.flow &&
      isLibraryCall(node) &&
      node.statement.routine === (isLibraryCall(send) && send.statement.routine) &&
      node.statement.routine.parameters.some(({ role }) => sends(role)),
  );
}

function makeRanks(compiled: Compiled, memory: Memory, files: SourceFile[], settings: PredictionSettings): Rank[] {
  const { ranks: rankCount, args } = settings;
  const input = files.find(({ path }) => path === settings.input || path.endsWith(`/${settings.input}`))?.text;
  if (settings.input !== undefined && input === undefined) {
    throw new Refused('source', `The standard input, ${settings.input}, is not among the files.`);
  }
  const surroundings = { rankCount, args, files, input: input ?? '', memory, sites: compiled.sites };
  return Array.from({ length: rankCount }, (_, index) => {
    const rank = new Rank(index, surroundings);
    rank.statics = memory.allocate(compiled.staticBytes);
    return rank;
  });
}

export function runProgram(
  program: Program,
  files: SourceFile[],
  settings: PredictionSettings,
  onProgress?: (progress: PredictionProgress) => void,
  options?: JobOptions,
): Outcome {
  let sliced: Sliced | undefined;

  function sliceAndRun(dependences: Dependences, pinned: Caveat[]): Outcome {
    const demands: Demands = new Map();
    for (let run = 1; ; run++) {
      onProgress?.({ stage: 'slicing', steps: 0 });
      const earlier = sliced;
      sliced = undefined;
      sliced = sliceProgram(dependences, demands, earlier);
      if (sliced.refusal) throw sliced.refusal;
      const memory = new Memory(settings.maxMemoryBytes ?? DEFAULT_MAX_MEMORY_BYTES);
      const compiled = compile(sliced, memory, {
        rankCount: settings.ranks,
        maxSteps: settings.maxSteps ?? DEFAULT_MAX_STEPS,
        onSteps: (steps) => onProgress?.({ stage: 'running', steps }),
      });
      onProgress?.({ stage: 'running', steps: 0 });
      const job = runJob(compiled.program, makeRanks(compiled, memory, files, settings), options);
      if (job.kind === 'done') {
        const droppedArrays = compiled.droppedArrays();
        const prediction: Prediction = {
          settings,
          slice: describeSlice(program, sliced),
          caveats: [...pinned, ...job.caveats, ...sliceCaveats(sliced)],
          droppedArrays,
          droppedBytes: droppedArrays.reduce((sum, { bytes }) => sum + bytes, 0),
          keptBytes: memory.peakBytes,
          steps: compiled.steps(),
        };
        return { prediction, job };
      }
      const known = demands.size;
      for (const { sendSite, receiveSite } of job.pairs) {
        const send = compiled.calls[sendSite];
        for (const node of run < EXACT_RUNS ? [send] : sendsBeside(send, dependences)) {
          if (!demands.has(node)) demands.set(node, compiled.calls[receiveSite]);
        }
      }
      if (demands.size === known) {
        throw new Refused('fault', 'A buffer that is sent is not valid memory.', compiled.sites[job.pairs[0].sendSite]);
      }
    }
  }

  try {
    const pinned = applyPins(program.procedures, settings.pins);
    addOwnOperations(program.procedures);
    let copies: Copies = 'many';
    for (const runningOn = new Set<Statement>(); ; sliced = undefined) {
      try {
        return sliceAndRun(new Dependences(program.entry, runningOn, copies), pinned);
      } catch (error) {
        if (error instanceof TooManyCopies) {
          copies = 'few';
          continue;
        }
        if (!(error instanceof Overrun)) throw error;
        const joined = error.block === undefined ? undefined : program.withWhole?.(error.block);
        if (joined) return runProgram(joined, files, settings, onProgress, options);
        runningOn.add(error.statement);
      }
    }
  } catch (error) {
    return { refusal: refusalOf(error), slice: sliced && describeSlice(program, sliced) };
  }
}
