import { laneActivity, Sweep, traceCategories } from '../../model/activity';
import { CATEGORIES } from '../../model/category';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { flushedIterations, laneFlushes } from './flushed';
import { FOLD_COLUMNS, type FoldRow, FoldTally } from './foldTally';
import type { Fold, IterationsRequest } from './iterationResults';
import { laneRows, loopLanes } from './laneRows';
import { consecutiveRuns, iterationsOfKind, spansPerIteration, spreadForSweeps } from './sampling';

/** More than a panel has room for. */
const MOST_ROWS = 256;
/** A few tenths of a second. */
const SPAN_BUDGET = 3e6;
/** Fewer iterations say little about how much they vary, whatever they cost. */
const FEWEST_FOLDED = 16;
/** The part of the work that finding the flushes is. */
const FLUSH_STAGE = 0.05;

function* chooseIterations(trace: Trace, lanes: number[], boundariesNs: Float64Array): Task<Int32Array> {
  const flushed = flushedIterations(boundariesNs, yield* laneFlushes(trace));
  const leftOut = flushed.includes(0) ? flushed : flushed.fill(0);
  for (let i = 0; i < leftOut.length; i++) if (boundariesNs[i] === boundariesNs[i + 1]) leftOut[i] = 1;
  yield 1;
  const spans = spansPerIteration(trace, lanes, boundariesNs);
  const most = Math.max(FEWEST_FOLDED, Math.floor(SPAN_BUDGET / spans));
  return spreadForSweeps(iterationsOfKind(leftOut, 0), most, spans / lanes.length);
}

/** Puts the rows one after another, and drops the categories that never occur. */
function joinRows(rows: FoldRow[], categories: number[]): Pick<Fold, 'shares' | 'typicalName' | 'agreement'> {
  const cells = rows.length * FOLD_COLUMNS;
  const shares = new Float32Array(cells * categories.length);
  const typicalName = new Int32Array(cells);
  const agreement = new Float32Array(cells);
  let at = 0;
  rows.forEach((row, index) => {
    typicalName.set(row.typicalName, index * FOLD_COLUMNS);
    agreement.set(row.agreement, index * FOLD_COLUMNS);
    for (let column = 0; column < FOLD_COLUMNS; column++) {
      for (const category of categories) shares[at++] = row.shares[column * CATEGORIES.length + category];
    }
  });
  return { shares, typicalName, agreement };
}

/** Iterations that hold a flush are left out, unless all do. */
export function* fold(
  trace: Trace,
  { boundariesNs, lanes = loopLanes(trace, boundariesNs) }: IterationsRequest,
): Task<Fold> {
  const rows = laneRows(lanes, MOST_ROWS);
  const chosen = yield* stage(chooseIterations(trace, lanes, boundariesNs), 0, FLUSH_STAGE);
  const runs = consecutiveRuns(chosen);
  const tally = new FoldTally(traceCategories(trace), boundariesNs);
  const folded: FoldRow[] = [];
  const occurs = new Uint8Array(CATEGORIES.length);
  for (const members of rows) {
    const done = FLUSH_STAGE + ((1 - FLUSH_STAGE) * folded.length) / rows.length;
    for (const lane of members) {
      const surface = laneActivity(trace, lane);
      for (const { first, end } of runs) {
        const sweep = new Sweep(surface, boundariesNs[first], boundariesNs[end]);
        tally.iteration = first;
        do yield done;
        while (tally.addSlice(sweep));
      }
    }
    const row = tally.finishRow(members.length * chosen.length);
    for (let i = 0; i < row.shares.length; i++) if (row.shares[i] > 0) occurs[i % CATEGORIES.length] = 1;
    folded.push(row);
  }
  const categories = CATEGORIES.flatMap((_, category) => (occurs[category] ? [category] : []));
  return { rows, columns: FOLD_COLUMNS, iterations: chosen.length, categories, ...joinRows(folded, categories) };
}
