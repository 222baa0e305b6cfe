/** What a slice's name and category mean. */
import type { Category } from '../../model/category';
import type { SliceKind } from '../../model/chromeExport';
import { isMpiCall, mpiCategory } from '../../model/mpi';
import type { Region } from '../../model/sink';
import { ASYNC_TRACK, SLICE_TRACK } from '../../model/sliceSink';
import type { NameRole, Track } from '../../model/trace';

/** A stream may be idle in these ranges, so they are not its activity. */
const STREAM_RANGES: Track = { name: 'Annotations', kind: 'values', role: 'range' };

/** Nothing runs in these: they are the profiler's own bracket around all, and Clang's sums by pass. */
const RECORDING: Track = { name: 'Recording', kind: 'values', role: 'range' };
export const TOTALS: Track = { name: 'Totals', kind: 'values', role: 'range' };

export interface Meaning extends Region {
  isOnGpu?: boolean;
}

const isNcclKernel = (text: string): boolean => /^(void )?[nr]ccl|^msccl/i.test(text);

function runtimeCategory(text: string): Category {
  if (/Synchronize/.test(text)) return 'wait';
  return /Memcpy|Memset/.test(text) ? 'dma' : 'overhead';
}

/** Before 2022 the categories were `Operator`, `Runtime`, `Kernel`, `Memcpy` and `Memset`. */
function kinetoMeaning(text: string, group: string): Meaning | undefined {
  const kind = group.toLowerCase();
  const as = (category: Category, role?: NameRole, isOnGpu = false, track = SLICE_TRACK): Meaning => ({
    name: { text, category, group, ...(role && { role }) },
    track,
    isOnGpu,
  });
  if (kind === 'kernel') return as(isNcclKernel(text) ? 'collective' : 'compute', 'kernel', true);
  if (/^(gpu_)?mem(cpy|set)$/.test(kind)) return as('dma', 'copy', true);
  if (kind === 'gpu_user_annotation') return as('compute', 'annotation', true, STREAM_RANGES);
  if (kind === 'cuda_sync') return as('wait', undefined, true, STREAM_RANGES);
  if (/^ProfilerStep#\d+$/.test(text)) return as('compute', 'step');
  if (/(^|_)(runtime|driver)$/.test(kind)) return as(runtimeCategory(text), 'runtime');
  if (kind === 'user_annotation') return as(/^(gloo|mpi):/.test(text) ? 'collective' : 'compute', 'annotation');
  if (kind === 'cpu_op' || kind === 'operator') return as('compute', 'operator');
  if (kind === 'overhead') return as('overhead');
  return kind === 'trace' ? as('idle', undefined, false, RECORDING) : undefined;
}

export const exportedMeaning = (text: string, { category, group, role, track }: SliceKind): Meaning => ({
  name: { text, category, ...(group && { group }), ...(role && { role }) },
  track,
});

export function meaningOf(text: string, group: string, isAsync: boolean, isKineto: boolean): Meaning {
  const category = isMpiCall(text) ? mpiCategory(text) : 'compute';
  return (
    (isKineto && !isAsync && kinetoMeaning(text, group)) || {
      name: { text: text || '(no name)', category, ...(group && { group }) },
      track: isAsync ? ASYNC_TRACK : SLICE_TRACK,
    }
  );
}
