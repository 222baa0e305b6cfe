import {
  type Comparison,
  changeOfRow,
  type FigureRow,
  formatChange,
  formatFigure,
  noChanges,
  type Scaling,
  scalingTable,
  signed,
  summaryTable,
} from '../../engine/api';
import { counted, formatBytes, formatCount, formatQuantity } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { headed } from '../sections/section';
import { printable, table } from '../terminal';
import type { Outcome } from './outcome';

const MOST_NAMES = 12;
const MOST_PAIRS = 5;
const LONGEST_NAME = 60;

const cells = (row: FigureRow): string[] => [
  `${'  '.repeat(row.depth)}${row.label}`,
  ...row.values.map((value) => formatFigure(row, value)),
];

function summaryLines(comparison: Comparison): string[] {
  const rows = summaryTable(comparison).map((row) => [...cells(row), changeOfRow(row)]);
  return table([['', 'A', 'B', 'Change'], ...rows]);
}

function profileLines({ names, time, unit }: Comparison): string[] {
  if (names.length === 0) return [];
  const rows = names
    .slice(0, MOST_NAMES)
    .map(({ text, ns, calls, isState }) => [
      text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text,
      ...(time
        ? [
            formatDuration(ns.before),
            formatDuration(ns.after),
            signed(ns.after - ns.before, formatDuration),
            `${formatChange(ns)} ${ns.isBeyondNoise ? '!' : ' '}`,
          ]
        : []),
      ...[calls.before, calls.after].map((count) => (isState ? '' : formatQuantity(count))),
    ]);
  const head = ['Name', ...(time ? ['A', 'B', 'B − A', 'Change  '] : []), 'Calls A', 'Calls B'];
  return headed(time ? `Self time on a lane in ${unit} (! is beyond the noise)` : `Calls on a lane in ${unit}`, [
    ...table([head, ...rows]),
    ...(names.length > MOST_NAMES ? [`and ${formatCount(names.length - MOST_NAMES)} more`] : []),
  ]);
}

function matrixLines({ matrix: { source, target, messages, bytes }, before, after, unit }: Comparison): string[] {
  if (before.ranks !== after.ranks) return [];
  const size = ([first, second]: Float64Array[], pair: number) => Math.abs(second[pair] - first[pair]);
  const changed = [...source.keys()]
    .filter((pair) => size(bytes, pair) + size(messages, pair) > 0)
    .sort((a, b) => size(bytes, b) - size(bytes, a) || size(messages, b) - size(messages, a));
  if (changed.length === 0) return [];
  const rows = changed
    .slice(0, MOST_PAIRS)
    .map((pair) => [
      `${source[pair]} → ${target[pair]}`,
      ...bytes.map((column) => formatBytes(column[pair])),
      ...messages.map((column) => formatQuantity(column[pair])),
    ]);
  return headed(
    `Traffic in ${unit}: ${formatCount(changed.length)} of ${counted(source.length, 'pair')} differ`,
    table([['Pair', 'Bytes A', 'Bytes B', 'Messages A', 'Messages B'], ...rows]),
  );
}

function comparisonBlocks(comparison: Outcome['comparisons'][number], { runs }: Outcome): string[][] {
  const { before, after, run, findings, notes } = comparison;
  const found = findings.flatMap(({ title, evidence }) => headed(title, [evidence]));
  return [
    [`A  ${runs[0].path}, ${before.stretch.label}`, `B  ${runs[run].path}, ${after.stretch.label}`],
    [...summaryLines(comparison), ...notes].map((line) => `  ${line}`),
    headed('Changes', found.length > 0 ? found : [noChanges(comparison)]),
    profileLines(comparison),
    matrixLines(comparison),
  ];
}

function scalingLines(scaling: Scaling, { runs }: Outcome): string[] {
  const { rows, kind, notes } = scaling;
  return headed(`${kind === 'weak' ? 'Weak' : 'Strong'} scaling`, [
    ...table([
      ['', ...rows.map(({ run }) => runs[run].name)],
      ['Ranks', ...rows.map(({ ranks }) => formatCount(ranks))],
      ...scalingTable(scaling).map(cells),
    ]),
    ...notes,
  ]);
}

function guardLines({ comparisons, runs, limit = 0 }: Outcome): string[] {
  return comparisons.flatMap(({ verdict, time, run, unit }) => {
    if (!verdict || !time) return [];
    const doubt = verdict.passed || time.isBeyondNoise ? '' : ' That is within the noise, so it may be chance.';
    const against = `${verdict.passed ? 'within' : 'above'} the limit of +${Number((100 * limit).toPrecision(6))}%`;
    return `${verdict.passed ? 'Passed' : 'Failed'}: ${unit} of ${runs[run].name} changed by ${formatChange(time)}, ${against}.${doubt}`;
  });
}

export function toLines(outcome: Outcome): string[] {
  const { comparisons, scaling, warnings } = outcome;
  return [
    scaling ? scalingLines(scaling, outcome) : [],
    ...comparisons.flatMap((comparison) => comparisonBlocks(comparison, outcome)),
    warnings.length > 0 ? headed('Warnings', warnings) : [],
    guardLines(outcome),
  ]
    .filter((block) => block.length > 0)
    .flatMap((block, i) => (i > 0 ? ['', ...block] : block))
    .map(printable);
}
