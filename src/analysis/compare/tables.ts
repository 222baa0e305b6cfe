/** The rows that the page and the command line both show. */
import { formatBytes, formatCount, formatQuantity } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { formatFactor } from '../efficiency/tree';
import { type Comparison, formatChange, type Scaling, type ScalingRow, type Side } from './results';

export interface FigureRow {
  label: string;
  /** For a CSV file's header. */
  unit?: string;
  depth: number;
  values: (number | undefined)[];
  format(value: number): string;
  /** It is better the nearer it is to 1. */
  isFactor?: boolean;
}

const twoPlaces = (value: number): string => value.toFixed(2);
export const formatSpeedUp = (value: number): string => `${value.toFixed(value < 99.95 ? 2 : 0)}×`;

const known = (rows: FigureRow[]): FigureRow[] => rows.filter(({ values }) => values.some(Number.isFinite));

/** A row for each figure, with a value for each run. */
export function scalingTable({ rows, kind, isByIteration }: Scaling): FigureRow[] {
  const row = (label: string, key: keyof ScalingRow, format: FigureRow['format'], more?: Partial<FigureRow>) => ({
    label,
    depth: 0,
    values: rows.map((each) => each[key]),
    format,
    ...more,
  });
  const factor = (label: string, key: keyof ScalingRow, depth: number) =>
    row(label, key, formatFactor, { depth, isFactor: true, unit: 'fraction' });
  return known([
    ...(rows.some(({ ranks, workers }) => ranks !== workers) ? [row('Threads', 'workers', formatCount)] : []),
    row(isByIteration ? 'Period' : 'Duration', 'periodNs', formatDuration, { unit: 'ns' }),
    row(kind === 'weak' ? 'Scaled speed-up' : 'Speed-up', 'speedUp', formatSpeedUp),
    factor('Scaling efficiency', 'efficiency', 0),
    factor('Parallel efficiency', 'parallel', 0),
    factor('Load balance', 'loadBalance', 1),
    factor('Communication', 'communication', 1),
    factor('Serialisation', 'serialisation', 2),
    factor('Transfer', 'transfer', 2),
    factor('Computation scaling', 'computation', 0),
    factor('Instruction scaling', 'instructions', 1),
    factor('IPC scaling', 'ipcScaling', 1),
    factor('Frequency scaling', 'frequency', 1),
    row('IPC', 'ipc', twoPlaces),
  ]);
}

/** A row for each figure, with the values of A and B. */
export function summaryTable({ before, after, time, unit }: Comparison): FigureRow[] {
  const row = (label: string, of: (side: Side) => number | undefined, format: FigureRow['format'], unit?: string) => ({
    label,
    depth: 0,
    values: [of(before), of(after)],
    format,
    unit,
  });
  const isLoop = ({ stretch }: Side) => stretch.loop !== undefined && stretch.loop.only === undefined;
  const repeats = isLoop(before) || isLoop(after);
  const sends = before.messages.mean + after.messages.mean > 0;
  const timed = [
    row(repeats ? 'Median iteration' : 'Duration', ({ periodNs }) => periodNs, formatDuration, 'ns'),
    ...(repeats ? [row('Mean iteration', ({ durationNs }) => durationNs.mean, formatDuration, 'ns')] : []),
    row('Spread', ({ durationNs }) => durationNs.spread, formatDuration, 'ns'),
    ...(unit !== 'the run' && before.runNs !== after.runNs
      ? [row('Whole run', ({ runNs }) => runNs, formatDuration, 'ns')]
      : []),
  ];
  const factors = [
    row('Parallel efficiency', ({ factors }) => factors?.parallel, formatFactor, 'fraction'),
    row('Load balance', ({ factors }) => factors?.loadBalance, formatFactor, 'fraction'),
    row('Communication', ({ factors }) => factors?.communication, formatFactor, 'fraction'),
  ];
  return known([
    ...(time ? timed : []),
    ...(isLoop(before) && isLoop(after)
      ? [row('Iterations', ({ stretch: { loop } }) => loop && loop.boundariesNs.length - 1, formatCount)]
      : []),
    row('Ranks', ({ ranks }) => ranks || undefined, formatCount),
    // They are all 1 where no rank ever waits, as with a single one, or with GPUs that do the communicating.
    ...(factors.every(({ values }) => values.every((value = 1) => value > 1 - 1e-9)) ? [] : factors),
    row('Instructions', ({ useful }) => useful?.instructions, formatQuantity),
    row(
      'IPC',
      ({ useful }) => (useful?.instructions && useful.cycles ? useful.instructions / useful.cycles : undefined),
      twoPlaces,
    ),
    ...(sends
      ? [
          row('Messages', ({ messages }) => messages.mean, formatQuantity),
          row('Bytes', ({ bytes }) => bytes.mean, formatBytes),
        ]
      : []),
  ]);
}

export const formatFigure = ({ format }: FigureRow, value: number | undefined): string =>
  value !== undefined && Number.isFinite(value) ? format(value) : '–';

/** For a row of `summaryTable`. */
export function changeOfRow({ values: [before = Number.NaN, after = Number.NaN] }: FigureRow): string {
  return Number.isNaN(before + after) ? '' : formatChange({ before, after });
}

export const noChanges = ({ before, after, time }: Comparison): string =>
  time && !Number.isNaN(before.durationNs.spread + after.durationNs.spread)
    ? 'Nothing changed beyond the spread between iterations.'
    : 'Nothing changed much.';

/** What tells some paths apart: the folders and files that they do not all share. */
export function shortNames(paths: string[]): string[] {
  const steps = paths.map((path) => path.split('/'));
  const isShared = (at: number) => steps.every((own) => own.length > 1 && own.at(at) === steps[0].at(at));
  const files = steps.map((own) => own[own.length - 1]);
  if (new Set(files).size === paths.length) return files;
  while (isShared(0)) for (const own of steps) own.shift();
  while (isShared(-1)) for (const own of steps) own.pop();
  return steps.map((own) => own.join('/'));
}
