/** What `strobe predict` prints for people. */
import type { Counted, NoPrediction, SweepPoint } from '../../engine/api';
import type { Prediction, Slice, SlicedFile, SlicedStatement } from '../../model/prediction';
import { counted, formatBytes, formatCount, formatShare } from '../../model/quantities';
import { matrixLines } from '../sections/matrix';
import { headed } from '../sections/section';
import { printable, table } from '../terminal';
import { describeCaveat, warningsOf } from './json';

const ARRAYS_PRINTED = 5;
const PLACES_PRINTED = 20;
const PINS_PRINTED = 5;
const MOST_QUOTED = 70;

const paragraphs = (blocks: string[][]): string[] =>
  blocks.filter(({ length }) => length > 0).flatMap((block, i) => (i > 0 ? ['', ...block] : block));

const linesOf = ({ text }: SlicedFile): string[] => text.replace(/\r?\n$/, '').split(/\r?\n/);

function pinLines({ costlyConditions, files }: Slice): string[] {
  const rows = costlyConditions.slice(0, PINS_PRINTED).map(({ file, line }) => {
    const source = files.find(({ path }) => path === file);
    const isLoop = source?.statements.some((statement) => statement.line === line && statement.condition === 'loop');
    const quoted = source ? linesOf(source)[line - 1].trim().replaceAll('\t', ' ').slice(0, MOST_QUOTED) : '';
    return [`--pin ${file}:${line}=${isLoop ? 'ITERATIONS' : 'true|false'}`, quoted];
  });
  return rows.length > 0
    ? headed('These conditions keep the numerical work. If you know their outcome, pin them:', table(rows, 2))
    : [];
}

function savingLines({ slice, droppedArrays, droppedBytes, keptBytes, steps }: Prediction): string[] {
  const { keptCount, statementCount } = slice;
  const arrays = droppedArrays
    .slice(0, ARRAYS_PRINTED)
    .map(({ name, file, line, bytes }) => [name, `${file}:${line}`, formatBytes(bytes)]);
  const more = droppedArrays.length - arrays.length;
  const rows = [
    [
      'Statements',
      `${formatCount(keptCount)} of ${formatCount(statementCount)} kept (${formatShare(keptCount / statementCount)})`,
    ],
    ['Memory', `${formatBytes(keptBytes)} used, ${formatBytes(droppedBytes)} of arrays dropped`],
    ['Steps', formatCount(steps)],
  ];
  const largest = [...table(arrays, 2), ...(more > 0 ? [`and ${formatCount(more)} more`] : [])];
  return paragraphs([
    headed('Slice', table(rows, 2)),
    arrays.length > 0 ? headed('Dropped arrays, over all ranks', largest) : [],
  ]);
}

export function predictionLines(result: Counted): string[] {
  const { prediction, traffic } = result;
  const { ranks } = prediction.settings;
  const summary = [
    ['Messages', `${formatCount(traffic.messages)}, with ${formatBytes(traffic.bytes)}`],
    ['Partners', `at most ${formatCount(traffic.mostPartners)} for a rank`],
    ['Collective calls', `${formatCount(traffic.collectiveCalls)}, with ${formatBytes(traffic.collectiveBytes)}`],
  ];
  const calls = [...traffic.collectives].map(([name, byRank]) => [
    name,
    formatCount(byRank.reduce((sum, count) => sum + count)),
  ]);
  const warnings = warningsOf(result).map(printable);
  return paragraphs([
    headed(`Predicted for ${counted(ranks, 'rank')}`, table(summary, 2)),
    traffic.messages > 0 ? matrixLines({ ranks, ...traffic.pairs }) : [],
    calls.length > 0 ? headed('Collective calls, over all ranks', table(calls)) : [],
    savingLines(prediction),
    pinLines(prediction.slice),
    warnings.length > 0 ? headed('Warnings', warnings) : [],
  ]);
}

export function refusalLines({ refusal: { kind, message, places }, slice }: NoPrediction): string[] {
  const where = places
    .slice(0, PLACES_PRINTED)
    .map(({ file, line, message: what }) => `${file}:${line}${what && `: ${what}`}`);
  if (places.length > where.length) where.push(`and ${formatCount(places.length - where.length)} more places`);
  const told = places.length === 1 && !places[0].message ? [`${where[0]}: ${message}`] : headed(message, where);
  // A pin can take the work that is too large, or that is not supported, out of the slice.
  return paragraphs([told, slice && (kind === 'limit' || kind === 'unsupported') ? pinLines(slice) : []]);
}

export function sweepLines(points: SweepPoint[]): string[] {
  const rows = points.map((point) => [
    formatCount(point.ranks),
    ...('refusal' in point
      ? ['refused', '', '', '', '']
      : [
          formatCount(point.messages),
          formatBytes(point.bytes),
          formatCount(point.mostPartners),
          formatCount(point.collectiveCalls),
          formatBytes(point.collectiveBytes),
        ]),
  ]);
  const refusals = points.map((point) =>
    'refusal' in point ? headed(`On ${counted(point.ranks, 'rank')}`, refusalLines(point).map(printable)) : [],
  );
  const warnings = new Set(points.flatMap((point) => ('caveats' in point ? point.caveats.map(describeCaveat) : [])));
  return paragraphs([
    table([['Ranks', 'Messages', 'Bytes', 'Most partners', 'Collective calls', 'Collective bytes'], ...rows], 0),
    ...refusals,
    warnings.size > 0 ? headed('Warnings', [...warnings].map(printable)) : [],
  ]);
}

/** Of several statements on a line, the one with the latest mark shows. */
const MARKS = ' ~+>*';

function markOf({ fate, call, marked }: SlicedStatement): number {
  if (fate === 'dropped') return MARKS.indexOf(' ');
  return MARKS.indexOf(marked ? '*' : call ? '>' : fate === 'kept' ? '+' : '~');
}

export function sliceListing({ files }: Slice): string[] {
  const listings = files.map((file) => {
    const lines = linesOf(file);
    const marks = new Uint8Array(lines.length + 1);
    for (const statement of file.statements) {
      for (let line = statement.line; line <= statement.lastLine; line++)
        marks[line] = Math.max(marks[line], markOf(statement));
    }
    const width = String(lines.length).length;
    const shown = (text: string) => text.split('\t').map(printable).join('\t');
    const body = lines.map((text, i) =>
      `${MARKS[marks[i + 1]]} ${String(i + 1).padStart(width)}  ${shown(text)}`.trimEnd(),
    );
    return file.statements.length > 0 ? [printable(file.path), ...body] : [];
  });
  const key = '+ kept   > an MPI call   * one that carries its data   ~ run for a check or a size';
  return [...paragraphs([...listings, [key]]), ''];
}
