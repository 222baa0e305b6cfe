/** The measures that the findings on GPUs share. */
import { gpuName } from '../../../model/gpu';
import type { TimeRange } from '../../../model/scope';
import type { Trace } from '../../../model/trace';
import type { Gpu } from '../../gpu/gpus';
import type { ExposedWait } from '../../gpu/lateRanks';
import type { GpuSplit } from '../../gpu/results';
import type { Inquiry } from '../finder';
import type { FindingView } from '../finding';
import { laneNames } from '../wording';

export interface Measured {
  gpu: Gpu;
  split: GpuSplit;
  waits: ExposedWait[];
}

/** `ranges` are the scope's, less the iterations that another finding charges for. */
export type GpuStudy = Pick<Inquiry, 'trace' | 'ranges' | 'runNs' | 'loops'> & { gpus: Measured[] };

export const meanOf = (gpus: Measured[], amount: (gpu: Measured) => number): number =>
  gpus.reduce((sum, gpu) => sum + amount(gpu), 0) / gpus.length;

export const worstOf = (gpus: Measured[], amount: (gpu: Measured) => number): Measured =>
  gpus.reduce((a, b) => (amount(b) > amount(a) ? b : a));

/** `rank 2`, or `Rank 2 · GPU 1` if it has several. */
export const nameOf = (trace: Trace, gpus: Measured[], { owner, streams }: Gpu): string =>
  gpus.filter(({ gpu }) => gpu.owner === owner).length > 1
    ? gpuName(trace.lanes, streams[0])
    : laneNames(trace, [owner]);

/** Shows the iteration around `range`, or some time on each side, with the GPU's streams in sight and the tab on `part`. */
export function viewAround(
  { trace, loops }: GpuStudy,
  { owner }: Gpu,
  label: string,
  range: TimeRange,
  part: string,
): FindingView {
  const around = loops.find(({ loop }) => loop.startNs <= range.endNs && range.startNs <= loop.endNs);
  const spareNs = Math.max((around?.loop.periodNs ?? 0) / 2, range.endNs - range.startNs);
  return {
    label,
    window: { startNs: Math.max(0, range.startNs - spareNs), endNs: range.endNs + spareNs },
    range: { startNs: range.startNs, endNs: range.endNs },
    panel: 'gpu',
    settings: { gpuPart: [part], threads: ['1'], top: [trace.lanes[owner].key] },
  };
}
