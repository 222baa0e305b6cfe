/** A communication matrix as lines of `source target bytes [messages]`. */
import { readStart } from '../../io/pieces';
import { HEAD_BYTES, type Source } from '../../io/source';
import { mayBeText, splitPath } from '../../io/text';
import { wholeLines } from '../../io/wholeLines';
import type { Fault, FaultLog } from '../../model/diagnostics';
import type { Plan, Reader, Run } from '../reader';
import { totalsPlan } from '../totals/totalsPlan';
import { type Columns, findColumns, withoutComment } from './columns';
import { EntryReader } from './entries';

const FROM_ONE: Fault = {
  code: 'no-rank-zero',
  one: 'No line has rank 0, so it is taken to be silent. Ranks count from 0',
};

/** How far comments may push the first entry down. */
const SAMPLE_BYTES = 1 << 16;

function wholeLinesOf(start: Uint8Array, isAll: boolean): string[] {
  const lines = new TextDecoder().decode(start).split(/\r\n?|\n/);
  return isAll ? lines : lines.slice(0, -1);
}

const headLines = ({ head }: Source): string[] => (mayBeText(head) ? wholeLinesOf(head, head.length < HEAD_BYTES) : []);

async function firstLines(source: Source): Promise<string[]> {
  const lines = headLines(source);
  if (lines.length === 0 || source.head.length < HEAD_BYTES || lines.filter(withoutComment).length > 10) return lines;
  const start = await readStart(source, SAMPLE_BYTES);
  return wholeLinesOf(start, start.length < SAMPLE_BYTES);
}

async function plan(source: Source, columns: Columns, faults: FaultLog): Promise<Plan<null, null>> {
  const file = splitPath(source.path).name;
  const entries = new EntryReader(columns, file, faults);
  for await (const bytes of wholeLines(source)) entries.read(bytes);
  const { ranks, leastRank, tally } = entries;
  if (ranks === 0)
    throw new Error(`${file} names the columns of a matrix, but no line has plain numbers in them, with ranks from 0.`);
  if (leastRank > 0) faults.report(FROM_ONE, { file });
  const totals = [{ kind: 'p2p' as const, isModelled: false, ...tally.sum(ranks).pairs }];
  return totalsPlan({ format: matrix.id, title: file, ranks, totals });
}

export const matrix: Reader<null, null> = {
  id: 'matrix',

  /** Columns of numbers lie beside many a trace. */
  findRuns: () => [],

  async searchRuns(sources) {
    const runs: Run<null, null>[] = [];
    for (const source of sources) {
      const columns = findColumns(await firstLines(source));
      if (typeof columns === 'object')
        runs.push({ path: source.path, plan: (faults) => plan(source, columns, faults) });
    }
    return runs;
  },

  explainStrays(sources) {
    const square = sources.find((source) => findColumns(headLines(source)) === 'square');
    return (
      square &&
      `${square.path} looks like a table with a row and a column for each rank. Strobe reads a matrix as lines of "source target bytes".`
    );
  },

  read: () => {},
};
