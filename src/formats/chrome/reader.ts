/** Chrome's trace-event JSON, as browsers, compilers, build tools and PyTorch write it. */
import { mapConcurrently } from '../../io/mapConcurrently';
import type { Source } from '../../io/source';
import type { Reader, Run } from '../reader';
import { mayBeJson, readHead } from './container';
import type { ChromeFile } from './phases';
import { FORMAT, planRun } from './plan';
import { type PartLabel, readPart } from './readPart';
import { groupRuns } from './runs';

/** How far into a file `traceEvents` is sought: at first, and if there is no other trace. */
const HEAD_BYTES = { usual: 1 << 23, most: 1 << 29 };

async function findRuns(sources: Source[], headBytes: number): Promise<Run<ChromeFile[], PartLabel>[]> {
  const candidates = sources.filter((source) => !source.companion && mayBeJson(source));
  const heads = await mapConcurrently(candidates, (source) => readHead(source, headBytes));
  const files = heads.flatMap((head, i) => (head ? [{ source: candidates[i], head }] : []));
  return groupRuns(files).map((own) => ({ path: own[0].source.path, plan: async () => planRun(own) }));
}

export const chrome: Reader<ChromeFile[], PartLabel> = {
  id: FORMAT,
  findRuns: (sources) => findRuns(sources, HEAD_BYTES.usual),
  searchRuns: (sources) => findRuns(sources, HEAD_BYTES.most),

  explainStrays(sources) {
    const [only, ...others] = sources;
    if (!only || others.length > 0 || !/^\s*[[{]\s*["{\]}]/.test(new TextDecoder().decode(only.head))) return undefined;
    return `${only.path} is JSON, but not a trace: it has neither "traceEvents" nor a list of records with "ph".`;
  },

  keepsNoBytes: true,
  read: (files, label, bytes, sink) => readPart(files[label.file], label, bytes, sink),
};
