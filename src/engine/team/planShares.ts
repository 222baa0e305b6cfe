/** Which inputs a team can share out: those whose lanes are all in the header, and whose parts can be read apart. */
import type { Plan } from '../../formats/reader';
import { findRuns } from '../../formats/registry';
import { mapConcurrently } from '../../io/mapConcurrently';
import { type Damage, openSources } from '../../io/openSources';
import { archiveKind, isGzip } from '../../io/packing';
import { openPlainFile } from '../../io/plainFile';
import type { InputFile, ReadExtent } from '../../io/source';
import { FaultLog } from '../../model/diagnostics';
import { formatName } from '../../model/formatNames';
import { chooseRun } from '../load';

const SHAREABLE = ['paraver', 'otf2'];

export interface SharedPlan {
  plan: Plan<unknown, unknown>;
  faults: FaultLog;
  run: string;
  runs: string[];
}

export const packedRefusal = (path: string, packing: string): Error =>
  new Error(
    `${path} is packed with ${packing}, so it cannot be shared out among processes. Unpack it, or export it with one process.`,
  );

function refuseDamage({ path, cause }: Damage): never {
  throw new Error(`${path} cannot be read whole: ${cause}.`);
}

/** It reads the first bytes of each file, and the definitions. Every process makes the same plan. */
export async function planShares(files: InputFile[], read: ReadExtent, wanted?: string): Promise<SharedPlan> {
  // Before they are opened, which reads an archive to its end.
  await mapConcurrently(
    files.filter(({ companion }) => !companion),
    async (file) => {
      const { head } = await openPlainFile(file, read);
      const packing = isGzip(head) ? 'gzip' : archiveKind(head);
      if (packing) throw packedRefusal(file.path, packing);
    },
  );
  const runs = await findRuns(await openSources(files, { read, onDamage: refuseDamage }));
  const run = chooseRun(runs, { run: wanted });
  if ('stored' in run || !SHAREABLE.includes(run.format)) {
    const [name, others] = ['stored' in run ? '.strobe' : formatName(run.format), SHAREABLE.map(formatName)];
    throw new Error(
      `${run.path} is in the ${name} format, which cannot be shared out among processes: only ${others.join(' and ')} can. Export it with one process.`,
    );
  }
  const faults = new FaultLog();
  return { plan: await run.plan(faults), faults, run: run.path, runs: runs.map(({ path }) => path) };
}
