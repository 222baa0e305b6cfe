import type { Source } from '../../io/source';
import type { Reader, Run } from '../reader';
import type { PerfettoContext, PerfettoLabel } from './context';
import { isTraceStart, mayHoldPackets } from './packets';
import { loadUnpackers } from './packetWalker';
import { PartReader } from './partReader';
import { plan } from './plan';

const runOf = (source: Source): Run<PerfettoContext, PerfettoLabel> => ({
  path: source.path,
  plan: (faults) => plan(source, faults),
});

export const perfetto: Reader<PerfettoContext, PerfettoLabel> = {
  id: 'perfetto',
  findRuns: (sources) => sources.filter(({ companion, head }) => !companion && isTraceStart(head)).map(runOf),
  searchRuns: async (sources) => sources.filter(({ head }) => mayHoldPackets(head)).map(runOf),
  explainStrays: () => undefined,
  prepare: ({ hasCompressed }) => (hasCompressed ? loadUnpackers() : undefined),
  read: (context, label, bytes, sink) => new PartReader(context, sink).read(label, bytes),
};
