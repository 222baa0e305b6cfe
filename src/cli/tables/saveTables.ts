import type { Engine, LoopMethod, OpenTrace } from '../../engine/api';
import type { OutputFolder } from '../../engine/host/node/index';
import type { TableFormat } from '../../model/tables/files';
import type { TableChoice } from '../../model/tables/schema';
import { structureOf } from '../part';

export async function loopBoundaries(engine: Engine, trace: OpenTrace, method?: LoopMethod): Promise<Float64Array[]> {
  const { loops } = await structureOf(engine, trace, method);
  return loops.map(({ boundariesNs }) => boundariesNs);
}

export async function saveTables(
  engine: Engine,
  { handle }: OpenTrace,
  as: TableFormat,
  choice: TableChoice,
  folder: OutputFolder,
): Promise<void> {
  await engine.write(handle, { format: 'tables', as, choice }, (fileName, bytes) => folder.append(fileName, bytes));
  folder.keep();
}
