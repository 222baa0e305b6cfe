import type { Source } from '../../../io/source';
import type { FaultLog } from '../../../model/diagnostics';
import { naturalOrder } from '../../../model/lanes';
import { pushTo } from '../../../model/lists';
import { symbolNamer } from '../../linux/symbols';
import type { Plan } from '../../reader';
import type { CtfContext, CtfPart } from '../part';
import { findHosts } from './hosts';
import type { OpenTrace, StreamFile } from './openTrace';
import { type PlannedFile, StreamCutter } from './parts';

/** When the files start, by their median, since any one time may be wild. NaN if none says. */
export function typicalStartNs(files: StreamFile[]): number {
  const starts = files.map(({ startNs }) => startNs).filter(Number.isFinite);
  return starts.sort((a, b) => a - b)[(starts.length - 1) >> 1] ?? Number.NaN;
}

function creatorOf({ schema: { env } }: OpenTrace): string {
  const version = [
    env.get('tracer_major'),
    env.get('tracer_minor'),
    env.get('tracer_patchlevel') ?? env.get('tracer_patch'),
  ];
  return `${env.get('tracer_name') ?? ''} ${version.filter((part) => part !== undefined).join('.')}`.trim();
}

/** By host, then by CPU. Each has its files in order of time. */
function streamsOf(traces: OpenTrace[], hostOf: number[]): { host: number; files: PlannedFile[] }[] {
  const byKey = new Map<string | StreamFile, PlannedFile[]>();
  for (const [trace, { files, decoders }] of traces.entries())
    for (const file of files)
      pushTo(byKey, file.key ? `${hostOf[trace]} ${file.key}` : file, { ...file, trace, decoders });
  return [...byKey.values()]
    .map((files) => ({
      host: hostOf[files[0].trace],
      files: files.sort((a, b) => a.startNs - b.startNs || naturalOrder(a.name, b.name)),
    }))
    .sort(
      (a, b) => a.host - b.host || a.files[0].cpu - b.files[0].cpu || naturalOrder(a.files[0].name, b.files[0].name),
    );
}

export async function plan(
  traces: OpenTrace[],
  title: string,
  sources: Source[],
  faults: FaultLog,
): Promise<Plan<CtfContext, CtfPart>> {
  for (const trace of traces) faults.append(trace.faults.tallies());
  const files = traces.flatMap((trace) => trace.files);
  const baseNs = BigInt(Math.floor(typicalStartNs(files) / 1e9) || 0) * 1_000_000_000n;
  const { names, hostOf } = findHosts(traces);
  return {
    layout: {
      format: 'ctf',
      title,
      creator: [...new Set(traces.map(creatorOf))].filter(Boolean).join(', ') || undefined,
      baseNs,
      cpuCount: 0,
      lanes: [],
      communicators: [],
      order: 'any',
      openSpansEnd: 'trace',
      isLogical: files.some(({ stream }) => stream) && !files.some(({ stream }) => stream?.hasTimes),
      hosts: names,
      nameFunctions: await symbolNamer(sources, faults),
    },
    context: { baseNs, schemas: traces.map(({ schema }) => schema) },
    storedBytes: files.reduce((sum, { source }) => sum + source.storedSize, 0),
    async *parts(partBytes) {
      for (const [stream, { host, files }] of streamsOf(traces, hostOf).entries()) {
        const cutter = new StreamCutter({ host, stream }, baseNs, partBytes);
        for (const file of files) yield* cutter.cut(file);
      }
    },
  };
}
