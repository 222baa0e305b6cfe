/** GPUs with nothing to run. */
import { formatShare } from '../../../model/quantities';
import type { TimeRange } from '../../../model/scope';
import type { Task } from '../../../model/task';
import { formatDuration } from '../../../model/time';
import { NONE, type Trace } from '../../../model/trace';
import type { Gpu } from '../../gpu/gpus';
import { delaysOf } from '../../gpu/hostDelays';
import { sumNs } from '../../gpu/lateRanks';
import { type GpuSplit, type HostDelay, idleNs, meanSplit, tracedNs } from '../../gpu/results';
import { AWAITING_HOST, eachStretch, longestRun, QUEUED, type States, statesOf } from '../../gpu/states';
import type { Finding } from '../finding';
import { nameText } from '../wording';
import { type GpuStudy, nameOf, viewAround, worstOf } from './study';

/** Of a GPU's time. Kernels that follow each other at once still leave a few percent between them. */
const LEAST_IDLE = 0.1;
/** What the host does is named if it has this much of the waiting. */
const LEAST_PART = 0.3;
/** One GPU is named if it is idle this much longer than the mean. */
const STANDS_OUT = 1.25;
/** Queued work that takes longer to start is held by something. */
const LONGEST_LATENCY_NS = 100_000;

const FEWER_LAUNCHES =
  'Launch fewer and larger kernels: a larger batch, fused operators and optimisers, torch.compile or CUDA graphs.';

function hostAdvice({ names }: Trace, main: HostDelay | undefined): string {
  const { text = '', role, category } = (main && names[main.name]) ?? {};
  if (/DataLoader|data.?load/i.test(text))
    return 'Have the next batch ready: more workers for the DataLoader, pin_memory=True, and less work for each sample.';
  if (/Malloc|Free/.test(text)) return 'Keep memory allocated: avoid empty_cache() and shapes that keep changing.';
  if (role === 'runtime' && (category === 'wait' || category === 'dma'))
    return 'Let the host run ahead: avoid item(), cpu() and synchronize() within a step, and copy from pinned memory with non_blocking=True.';
  return FEWER_LAUNCHES;
}

function heldNs(states: States, ranges: TimeRange[]): number {
  let ns = 0;
  for (const range of ranges) {
    eachStretch(states, range.startNs, range.endNs, (i, startNs, endNs) => {
      if (states.state[i] === QUEUED && endNs - startNs > LONGEST_LATENCY_NS) ns += endNs - startNs;
    });
  }
  return ns;
}

function reasonOf(trace: Trace, mean: GpuSplit, delays: HostDelay[], isHeld: boolean): { why: string; advice: string } {
  const part = (ns: number) => formatShare(ns / idleNs(mean));
  if (mean.unexplained > idleNs(mean) / 2) {
    const advice = 'Record the CPU’s activity too, to see what the host does meanwhile.';
    return { why: 'The trace lacks the launches that would tell why.', advice };
  }
  if (mean.queued > mean.awaitingHost) {
    const why = `For ${part(mean.queued)} of that, work has been launched but does not start.`;
    const held =
      'These gaps are too long for latency. See whether a stream waits for another GPU, whether another process shares this one, or whether the trace lacks kernels.';
    return { why, advice: isHeld ? held : FEWER_LAUNCHES };
  }
  const main = delays.find(({ ns }) => ns >= LEAST_PART * sumNs(delays));
  const place = main && (main.name === NONE ? 'between operators' : `in ${nameText(trace, main.name)}`);
  const where = main ? `; it is ${place} for ${formatShare(main.ns / sumNs(delays))} of the delay` : '';
  const why = `For ${part(mean.awaitingHost)} of that, the host has not launched the next work yet${where}.`;
  return { why, advice: hostAdvice(trace, main) };
}

/** What the `late` GPUs idle more than the others is charged to them as stragglers. */
export function* findIdleGpus(study: GpuStudy, late: Gpu[]): Task<Finding[]> {
  const { trace, ranges, runNs } = study;
  const gpus = study.gpus.filter(({ gpu }) => !late.includes(gpu));
  const mean = meanSplit(gpus.map(({ split }) => split));
  if (!(idleNs(mean) > LEAST_IDLE * tracedNs(mean))) return [];
  const own = gpus.map(({ gpu }) => gpu);
  const worst = worstOf(gpus, ({ split }) => idleNs(split));
  const isHeld = heldNs(statesOf(trace, worst.gpu), ranges) > worst.split.queued / 2;
  const { why, advice } = reasonOf(trace, mean, yield* delaysOf(trace, own, ranges), isHeld);
  const longest = longestRun(statesOf(trace, worst.gpu), ranges, (code) => code >= AWAITING_HOST);
  const isOne = study.gpus.length === 1;
  const amount = `${formatDuration(idleNs(mean))}, ${formatShare(idleNs(mean) / tracedNs(mean))} of its time`;
  const idlest =
    idleNs(worst.split) > STANDS_OUT * idleNs(mean)
      ? ` The idlest is ${nameOf(trace, gpus, worst.gpu)}, with ${formatDuration(idleNs(worst.split))}.`
      : '';
  const isHost = mean.awaitingHost > idleNs(mean) / 2;
  return [
    {
      id: 'gpu-idle',
      title: `${isOne ? 'The GPU is' : 'The GPUs are'} idle${isHost ? ', waiting for the host' : ' between kernels'}`,
      share: idleNs(mean) / runNs,
      evidence: `${isOne ? 'It' : 'The mean GPU'} runs nothing for ${amount}. ${why}${idlest}`,
      advice,
      view: viewAround(study, worst.gpu, 'Show the longest gap', longest, isHost ? 'idle' : 'time'),
    },
  ];
}
