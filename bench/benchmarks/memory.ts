/** What an open trace holds with its indexes, and the most that opening it takes. */

import type { Measurement, Result } from '../measurement';
import { megabytes } from '../measurement';
import type { MemoryReport } from '../memoryProbe';
import { prepareProbe } from '../probe';
import { type TraceName, tracePath } from '../traces';

const TRACES: TraceName[] = ['paraver-200mb', 'otf2-10m-spans', 'otf2-4096-ranks'];
const SPARE_BYTES = 200e6;

function results(name: TraceName, { counts, held, peakBytes }: MemoryReport): Result[] {
  const perItem = (item: string, bytes: number, count: number, most: number): Result[] => {
    const strobe = `${(bytes / count).toFixed(1)} B`;
    return count > 0
      ? [{ what: `Held per ${item}, ${name}`, strobe, goal: `≤ ${most} B`, met: bytes <= most * count }]
      : [];
  };
  const mostBytes = 2 * held.total + SPARE_BYTES;
  return [
    ...perItem('span', held.spans, counts.spans, 40),
    ...perItem('counter sample', held.counters, counts.counterSamples, 16),
    ...perItem('message', held.messages, counts.messages, 64),
    {
      what: `Peak resident memory, ${name}`,
      strobe: megabytes(peakBytes),
      goal: `≤ ${megabytes(mostBytes)} (2 × ${megabytes(held.total)} held + ${megabytes(SPARE_BYTES)})`,
      met: peakBytes <= mostBytes,
    },
  ];
}

export const memory: Measurement[] = TRACES.map((name) => ({
  name: `memory/${name}`,
  run: async () => results(name, (await prepareProbe<MemoryReport>('memoryProbe'))(tracePath(name))),
}));
