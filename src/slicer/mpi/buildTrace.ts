import { type BuiltGroup, buildGroup, TraceBuilder } from '../../model/build/traceBuilder';
import { Arena } from '../../model/columns';
import { FaultLog } from '../../model/diagnostics';
import type { Caveat, Prediction } from '../../model/prediction';
import type { Layout, PlannedLane } from '../../model/sink';
import { stage, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import type { FinishedJob } from './job';

const BETWEEN_CALLS = { text: 'Outside MPI', category: 'compute' } as const;

function layoutOf({ rankCount, communicators }: FinishedJob, title: string): Layout {
  const lanes = Array.from({ length: rankCount }, (_, rank): PlannedLane => {
    return {
      key: `r${rank}`,
      name: `Rank ${rank}`,
      kind: 'rank',
      parent: NONE,
      clock: 0,
      rank,
      job: 0,
      rest: BETWEEN_CALLS,
    };
  });
  return {
    format: 'predicted',
    title,
    baseNs: 0n,
    cpuCount: 0,
    lanes,
    communicators: communicators.map(({ name, ranks }) => ({ name, job: 0, ranks: [...ranks] })),
    order: 'recorded',
    openSpansEnd: 'lane',
    isLogical: true,
  };
}

/** As diagnostics they outlive the source, which no file or link carries. */
function faultsOf(caveats: Caveat[]): FaultLog {
  const faults = new FaultLog();
  for (const [index, { kind, message, file, line }] of caveats.entries()) {
    faults.report({ code: `${kind}-${index + 1}`, one: message.replace(/\.$/, '') }, file ? { file, line } : {});
  }
  return faults;
}

/** It uses up the job's records. With `shared`, other threads can read the columns without a copy. */
export function* buildTrace(job: FinishedJob, prediction: Prediction, title: string, shared = false): Task<Trace> {
  const builder = new TraceBuilder(layoutOf(job, title), faultsOf(prediction.caveats));
  for (const part of job.parts.splice(0)) builder.addPart(part);
  const { rules, groups } = builder.deal();
  const built: BuiltGroup[] = [];
  const [arena, count] = [new Arena(shared), groups.length];
  for (let group = groups.shift(); group; group = groups.shift()) {
    built.push(buildGroup(group, rules, arena));
    yield (0.6 * built.length) / count;
  }
  return { ...(yield* stage(builder.finish(rules, built, shared), 0.6, 1)), prediction };
}
