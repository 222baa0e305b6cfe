import type { Source } from '../../io/source';
import { mayBeText, splitPath } from '../../io/text';
import { naturalOrder } from '../../model/lanes';
import type { Reader, Run } from '../reader';
import { planSputrace, planSwitchLogs } from './kernelLogs';
import { planListing } from './listing';
import { CELL_FORMAT } from './plan';
import { type CellContext, readRows } from './rows';

/** Each but `FTRACE_EVENT` is tried on a file's first line that is neither blank nor a comment. */
const RECORD = /^(?:ppe:\d+|spe:\d+|kernel)\s+(?:0x)?[0-9a-f]{1,16}\s+(?:-|\d+)\s+\w/i;
const SPUTRACE = /^\[\s*\d+\.\d+\]\s*\S+:\s*\w+\s*\((?:ctxthread|tid)\s*=\s*-?\d+,\s*spu\s*=/i;
const SWITCH_LOG = /^\d+\.\d{9}\s+-?\d{1,4}\s+[012]\s+\d+\s+\d+$/;
const FTRACE_EVENT = /\d: spufs_context: +\w+ \(ctxthread = /i;

type Kind = 'listing' | 'headless' | 'sputrace' | 'switchLog' | 'ftrace';

function kindOf({ head }: Source): Kind | undefined {
  if (!mayBeText(head)) return undefined;
  const lines = new TextDecoder()
    .decode(head)
    .split(/[\r\n]+/)
    .map((line) => line.trim());
  const first = lines.find((line) => /^#\s*cell-listing\b/i.test(line) || /^[^#]/.test(line)) ?? '';
  if (first.startsWith('#')) return 'listing';
  if (RECORD.test(first)) return 'headless';
  if (SPUTRACE.test(first)) return 'sputrace';
  if (SWITCH_LOG.test(first)) return 'switchLog';
  return lines.some((line) => FTRACE_EVENT.test(line)) ? 'ftrace' : undefined;
}

export const cell: Reader<CellContext, null> = {
  id: CELL_FORMAT,

  findRuns(sources) {
    const runs: Run<CellContext, null>[] = [];
    const switchLogs: Source[] = [];
    for (const source of sources) {
      const { path, companion } = source;
      const kind = companion ? undefined : kindOf(source);
      if (kind === 'listing') runs.push({ path, plan: (faults) => planListing(source, faults) });
      if (kind === 'sputrace') runs.push({ path, plan: (faults) => planSputrace(source, false, faults) });
      // The file is also a run of ftrace's own, under its plain path.
      if (kind === 'ftrace') runs.push({ path: `${path}:spufs`, plan: (faults) => planSputrace(source, true, faults) });
      if (kind === 'switchLog') switchLogs.push(source);
    }
    switchLogs.sort((a, b) => naturalOrder(a.path, b.path));
    if (switchLogs.length > 0)
      runs.push({ path: switchLogs[0].path, plan: (faults) => planSwitchLogs(switchLogs, faults) });
    return runs;
  },

  explainStrays(sources) {
    const named = (extension: string) =>
      sources.find(({ path, head }) => splitPath(path).extension.toLowerCase() === extension && head.length > 0);
    const pex = named('.pex');
    if (pex) {
      return `${splitPath(pex.path).name} looks like part of a trace from IBM's PDT. The binary layout of PDT's records is not public, so Strobe cannot read them. It reads Cell runs as a text listing, which docs/cell.md specifies so that a trace can be converted to it.`;
    }
    const headless = sources.find((source) => kindOf(source) === 'headless') ?? named('.cell');
    if (!headless) return undefined;
    return `${headless.path} does not start with the line "#cell-listing 1", so it cannot be read as a Cell listing.`;
  },

  read: (context, _, bytes, sink) => readRows(context, bytes, sink),
};
