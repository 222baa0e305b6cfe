/** Perfetto's form of address: `#!/?url=U&visStart=NS&visEnd=NS&mode=embedded`. */
import { searchOf } from './addresses';

/** On the trace's own clock. A double holds a time since 1970 only to 256 ns, so whole nanoseconds are apart. */
export interface ClockRange {
  startNs: bigint;
  endNs: bigint;
}

export interface PerfettoAddress {
  /** The same in Strobe's form. */
  search: string;
  range?: ClockRange;
}

export function readPerfettoAddress(search: string, hash: string): PerfettoAddress | undefined {
  if (!hash.startsWith('#!')) return undefined;
  const given = new URLSearchParams(`${/\?(.*)/s.exec(hash)?.[1] ?? ''}&${search.slice(1)}`);
  const time = (key: string) => (/^\d{1,30}$/.test(given.get(key) ?? '') ? BigInt(given.get(key) ?? 0) : undefined);
  const ts = time('ts');
  const [startNs, endNs] = [time('visStart') ?? ts, time('visEnd') ?? (ts ?? 0n) + (time('dur') ?? 0n)];
  const url = given.get('url');
  const own = new URLSearchParams(search);
  own.delete('url');
  const parts = [
    url && searchOf([{ kind: 'trace', url }]).slice(1),
    given.get('mode') === 'embedded' && !own.has('embed') && 'embed',
    String(own),
  ].filter(Boolean);
  return {
    search: parts.length > 0 ? `?${parts.join('&')}` : '',
    ...(startNs !== undefined && startNs <= endNs && { range: { startNs, endNs } }),
  };
}
