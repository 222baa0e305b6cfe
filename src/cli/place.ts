import { readFileSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import {
  checkHostFileSize,
  checkXmlSize,
  currentLabel,
  decodeText,
  describeGain,
  describeTopology,
  type InputFile,
  LAUNCHERS,
  type LauncherFile,
  type LauncherFormat,
  launcherFile,
  METHOD_LABELS,
  nodesOfCores,
  type OpenTrace,
  type Placement,
  type PlacementMethod,
  placementNotes,
  readHosts,
  readTopologyText,
  topologyOfXml,
  WEIGHTS,
} from '../engine/api';
import { OutputFiles } from '../engine/host/node/index';
import { describeCovered } from '../model/describeExcerpt';
import { caveatsOf, refusalOf } from '../model/excerptLimits';
import { counted, formatQuantity } from '../model/quantities';
import { findInputs } from './inputs';
import { openWithin } from './openWithin';
import { printAndExit, startEngine } from './process';
import { scopeOf } from './report';
import { askedWindow } from './streamedKeys';
import { printable, progressLine, table } from './terminal';
import { type TrafficOptions, trafficRequest } from './trafficOptions';

export interface PlaceOptions extends TrafficOptions {
  topology?: string;
  method: PlacementMethod;
  hosts?: string;
  format?: LauncherFormat;
  output?: string;
  from?: number;
  to?: number;
  run?: string;
  workers?: number;
  /** In bytes. */
  memory?: number;
  json?: boolean;
}

/** An option's value that names a file. A long list is no path, and the system says so with an error. */
function fileAt(path: string): InputFile | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? { path, file: path, size: stats.size } : undefined;
  } catch {
    return undefined;
  }
}

const textOf = ({ path }: InputFile): string => decodeText(readFileSync(path));

/** `2x4xnode.xml` is the counts `2x4x` in front of a file. The files that it reads are added to `read`. */
async function topologyText(given: string, read: InputFile[]): Promise<string> {
  const [, counts, path] = (!fileAt(given) && /^((?:\d+\s*x\s*)+)(.+)$/i.exec(given)) || ['', '', given];
  const file = /^\d+$/.test(path) ? undefined : fileAt(path);
  if (!file) {
    if (/\/|\.xml$/i.test(path)) throw new Error(`There is no topology file ${path}.`);
    return given;
  }
  checkXmlSize(file.size);
  read.push(file);
  const content = textOf(file).trim();
  if (content === '') throw new Error(`The topology file ${path} is empty.`);
  return `${counts} ${content.startsWith('<') ? (await topologyOfXml(content)).text : content}`.trim();
}

function hostList(given: string, read: InputFile[]): string[] {
  const file = fileAt(given);
  checkHostFileSize(file?.size ?? 0);
  if (file) read.push(file);
  else if (given.includes('/')) throw new Error(`There is no host file ${given}.`);
  return readHosts(file ? textOf(file) : given);
}

function reportLines(placed: Placement): string[] {
  const { seating, method, before, after, levels, bytes } = placed;
  const { title, text } = describeGain(placed);
  const { cost, format, amount } = WEIGHTS[placed.weight];
  const rows = [
    [placed.weight === 'bytes' ? 'Traffic' : 'Messages', currentLabel(placed), `Placed (${METHOD_LABELS[method]})`],
    ...levels.map(({ label, beforeBytes, afterBytes }) => [label, format(beforeBytes), format(afterBytes)]),
    [cost, formatQuantity(before.hopBytes), formatQuantity(after.hopBytes)],
  ];
  return [
    `${counted(after.coreOfRank.length, 'rank')} with ${amount(bytes)}${placed.weight === 'bytes' ? ' of traffic' : ''}. The machine has ${describeTopology(seating.topology)}.`,
    ...(bytes > 0 ? ['', ...table(rows)] : []),
    '',
    `${title}. ${text}`,
    ...placementNotes(placed),
  ];
}

