import { greatestEntries, type Matrix } from '../../engine/api';
import { formatBytes, formatCount } from '../../model/quantities';
import { table } from '../terminal';
import { headed, type Section } from './section';

export const MOST_DENSE_RANKS = 1024;
const MOST_PRINTED_RANKS = 8;
const PAIRS_PRINTED = 10;

function dense({ ranks, source, target }: Matrix, values: Float64Array): number[][] {
  const rows = Array.from({ length: ranks }, () => new Array<number>(ranks).fill(0));
  values.forEach((value, i) => {
    rows[source[i]][target[i]] = value;
  });
  return rows;
}

const entries = ({ source, target, messages, bytes }: Matrix): number[][] =>
  Array.from(source, (from, i) => [from, target[i], messages[i], bytes[i]]);

const heaviest = ({ source, target, messages, bytes }: Matrix): number[][] =>
  greatestEntries(bytes.some(Boolean) ? bytes : messages, PAIRS_PRINTED).map((pair) => [
    source[pair],
    target[pair],
    messages[pair],
    bytes[pair],
  ]);

export const matrixJson = (matrix: Matrix): object =>
  matrix.ranks > MOST_DENSE_RANKS
    ? { entries: entries(matrix) }
    : { messages: dense(matrix, matrix.messages), bytes: dense(matrix, matrix.bytes) };

/** `where` qualifies the heading. */
export function matrixLines(matrix: Matrix, lacksSizes = false, where = ''): string[] {
  if (matrix.source.length === 0) return headed(`Messages${where}`, ['None.']);
  if (matrix.ranks <= MOST_PRINTED_RANKS) {
    const counts = dense(matrix, matrix.messages);
    const cell = (count: number, bytes: number) => (lacksSizes ? formatCount(count) : formatBytes(bytes));
    const rows = dense(matrix, matrix.bytes).map((row, from) => [
      `${from}`,
      ...row.map((bytes, to) => (counts[from][to] > 0 || bytes > 0 ? cell(counts[from][to], bytes) : '·')),
    ]);
    return headed(
      `${lacksSizes ? 'Messages' : 'Bytes'} sent${where}, from row to column`,
      table([['', ...rows.map(([rank]) => rank)], ...rows]),
    );
  }
  const rows = heaviest(matrix).map(([from, to, messages, bytes]) => [
    `${from}`,
    `${to}`,
    messages > 0 ? formatCount(messages) : 'unknown',
    lacksSizes ? 'unknown' : formatBytes(bytes),
  ]);
  const heading = `Heaviest of ${formatCount(matrix.source.length)} pairs of ranks${where}`;
  return headed(heading, table([['From', 'To', 'Messages', 'Bytes'], ...rows], 0));
}

export const matrixSection: Section = {
  applies: ({ rankCount }) => rankCount > 0,
  async compute({ engine, trace, scope, traffic, whole }) {
    const matrix = await (traffic.communicator === undefined
      ? (whole?.matrix ?? engine.analyse(trace.handle, 'matrix', { scope }))
      : engine.analyse(trace.handle, 'traffic', { ...traffic, kinds: ['p2p'] }));
    return { json: matrixJson(matrix), lines: () => matrixLines(matrix, trace.info.lacksSizes) };
  },
};
