/** `strobe export` to a folder of tables, by one process or by all that a launcher started. */
import { exportInTurns, exportShare, OutputFolder, type Seat, type SharedExport } from '../../engine/host/node/index';
import { coveredRange } from '../../model/excerpt';
import { counted, formatBytes } from '../../model/quantities';
import type { TableFormat } from '../../model/tables/files';
import { NO_TIME_AXIS } from '../../model/traffic';
import { choosePart, describePart, type ExportOptions, unlessPart, wantsPart } from '../export';
import { warningsOfRuns } from '../givenView';
import { findInputs, linkAmong } from '../inputs';
import { memoryBudget } from '../memory';
import { openWithin, warningsOfStream } from '../openWithin';
import { printAndExit, startEngine } from '../process';
import { printable, progressLine } from '../terminal';
import { neighboursIn, seatIn } from './launcher';
import { loopBoundaries, saveTables } from './saveTables';

export interface TablesOptions extends ExportOptions {
  iterations: boolean;
  alone?: boolean;
}

type Exported = SharedExport & { streamWarnings?: string[] };

async function exportAlone(paths: string[], format: TableFormat, options: TablesOptions): Promise<Exported> {
  const { inputs, files: read } = findInputs(paths);
  const folder = new OutputFolder(options.output, read);
  try {
    const engine = startEngine();
    const isWhole = !wantsPart(options);
    // Arrow's file has one dictionary and one footer, so it cannot be written in parts.
    const reading = format === 'arrow' ? unlessPart(options) : isWhole ? { window: 'none' as const } : {};
    const recorded = await openWithin(engine, inputs, options, reading);
    if (recorded.info.timeAxis === 'none') {
      throw new Error(
        `${NO_TIME_AXIS}, so its tables would be empty. "strobe report --only matrix --json" has its totals.`,
      );
    }
    const trace = options.align ? await engine.align(recorded) : recorded;
    const { info } = trace;
    const range = await choosePart(engine, trace, options);
    const boundariesNs = options.iterations ? await loopBoundaries(engine, trace, options.method) : [];
    const choice = { scope: { ranges: range && [range] }, boundariesNs };
    const exported = {
      ...trace,
      ...info,
      loops: boundariesNs.length,
      streamWarnings: warningsOfStream(trace, options, '', options.iterations || !isWhole),
    };
    if (trace.streamed && isWhole) {
      engine.close(trace.handle);
      await exportInTurns(
        read,
        folder,
        { format: 'tables', as: format, choice },
        {
          run: trace.run,
          memoryBytes: trace.streamed.memoryBytes,
          onProgress: (stage, fraction) => progressLine.show({ stage, fraction }),
        },
      );
      folder.keep();
      return { ...exported, files: folder.files };
    }
    progressLine.say('writing');
    await saveTables(engine, trace, format, choice, folder);
    return { ...exported, files: folder.files, range: range ?? coveredRange(info) };
  } finally {
    folder.discard();
    progressLine.clear();
  }
}

async function exportAmong(seat: Seat, paths: string[], format: TableFormat, options: TablesOptions) {
  const among = `by ${seat.size} processes`;
  if (format !== 'parquet') throw new Error(`Only .parquet can be written ${among}. Write .${format} with one.`);
  if (linkAmong(paths)) throw new Error(`A link cannot be read ${among}. Export it with one.`);
  const whole = (['align', 'representative', 'loop', 'method'] as const).find((key) => options[key] !== undefined);
  if (whole) throw new Error(`--${whole} needs the whole trace in one process, so it cannot be used ${among}.`);
  return exportShare(seat, findInputs(paths).files, {
    ...options,
    memoryBytes: memoryBudget(options.memory, neighboursIn(process.env)),
  });
}

export async function exportTables(paths: string[], format: TableFormat, options: TablesOptions): Promise<void> {
  const seat = options.alone ? undefined : seatIn(process.env);
  const exported: Exported | undefined = await (seat
    ? exportAmong(seat, paths, format, options)
    : exportAlone(paths, format, options));
  if (!exported) return;
  const { files, loops, durationNs, range = { startNs: 0, endNs: durationNs } } = exported;
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  const warnings = [...exported.diagnostics.map(({ message }) => message), ...warningsOfRuns(exported, options.run)];
  warnings.push(...(exported.streamWarnings ?? []));
  if (seat && options.iterations && loops === 0) {
    warnings.push(
      'The order of calls shows no loop, so no row has an iteration. One process would also try the signal.',
    );
  }
  const [originNs, processes] = [String(exported.originNs), seat?.size ?? 1];
  const lines = [
    `Wrote ${printable(options.output)} (${counted(files.length, 'file')}, ${formatBytes(bytes)})${seat ? ` with ${processes} processes` : ''}.`,
    describePart(range, durationNs),
    ...warnings.map((warning) => `Warning: ${printable(warning)}`),
  ];
  printAndExit(
    options.json ? JSON.stringify({ files, bytes, ...range, originNs, loops, processes, warnings }) : lines.join('\n'),
  );
}
