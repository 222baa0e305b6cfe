/** For exports that work on the main thread, where signals and heartbeats must get their turn. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ReadExtent } from '../../../io/source';
import type { Trace } from '../../../model/trace';
import { type TablesRequest, writeTables } from '../../../writers/tables/writeTables';
import type { OutputFolder } from './outputFolder';
import { readExtent } from './readFile';

export const readInTurn: ReadExtent = (extent) => nextTurn().then(() => readExtent(extent));

export async function writePart(share: Trace, request: TablesRequest, folder: OutputFolder): Promise<void> {
  for (const step of writeTables(share, request)) {
    if (typeof step === 'number') await nextTurn();
    else folder.append(step.fileName, step.bytes);
  }
}
