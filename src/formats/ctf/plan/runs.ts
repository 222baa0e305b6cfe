/** Groups traces into runs, by when they were recorded. */
import type { Source } from '../../../io/source';
import { splitPath } from '../../../io/text';
import { naturalOrder } from '../../../model/lanes';
import type { Run } from '../../reader';
import { PacketHead } from '../decode/packetHead';
import { TRACE_UNREADABLE } from '../faults';
import type { CtfContext, CtfPart } from '../part';
import type { TraceFiles } from '../traceFiles';
import { windowOn } from './fileWindow';
import { type OpenTrace, openTrace } from './openTrace';
import { packetsOf } from './parts';
import { plan, typicalStartNs } from './plan';

const HOUR_NS = 3600e9;
/** The folders that LTTng makes within a session's. */
const DOMAIN_FOLDERS = /(^|\/)(kernel|ust(\/(uid|pid)(\/.*)?)?)$/;

function commonFolder(traces: { folder: string }[]): string {
  const [first, ...others] = traces.map(({ folder }) => folder.split('/'));
  const differs = first.findIndex((name, i) => others.some((other) => other[i] !== name));
  return first.slice(0, differs < 0 ? undefined : differs).join('/');
}

function titleOf(folder: string): string {
  const session = splitPath(folder.replace(DOMAIN_FOLDERS, '')).name || splitPath(folder).name;
  return session.replace(/\.(tar(\.gz)?|tgz|zip)$/i, '') || 'CTF trace';
}

/** It costs a pass over the packet headers. */
async function endNsOf({ files, decoders }: OpenTrace): Promise<number> {
  let endNs = Number.NEGATIVE_INFINITY;
  for (const file of files.filter(({ stream }) => stream?.packetsStandAlone)) {
    const window = windowOn(file.source);
    for await (const batch of packetsOf(file, window, new PacketHead(decoders, 0n), () => {})) {
      const last = batch.at(-1);
      if (!last) continue;
      endNs = Math.max(endNs, last.endNs || last.beginNs || endNs);
      window.release(last.offset + last.size);
    }
  }
  return endNs;
}

/** Ends are looked up only where starts alone leave a gap. Traces that have no times go with the first. */
async function groupByTime(traces: OpenTrace[]): Promise<OpenTrace[][]> {
  const timed = traces.map((trace) => {
    const typicalNs = typicalStartNs(trace.files);
    const plausible = trace.files.map(({ startNs }) => startNs).filter((ns) => typicalNs - ns < 2 ** 53);
    return { trace, startNs: plausible.reduce((a, b) => Math.min(a, b), Infinity) };
  });
  const groups: OpenTrace[][] = [[]];
  let unmeasured: OpenTrace[] = [];
  let reachedNs = Number.NaN;
  for (const { trace, startNs } of timed.sort((a, b) => a.startNs - b.startNs || 0)) {
    if (startNs === Infinity) {
      groups[0].push(trace);
      continue;
    }
    if (startNs - reachedNs > HOUR_NS) {
      for (const earlier of unmeasured) reachedNs = Math.max(reachedNs, await endNsOf(earlier));
      unmeasured = [];
      if (startNs - reachedNs > HOUR_NS) groups.push([]);
    }
    groups[groups.length - 1].push(trace);
    unmeasured.push(trace);
    reachedNs = reachedNs > startNs ? reachedNs : startNs;
  }
  return groups.map((group) => group.sort((a, b) => naturalOrder(a.folder, b.folder)));
}

export async function runsOf(found: TraceFiles[], sources: Source[]): Promise<Run<CtfContext, CtfPart>[]> {
  const root = commonFolder(found);
  const traces: OpenTrace[] = [];
  const errors: Error[] = [];
  for (const files of found)
    await openTrace(files, root).then(
      (trace) => traces.push(trace),
      (error) => errors.push(error),
    );
  // Another format's run beside it can still be opened.
  if (traces.length === 0) return [{ path: found[0].metadata.path, plan: () => Promise.reject(errors[0]) }];

  const groups = await groupByTime(traces);
  const folders = groups.map(commonFolder);
  return groups.map((group, i) => {
    const folder = folders.indexOf(folders[i]) === folders.lastIndexOf(folders[i]) ? folders[i] : group[0].folder;
    return {
      path: folder || 'metadata',
      plan(faults) {
        for (const { message } of errors) faults.report(TRACE_UNREADABLE, { detail: message.replace(/\.$/, '') });
        return plan(group, titleOf(folder), sources, faults);
      },
    };
  });
}
