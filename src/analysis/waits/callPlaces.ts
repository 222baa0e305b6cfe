import { firstAbove } from '../../model/search';
import { describeFrame, NONE, rowOfSpan, type Trace } from '../../model/trace';

/**
 * Where a call was made, as a number: a site's row, or after the sites the name of the function around it, or `NONE`.
 */
export function placeOfCall({ batches, sites }: Trace, lane: number, span: number): number {
  const batch = batches[lane];
  const { site, startNs, endNs, name } = batch.spans;
  if (site.length > 0 && site[span] !== NONE) return site[span];
  const own = rowOfSpan(batch, span);
  if (own.depth === 0) return NONE;
  const above = batch.rows[batch.rows.indexOf(own) - 1];
  if (above?.track !== own.track) return NONE;
  const caller = firstAbove(startNs, startNs[span], above.first, above.end) - 1;
  return caller >= above.first && endNs[caller] >= endNs[span] ? sites.length + name[caller] : NONE;
}

export function describePlace({ sites, names }: Trace, place: number): string | undefined {
  if (place === NONE) return undefined;
  if (place >= sites.length) return names[place - sites.length].text;
  return sites[place].length > 0 ? describeFrame(sites[place][0]) : undefined;
}
