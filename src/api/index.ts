/** What `import … from 'strobe'` gives. `strobe.d.ts` is the promise, and this file is checked against it. */
import { findInputs } from '../cli/inputs';
import { memoryBudget } from '../cli/memory';
import { startEngine } from '../cli/process';
import { reportOn, scopeOf } from '../cli/report';
import { REPORT_KEYS } from '../cli/reportSections';
import { type Engine, LOOP_METHODS, type OpenTrace } from '../engine/api';
import { TABLE_NAMES } from '../model/tables/schema';
import type * as Api from './strobe';

const MOST_WORKERS = 256;
const WHY_WHOLE =
  'The API holds a trace whole. Open a part that "strobe cut" has saved, query what "strobe export" writes, or raise memoryBytes.';

function checkChoice(what: string, given: string, choices: readonly string[]): void {
  if (!choices.includes(given))
    throw new RangeError(`There is no ${what} "${given}". Choose from ${choices.join(', ')}.`);
}

function checkedWindow({ startNs, endNs }: Api.TimeWindow, { info }: OpenTrace): { from?: number; to?: number } {
  if (startNs === undefined && endNs === undefined) return {};
  if (info.timeAxis === 'none') throw new RangeError('This input holds only totals, so it has no window of time.');
  const [from, to] = [startNs ?? 0, endNs ?? info.durationNs];
  if (!(Number.isFinite(from) && Number.isFinite(to) && from >= 0 && from < Math.min(to, info.durationNs))) {
    throw new RangeError(`${from} to ${to} ns is no window of this trace, which lasts ${info.durationNs} ns.`);
  }
  return { from: startNs, to: endNs };
}

function traceOf(engine: Engine, trace: OpenTrace, run: string | undefined): Api.Trace {
  const { handle, info } = trace;
  let boundaries: Promise<Float64Array[]> | undefined;
  let isClosed = false;

  async function findBoundaries(): Promise<Float64Array[]> {
    if (info.timeAxis === 'none') return [];
    const { loops } = await engine.analyse(handle, 'structure', { scope: {} });
    return loops.map(({ boundariesNs }) => boundariesNs);
  }

  return {
    async table(name, window = {}) {
      checkChoice('table', name, TABLE_NAMES);
      const scope = scopeOf(checkedWindow(window, trace), trace);
      if (name !== 'lanes') boundaries ??= findBoundaries();
      const { Table, tableFromIPC } = await import('apache-arrow');
      const parts: InstanceType<typeof Table>[] = [];
      const choice = { scope, boundariesNs: await boundaries };
      await engine.table(handle, name, choice, (bytes) => void parts.push(tableFromIPC(bytes)));
      return new Table(
        parts[0].schema,
        parts.flatMap(({ batches }) => batches),
      );
    },

    async analyse(name, { method, ...window } = {}) {
      if (isClosed) throw new Error('That trace is no longer open.');
      checkChoice('analysis', name, REPORT_KEYS);
      if (method !== undefined) checkChoice('method', method, LOOP_METHODS);
      const options = { ...checkedWindow(window, trace), only: [name], method, run, json: true };
      // By way of the text, so that the result is the command's to the last null.
      const report = JSON.parse(await reportOn(engine, trace, options));
      if (name in report) return report[name];
      const warnings: Api.Warning[] = report.warnings;
      const reason = warnings.find(({ code }) => code === 'no-time-axis') ?? report.excerpt?.limits[0];
      throw new Error(reason?.message ?? `This trace cannot give ${name}.`);
    },

    close() {
      isClosed = true;
      engine.close(handle);
    },
  };
}

export const openTrace: typeof Api.openTrace = async (paths, options = {}) => {
  const { run, workers, memoryBytes = memoryBudget(), align, signal, onProgress } = options;
  const list = [paths].flat();
  if (list.length === 0) throw new RangeError('Give the path of a trace.');
  if (workers !== undefined && !(Number.isInteger(workers) && workers >= 1 && workers <= MOST_WORKERS)) {
    throw new RangeError(`workers must be a whole number from 1 to ${MOST_WORKERS}.`);
  }
  if (!(memoryBytes > 0)) throw new RangeError('memoryBytes must be a number above 0.');
  signal?.throwIfAborted();
  const engine = startEngine();
  const opened = await engine.open(findInputs(list).inputs, {
    run,
    workers,
    memoryBytes,
    whyWhole: WHY_WHOLE,
    signal,
    onProgress,
  });
  try {
    if (align && opened.info.excerpt) throw new Error('Aligning takes the whole trace, and this is an excerpt.');
    return traceOf(engine, align ? await engine.align(opened) : opened, run);
  } catch (error) {
    engine.close(opened.handle);
    throw error;
  }
};
