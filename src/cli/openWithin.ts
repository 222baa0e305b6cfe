/** How the commands open a trace that may be past the memory budget. */
import type { Engine, Input, LoopMethod, OpenOptions, OpenTrace } from '../engine/api';
import { counted } from '../model/quantities';
import { memoryBudget } from './memory';
import { ALIGN_NEEDS_ALL, askedWindow } from './streamedKeys';
import { progressLine } from './terminal';

export const LOOP_SEARCH_CUT = 'Loops were looked for only in the start of the run, since one lane is past the budget.';

export interface PartOptions {
  from?: number;
  to?: number;
  /** From 1, in time order. */
  loop?: number;
  method?: LoopMethod;
  run?: string;
  workers?: number;
  /** In bytes. */
  memory?: number;
  align?: boolean;
}

/** The whole trace or, past the budget, the window that the options name; by default the representative iterations. */
export function openWithin(
  engine: Engine,
  inputs: Input[],
  options: PartOptions,
  more: OpenOptions = {},
): Promise<OpenTrace> {
  return engine.open(inputs, {
    run: options.run,
    workers: options.workers,
    onProgress: progressLine.show,
    memoryBytes: memoryBudget(options.memory),
    window: askedWindow(options),
    loop: options.loop,
    loopMethod: options.method,
    ...more,
    ...(options.align && { whyWhole: ALIGN_NEEDS_ALL }),
  });
}

/** For a command that has taken a part of the trace: `lacks` says what streaming cost it. */
export function warningsOfStream(
  { streamed }: OpenTrace,
  options: PartOptions,
  lacks = '',
  usesLoops = true,
): string[] {
  if (!streamed) return [];
  const isSampled = usesLoops && !askedWindow(options) && streamed.structure.loops.length > 0;
  const sample = isSampled ? `The iterations were chosen on ${counted(streamed.sampledLanes.length, 'lane')}.` : '';
  const cut = usesLoops && streamed.isLoopSearchCut ? LOOP_SEARCH_CUT : '';
  return [['The trace is past the memory budget, and was streamed.', lacks, sample, cut].filter(Boolean).join(' ')];
}