function reportJson(placed: Placement, topology: string | undefined): object {
  const { seating, method, before, after, gain, levels, bytes, modelledBytes } = placed;
  const nodeOf = nodesOfCores(seating.topology);
  return {
    coreOfRank: [...after.coreOfRank],
    nodeOfRank: Array.from(after.coreOfRank, (core) => nodeOf[core]),
    hopBytes: after.hopBytes,
    current: { coreOfRank: [...before.coreOfRank], hopBytes: before.hopBytes, isRecorded: seating.isRecorded },
    gain,
    method,
    weight: placed.weight,
    machine: { topology, nodes: seating.topology.nodes.length, cores: nodeOf.length, names: seating.names },
    levels,
    bytes,
    modelledBytes,
    notes: placementNotes(placed),
  };
}

const usageLines = ({ command, caveats }: LauncherFile): string[] => ['', `  ${command}`, '', ...caveats];

function partWarnings({ info, streamed }: OpenTrace): string[] {
  if (!streamed || !info.excerpt) return caveatsOf(info, 'placement');
  return [
    `The trace is past the memory budget, and was streamed. The placement is for the traffic from ${describeCovered(info, info.excerpt)} alone. With --kinds p2p it is for the messages of the whole run.`,
  ];
}

export async function place(paths: string[], options: PlaceOptions): Promise<void> {
  const { method, output, run, json } = options;
  const format = options.format ?? (output === undefined ? undefined : 'rankfile');
  const { inputs, files: traceFiles } = findInputs(paths);
  const read = [...traceFiles];
  const topology = options.topology === undefined ? undefined : await topologyText(options.topology, read);
  // A slip in the topology is reported before a long trace is read.
  if (topology !== undefined) readTopologyText(topology);
  const hosts = options.hosts === undefined ? undefined : hostList(options.hosts, read);
  const files = output === undefined ? undefined : new OutputFiles(dirname(output), [basename(output)], read);
  const engine = startEngine();
  let text: string;
  try {
    // The first pass over a streamed trace sums the point-to-point traffic of the whole run, and no other.
    const isSurveyed = `${options.kinds}` === 'p2p' && options.communicator === undefined && !askedWindow(options);
    const reading = {
      withoutCounters: true,
      eventDetail: 'none',
      ...(isSurveyed && { window: 'none' as const }),
    } as const;
    const trace = await openWithin(engine, inputs, { ...options, method: undefined }, reading);
    const matrix = isSurveyed ? trace.streamed?.matrix : undefined;
    const refusal = refusalOf(trace.info, 'placement');
    if (refusal) throw new Error(refusal);
    const traffic = await trafficRequest(engine, trace, scopeOf(options, trace), options);
    const placed = await engine.analyse(trace.handle, 'placement', { traffic, matrix, topology, method });
    const warnings = [...(matrix ? [] : partWarnings(trace)), ...trace.info.diagnostics.map(({ message }) => message)];
    if (trace.runs.length > 1 && run === undefined) {
      warnings.push(
        `The input holds ${trace.runs.length} runs, and ${trace.run} was placed. Choose another with --run.`,
      );
    }
    const warningLines = warnings.map((warning) => `Warning: ${warning}`);
    const file = format && launcherFile(placed, format, { hosts, path: output });
    if (file && output !== undefined) files?.append(basename(output), new TextEncoder().encode(file.text));
    files?.keep();
    if (json) {
      const launcher = file && { format, path: output, ...file, text: files ? undefined : file.text };
      text = JSON.stringify({
        ...reportJson(placed, topology),
        launcher,
        warnings: warnings.map((message) => ({ message })),
      });
    } else if (file && !files) {
      // The file itself is the output, for a pipe.
      for (const line of warningLines) process.stderr.write(`${printable(line)}\n`);
      text = file.text.trimEnd();
    } else {
      const ending =
        file && format
          ? [`Wrote the ${LAUNCHERS[format].title} ${output}. Run with:`, ...usageLines(file)]
          : ['Add -o FILE to write this placement as a rankfile, or with --format for Slurm or Cray.'];
      text = [...reportLines(placed), ...warningLines, '', ...ending].map(printable).join('\n');
    }
  } finally {
    files?.discard();
    progressLine.clear();
  }
  printAndExit(text);
}
