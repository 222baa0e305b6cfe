import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import type { Counted, Engine, InputFile, NoPrediction, PredictionProgress, SourceInput } from '../../engine/api';
import { utf8Of } from '../../engine/api';
import { findSources, OutputFiles, OutputFolder } from '../../engine/host/node/index';
import type { PredictionSettings } from '../../model/prediction';
import { formatBytes, formatQuantity } from '../../model/quantities';
import { decodeSource } from '../../model/sourceText';
import type { TableFormat } from '../../model/tables/files';
import { exportWriterOf, tableFormatOf } from '../exportFormats';
import { printAndExit, startEngine } from '../process';
import { loopBoundaries, saveTables } from '../tables/saveTables';
import { printable, progressLine } from '../terminal';
import { predictionJson } from './json';
import type { PredictOptions } from './options';
import { predictionLines, refusalLines, sliceListing, sweepLines } from './text';

interface Job {
  engine: Engine;
  inputs: SourceInput[];
  settings: PredictionSettings;
}

type Written = { files?: { path: string; bytes: number }[] };

function onProgress({ stage, steps, fraction }: PredictionProgress): void {
  if (stage === 'building') progressLine.show({ stage, fraction: fraction ?? 0 });
  else progressLine.say(steps > 0 ? `${stage}: ${formatQuantity(steps)} steps` : stage);
}

async function predictTables(
  { engine, inputs, settings }: Job,
  format: TableFormat,
  folder: OutputFolder,
): Promise<(Counted & Written) | NoPrediction> {
  try {
    const result = await engine.predict(inputs, settings, { onProgress });
    if ('refusal' in result) return result;
    await saveTables(
      engine,
      result.trace,
      format,
      { boundariesNs: await loopBoundaries(engine, result.trace) },
      folder,
    );
    return { ...result, files: folder.files };
  } finally {
    folder.discard();
  }
}

async function predictAndWrite(
  { engine, inputs, settings }: Job,
  output: string,
  read: InputFile[],
): Promise<(Counted & Written) | NoPrediction> {
  const format = tableFormatOf(output);
  if (format) return predictTables({ engine, inputs, settings }, format, new OutputFolder(output, read));
  const [fileName, name] = [basename(output), basename(output, extname(output))];
  const write = exportWriterOf(output);
  const files = new OutputFiles(
    dirname(output),
    write ? [fileName] : ['.prv', '.pcf', '.row'].map((end) => name + end),
    read,
  );
  try {
    const result = await engine.predict(inputs, settings, { onProgress });
    if ('refusal' in result) return result;
    const { handle, info } = result.trace;
    const writeAs = (format: 'strobe' | 'chrome') => (onChunk: (bytes: Uint8Array) => void) =>
      engine.write(handle, { format, name }, (_, bytes) => onChunk(bytes));
    const exported = { info, writeStrobe: writeAs('strobe'), writeChrome: writeAs('chrome') };
    if (write) await write(exported, (bytes) => files.append(fileName, bytes));
    else await engine.write(handle, { format: 'paraver', name }, (each, bytes) => files.append(each, bytes));
    return { ...result, files: files.keep() };
  } finally {
    files.discard();
  }
}

function fail(out: string[], cause: string[]): void {
  const exit = () => process.stderr.write(`strobe: ${cause.map(printable).join('\n')}\n`, () => process.exit(1));
  process.stdout.write(out.map((line) => `${line}\n`).join(''), exit);
}

async function sweep({ engine, inputs, settings }: Job, { ranks, json }: PredictOptions): Promise<void> {
  const points = await engine.sweep(inputs, settings, ranks, { onProgress }).finally(progressLine.clear);
  const [first] = points;
  if ('refusal' in first && points.every((point) => 'refusal' in point)) {
    fail(json ? [JSON.stringify({ sweep: points })] : [], refusalLines(first));
  } else printAndExit(json ? JSON.stringify({ sweep: points }) : sweepLines(points).join('\n'));
}

export async function predict(paths: string[], args: string[], options: PredictOptions): Promise<void> {
  const { ranks, define = [], include = [], pin = [], input, output, json } = options;
  const { files, nameOf } = findSources(paths, include);
  if (input !== undefined && !existsSync(input)) throw new Error(`${input} does not exist.`);
  const standardInput =
    input === undefined ? [] : [{ path: '(standard input)', text: decodeSource(utf8Of(readFileSync(input))) }];
  const settings: PredictionSettings = {
    ranks: ranks[0],
    // The program knows the files that it is given by other names than the shell does.
    args: args.map((word) => (files.some(({ path }) => path === nameOf(word)) ? nameOf(word) : word)),
    defines: define,
    includeFolders: include.map((folder) => nameOf(folder) || '.'),
    pins: pin.map((each) => ({ ...each, file: existsSync(each.file) ? nameOf(each.file) : each.file })),
    input: standardInput[0]?.path,
    maxSteps: options.maxSteps,
    maxMemoryBytes: options.maxMemory,
  };
  const job = { engine: startEngine(), inputs: [...files, ...standardInput], settings };
  if (ranks.length > 1) return sweep(job, options);

  const read = input === undefined ? files : [...files, { path: input, file: input, size: statSync(input).size }];
  const running = output ? predictAndWrite(job, output, read) : job.engine.count(job.inputs, settings, { onProgress });
  const result: (Counted & Written) | NoPrediction = await running.finally(progressLine.clear);
  const slice = 'refusal' in result ? result.slice : result.prediction.slice;
  const listing = options.showSlice && slice ? sliceListing(slice) : [];
  if ('refusal' in result) {
    return fail(
      json ? [JSON.stringify({ refusal: result.refusal, costlyConditions: slice?.costlyConditions })] : listing,
      refusalLines(result),
    );
  }
  const wrote = (result.files ?? []).map(({ path, bytes }) => `Wrote ${printable(path)} (${formatBytes(bytes)}).`);
  printAndExit(
    json
      ? JSON.stringify({ ...predictionJson(result), files: result.files })
      : [...listing, ...predictionLines(result), ...(wrote.length > 0 ? ['', ...wrote] : [])].join('\n'),
  );
}
