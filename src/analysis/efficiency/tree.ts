/** The factors as a tree, with their words. */
import { formatShare } from '../../model/quantities';
import type { Efficiency, Factors, Model, Split } from './model';

export interface FactorRow {
  /** Its path in the model, such as `hybrid.mpi.transfer`. */
  id: string;
  label: string;
  depth: number;
  /** NaN if it is not known. */
  value: number;
  meaning: string;
}

const row = (id: string, label: string, depth: number, value: number | undefined, meaning: string): FactorRow => ({
  id,
  label,
  depth,
  value: value ?? Number.NaN,
  meaning,
});

function rankRows(path: string, factors: Factors & Partial<Split>, depth: number): FactorRow[] {
  const { loadBalance, communication, serialisation, transfer } = factors;
  return [
    row(
      `${path}loadBalance`,
      'Load balance',
      depth,
      loadBalance,
      'How even the work is: the mean rank over the busiest',
    ),
    row(
      `${path}communication`,
      'Communication',
      depth,
      communication,
      'The share of the time that the busiest rank computes',
    ),
    row(
      `${path}serialisation`,
      'Serialisation',
      depth + 1,
      serialisation,
      'Low if ranks wait in turn, even on an ideal network',
    ),
    row(`${path}transfer`, 'Transfer', depth + 1, transfer, 'The time on an ideal network over the real time'),
  ];
}

/** In the order of reading. Each factor is the product of those one level below it. */
export function factorTree(model: Model, threading: Efficiency['threading']): FactorRow[] {
  const { hybrid } = model;
  if (!hybrid) {
    return [
      row('parallel', 'Parallel efficiency', 0, model.parallel, 'The share of the ranks’ time that is useful'),
      ...rankRows('', model, 1),
    ];
  }
  const { mpi, openMp } = hybrid;
  return [
    row('hybrid.parallel', 'Parallel efficiency', 0, hybrid.parallel, 'The share of all threads’ time that is useful'),
    row('hybrid.mpi.parallel', 'MPI efficiency', 1, mpi.parallel, 'The share of the main threads’ time outside MPI'),
    ...rankRows('hybrid.mpi.', mpi, 2),
    row(
      'hybrid.openMp.parallel',
      `${threading} efficiency`,
      1,
      openMp.parallel,
      'How much of that time the threads put to use',
    ),
    row(
      'hybrid.openMp.loadBalance',
      `${threading} load balance`,
      2,
      openMp.loadBalance,
      'Low with serial code, or uneven parallel loops',
    ),
    row(
      'hybrid.openMp.communication',
      `${threading} communication`,
      2,
      openMp.communication,
      'Low with costly barriers, locks and scheduling',
    ),
  ];
}

/** A factor keeps a decimal, since 99.5% and 100% are different news. */
export const formatFactor = (value: number): string => (Number.isFinite(value) ? `${(100 * value).toFixed(1)}%` : '–');

/** From this share of the scope on, it changes what the factors say. */
const NOTABLE = 0.05;

/** Sentences on what would make the factors mislead. */
export function caveats({ startUpShare, untracedShare, hybrid, threading }: Efficiency): string[] {
  return [
    startUpShare >= NOTABLE &&
      `MPI_Init and MPI_Finalize take ${formatShare(startUpShare)} of the time, which counts against communication and transfer.`,
    untracedShare >= NOTABLE &&
      `For ${formatShare(untracedShare)} of the time the ranks are not traced or not running, which counts as lost. A scope in which all are traced gives truer factors.`,
    hybrid !== undefined &&
      hybrid.threads.maxNs > (1 + NOTABLE) * hybrid.outsideMpi.maxNs &&
      `${threading} factors pass 100% because other threads compute while the main one is in MPI or not traced.`,
  ].filter((text) => text !== false);
}
