/** What the sections about an operating system have in common. */
import { describeUncertainty, hostPrefix, type TraceInfo, type Uncertainty } from '../../engine/api';
import { formatCount } from '../../model/quantities';
import { table } from '../terminal';
import { headed } from './section';

export const TOP = 10;

/** Who a thread is, in JSON. Its lane's name ends in its id. */
export function threadJson({ lanes }: TraceInfo, lane: number): object {
  const { id, name } = lanes[lane];
  return { tid: id, name: name.replace(/ \d+$/, ''), host: hostPrefix(lanes, lane).slice(0, -1) || undefined };
}

/** A table of the first `most` items, which says how many it leaves out. */
export function topTable<Item>(heads: string[], items: Item[], cells: (item: Item) => string[], most = TOP): string[] {
  if (items.length === 0) return [];
  const more = items.length > most ? [`and ${formatCount(items.length - most)} more; --json has them all`] : [];
  return [...table([heads, ...items.slice(0, most).map(cells)]), ...more];
}

/** Blocks of lines with a blank one between them, the first of which is the warning about losses, if there are any. */
export function blocks(heading: string, uncertain: Uncertainty | undefined, ...parts: string[][]): string[] {
  const all = [uncertain ? [describeUncertainty(uncertain)] : [], ...parts].filter((lines) => lines.length > 0);
  return headed(heading, all.flatMap((lines) => ['', ...lines]).slice(1)).map((line) => line.trimEnd());
}
