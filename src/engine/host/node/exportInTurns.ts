import { appendFileSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findRuns } from '../../../formats/registry';
import { openSources } from '../../../io/openSources';
import type { InputFile } from '../../../io/source';
import { FaultLog } from '../../../model/diagnostics';
import type { TablesRequest } from '../../../writers/tables/writeTables';
import { chooseRun } from '../../load';
import { archiveBytes } from '../../stream/budget';
import { buildInTurns, type Spill, type Turns } from '../../team/buildInTurns';
import { explained } from './drafts';
import { framed, itemsIn } from './itemFiles';
import type { OutputFolder } from './outputFolder';
import { readInTurn, writePart } from './writePart';

function spillIn({ draft, path }: OutputFolder): Spill {
  return {
    add: (list, item) => explained(path, () => appendFileSync(join(draft, list), framed(item))),
    async items(list) {
      const file = join(draft, list);
      return existsSync(file) ? itemsIn(file, 0, statSync(file).size) : [];
    },
  };
}

/** Writes all the tables of a run that was streamed, and whose faults are thus known. */
export async function exportInTurns(
  inputs: InputFile[],
  folder: OutputFolder,
  request: TablesRequest,
  { run: wanted, ...options }: Pick<Turns, 'memoryBytes' | 'onProgress'> & { run: string },
): Promise<void> {
  const keptBytes = archiveBytes(options.memoryBytes);
  const runs = await findRuns(await openSources(inputs, { read: readInTurn, onDamage: () => {}, keptBytes }));
  const run = chooseRun(runs, { run: wanted });
  if ('stored' in run) throw new RangeError(`${run.path} cannot have been streamed`);
  const turns = { ...options, plan: await run.plan(new FaultLog()), read: readInTurn, spill: spillIn(folder) };
  await buildInTurns(turns, (share, part) => writePart(share, { ...request, part }, folder));
}
