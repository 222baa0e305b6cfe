import { CELL_CALLS, DMA_TAGS } from '../../cell';
import { firstAtLeast } from '../../search';
import type { Trace } from '../../trace';

/**
 * By series of a context's events: the rows of the newest command of each tag that is pending at `ns`. What a later
 * wait is for depends on them.
 */
export function pendingDma({ batches, eventClasses }: Trace, lane: number, ns: number): number[][] {
  const { events } = batches[lane];
  const newest: { order: number; command?: [series: number, row: number] }[] = [];
  for (const [series, { eventClass, timeNs, fields }] of events.entries()) {
    const { name, fields: kinds } = eventClasses[eventClass];
    const kind = CELL_CALLS.get(name)?.kind;
    const key = kind === 'dma' ? 'tag' : kind === 'tagWait' && 'mask';
    const values = fields[kinds.findIndex((field) => field.name === key && field.type !== 'text')];
    const orders = fields[kinds.findIndex(({ role }) => role === 'position')] ?? timeNs;
    // Going back, only the first record that names a tag can be its newest.
    for (let row = firstAtLeast(timeNs, ns) - 1, seen = 0; values && row >= 0; row--) {
      const tags = (kind === 'dma' ? 1 << values[row] : values[row]) & ~seen;
      seen |= tags;
      for (let tag = 0; tags !== 0 && tag < DMA_TAGS; tag++) {
        if (((tags >>> tag) & 1) === 0 || newest[tag]?.order > orders[row]) continue;
        newest[tag] = { order: orders[row], command: kind === 'dma' ? [series, row] : undefined };
      }
    }
  }
  const rowsOf = (series: number) => newest.flatMap(({ command }) => (command?.[0] === series ? [command[1]] : []));
  return events.map((_, series) => rowsOf(series).sort((a, b) => a - b));
}
