/** Communication during which a GPU computes nothing. */
import { formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import type { Gpu } from '../../gpu/gpus';
import { sumNs } from '../../gpu/lateRanks';
import { meanSplit, tracedNs } from '../../gpu/results';
import { COMMUNICATING, longestRun, statesOf } from '../../gpu/states';
import type { Finding } from '../finding';
import { type GpuStudy, type Measured, meanOf, viewAround, worstOf } from './study';

/** Of a GPU's time. The last gradients of a step can never be hidden. */
const LEAST_EXPOSED = 0.1;
/** With less hidden than this, the program does not try to. */
const HARDLY_HIDDEN = 0.2;

function adviceFor(hidden: number, isWaiting: boolean): string {
  if (isWaiting) return 'The last rank changes from one collective to the next: even out the cost of the batches.';
  return hidden < HARDLY_HIDDEN
    ? 'Start each collective as soon as its data is ready, and wait for it late: DDP’s buckets, FSDP’s prefetching, or async_op=True.'
    : 'Send less or less often: gradients in 16 bits, or accumulated under no_sync(). Check that NCCL uses the fastest links.';
}

/** Waiting for the `late` GPUs is charged to them. */
export function findExposedCommunication(study: GpuStudy, late: Gpu[]): Finding[] {
  const { trace, gpus, ranges, runNs } = study;
  const forLateNs = ({ waits }: Measured) => sumNs(waits.filter(({ last }) => late.includes(last)));
  const ownNs = (gpu: Measured) => gpu.split.communication - forLateNs(gpu);
  const mean = meanSplit(gpus.map(({ split }) => split));
  const exposedNs = meanOf(gpus, ownNs);
  // No more can be hidden than there is compute to hide it behind.
  const costNs = Math.min(exposedNs, mean.compute);
  if (!(costNs > LEAST_EXPOSED * tracedNs(mean))) return [];
  const waitingNs = meanOf(gpus, (gpu) => sumNs(gpu.waits) - forLateNs(gpu));
  const isWaiting = waitingNs > exposedNs / 2;
  const hidden = mean.overlap / (mean.overlap + exposedNs);
  // A straggler's own GPU shows communication without the waiting.
  const { gpu } = worstOf(gpus, (own) => (late.length > 0 ? -forLateNs(own) : ownNs(own)));
  const longest = longestRun(statesOf(trace, gpu), ranges, (code) => code === COMMUNICATING);
  const amount = `${formatDuration(exposedNs)}, ${formatShare(exposedNs / tracedNs(mean))} of its time`;
  const sentences = [
    `${gpus.length > 1 ? 'The mean' : 'The'} GPU only communicates for ${amount}${late.length > 0 ? ', besides waiting for stragglers' : ''}.`,
    hidden > 0 ? `Compute hides ${formatShare(hidden)} of its communication.` : 'Compute hides none of it.',
    isWaiting ? `For ${formatDuration(waitingNs)} it waits for other ranks to begin.` : '',
  ];
  return [
    {
      id: 'gpu-communication',
      title: 'Communication is not hidden behind compute',
      share: costNs / runNs,
      evidence: sentences.filter(Boolean).join(' '),
      advice: adviceFor(hidden, isWaiting),
      view: viewAround(study, gpu, 'Show the longest stretch', longest, 'time'),
    },
  ];
}
