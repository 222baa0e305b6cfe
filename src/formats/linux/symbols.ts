import type { Source } from '../../io/source';
import { mayBeText, readText, splitPath } from '../../io/text';
import type { Fault, FaultLog } from '../../model/diagnostics';
import type { Layout } from '../../model/sink';
import { looksLikeListing, parseAddress, parseListing } from './listing';
import { nameAddresses } from './loadBase';
import { decode } from './scan';

const NAMES_NOTHING: Fault = {
  code: 'symbols-unused',
  one: 'A listing of symbols names no function of the trace. It must come from the very build that was traced',
  many: '# listings of symbols name no function of the trace. They must come from the very builds that were traced',
};

const HIDDEN_ADDRESSES = 'all its addresses are 0, as in /proc/kallsyms unless root reads it';

/** Names the functions labelled by their addresses (`0x4011c6`) from the `nm` listings among the sources, if any. */
export async function symbolNamer(sources: Source[], faults: FaultLog): Promise<Layout['nameFunctions']> {
  const listings: { source: Source; text: string }[] = [];
  for (const source of sources) {
    if (isSymbolListing(source.head)) listings.push({ source, text: await readText(source) });
  }
  if (listings.length === 0) return undefined;
  return (labels) => {
    const addresses = labels.map((label) => (/^0x[0-9a-f]{1,16}$/i.test(label) ? parseAddress(label.slice(2)) : NaN));
    const distinct = [...new Set(addresses)].filter(Number.isSafeInteger).sort((a, b) => a - b);
    const found = listings.map(({ source, text }) => {
      const functions = parseListing(distinct.length > 0 ? text : '');
      const names = nameAddresses(functions, distinct);
      if (names.size === 0 && !source.companion) {
        const detail = functions.size === 1 && functions.has(0) ? HIDDEN_ADDRESSES : undefined;
        faults.report(NAMES_NOTHING, { file: splitPath(source.path).name, detail });
      }
      return names;
    });
    // Where two listings claim an address, the one that explains more is the likelier.
    found.sort((a, b) => b.size - a.size);
    return labels.map((label, i) => found.find((names) => names.has(addresses[i]))?.get(addresses[i]) ?? label);
  };
}

/** Whether a file that starts so is an `nm` listing. */
export const isSymbolListing = (head: Uint8Array): boolean => mayBeText(head) && looksLikeListing(decode(head));
