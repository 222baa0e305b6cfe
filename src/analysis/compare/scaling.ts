/** Runs on several numbers of ranks, in POP's scaling model (https://co-design.pop-coe.eu/metrics/). */
import type { ScalingKind } from '../../model/part';
import { counted, formatShare } from '../../model/quantities';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { times } from '../findings/wording';
import { matched } from './regroup';
import type { Measured, Scaling, ScalingRow } from './results';

/** A factor that has lost less limits nothing. */
const LEAST_LOSS = 0.05;

const ratio = (a: number | undefined, b: number | undefined): number | undefined => (a && b ? a / b : undefined);
const scaledBy = (value: number | undefined, factor: number): number | undefined => value && value * factor;

/** Weak if the work has grown more nearly with the workers than not at all. */
function guessKind(base: Measured, largest: Measured): { kind: ScalingKind; note: string } {
  const size = largest.workers / base.workers;
  const instructions = ratio(largest.useful?.instructions, base.useful?.instructions);
  const growth =
    instructions ?? ratio(largest.useful?.ns, base.useful?.ns) ?? (size * largest.periodNs) / base.periodNs;
  const kind = growth > Math.sqrt(size) ? 'weak' : 'strong';
  const work = instructions ? 'instructions' : 'useful time';
  return {
    kind,
    note: `Taken as ${kind} scaling, since ${times(size)} the workers have ${times(growth)} the ${work}.`,
  };
}

function rowOf(measured: Measured, run: number, base: Measured, kind: ScalingKind): ScalingRow {
  const { ranks, workers, periodNs, factors, useful } = measured;
  const size = workers / base.workers;
  const problem = kind === 'weak' ? size : 1;
  const speedUp = (problem * base.periodNs) / periodNs;
  const ipc = ratio(useful?.instructions, useful?.cycles);
  return {
    run,
    ranks,
    workers,
    periodNs,
    speedUp,
    idealSpeedUp: size,
    efficiency: speedUp / size,
    ...factors,
    computation: scaledBy(ratio(base.useful?.ns, useful?.ns), problem),
    instructions: scaledBy(ratio(base.useful?.instructions, useful?.instructions), problem),
    ipcScaling: ratio(ipc, ratio(base.useful?.instructions, base.useful?.cycles)),
    frequency: ratio(ratio(useful?.cycles, useful?.ns), ratio(base.useful?.cycles, base.useful?.ns)),
    ipc,
  };
}

function limitOf(base: ScalingRow, last: ScalingRow): string[] {
  const leaves: [keyof ScalingRow, string][] = [
    ['loadBalance', 'load balance'],
    ['communication', 'communication'],
    ...(last.ipcScaling === undefined
      ? ([['computation', 'computation scaling']] as [keyof ScalingRow, string][])
      : ([
          ['instructions', 'instruction scaling'],
          ['ipcScaling', 'IPC scaling'],
          ['frequency', 'frequency scaling'],
        ] as [keyof ScalingRow, string][])),
  ];
  const [worst] = leaves
    .map(([key, label]) => ({ label, from: base[key] ?? 1, to: last[key] ?? 1 }))
    .sort((a, b) => a.to / a.from - b.to / b.from);
  if (worst.to / worst.from > 1 - LEAST_LOSS) return [];
  const where = counted(last.workers, last.workers === last.ranks ? 'rank' : 'thread');
  return [
    `On ${where}, most is lost to ${worst.label}, which falls from ${formatShare(worst.from)} to ${formatShare(worst.to)}.`,
  ];
}

/** Nothing, unless the runs have real times on at least two numbers of workers. */
export function scale(given: Measured[], chosen?: ScalingKind): Scaling | undefined {
  const runs = matched(given)
    .map((measured, run) => ({ measured, run }))
    .filter(({ measured }) => measured.hasTime && measured.workers > 0 && measured.periodNs > 0)
    .sort((a, b) => a.measured.workers - b.measured.workers);
  const [base, largest] = [runs[0]?.measured, runs.at(-1)?.measured];
  if (!largest || base.workers === largest.workers) return undefined;
  const guess = guessKind(base, largest);
  const kind = chosen ?? guess.kind;
  const rows = runs.map(({ measured, run }) => rowOf(measured, run, base, kind));
  const notes = [...(chosen ? [] : [guess.note]), ...limitOf(rows[0], rows[rows.length - 1])];
  return { kind, rows, isByIteration: base.stretch.loop !== undefined, notes };
}

/** It needs no trace, but stays off the page's thread as the comparison does. */
export function* scaling(
  _: Trace,
  { runs, kind }: { runs: Measured[]; kind?: ScalingKind },
): Task<Scaling | undefined> {
  yield 0;
  return scale(runs, kind);
}
