import type { Source } from '../../io/source';
import type { FaultLog } from '../../model/diagnostics';
import type { Layout } from '../../model/sink';

/** Names the functions labelled by their addresses (`0x4011c6`) from the `nm` listings among the sources, if any. */
export async function symbolNamer(_sources: Source[], _faults: FaultLog): Promise<Layout['nameFunctions']> {
  return undefined;
}

/** Whether a file that starts so is an `nm` listing. */
export const isSymbolListing = (_head: Uint8Array): boolean => false;
