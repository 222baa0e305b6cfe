/** The part of a trace that `cut`, `link` and `export` take. */
import type { Engine, Loop, LoopMethod, OpenTrace, Structure } from '../engine/api';
import { counted } from '../model/quantities';
import type { TimeRange } from '../model/scope';
import { formatInstant } from '../model/time';
import { lengthOf } from '../share/parts';
import { LOOP_SEARCH_CUT, type PartOptions } from './openWithin';

/** The whole run's loops. Those of a streamed trace were found while it was read. */
export const structureOf = async (engine: Engine, trace: OpenTrace, method?: LoopMethod): Promise<Structure> =>
  trace.streamed?.structure ?? engine.analyse(trace.handle, 'structure', { scope: {}, method });

/** The loop of that number, from 1, or else the longest. */
export function pickLoop(loops: Loop[], number?: number): Loop | undefined {
  if (number === undefined) return loops.toSorted((a, b) => lengthOf(b) - lengthOf(a))[0];
  if (number > loops.length)
    throw new Error(`There is no loop ${number}. The trace has ${counted(loops.length, 'loop')}.`);
  return loops[number - 1];
}

export interface ChosenLoop {
  number: number;
  loopCount: number;
  loop: Loop;
}

export async function chooseLoop(engine: Engine, trace: OpenTrace, options: PartOptions): Promise<ChosenLoop> {
  const { info, streamed } = trace;
  const { loops, reason } = await structureOf(engine, trace, options.method);
  const loop = loops.length > 0 && pickLoop(loops, options.loop);
  if (!loop) {
    const advice = 'Choose a window with --from and --to, or the whole trace with --from 0s.';
    const cut = streamed?.isLoopSearchCut && LOOP_SEARCH_CUT;
    throw new Error(
      [cut ? 'No loop was found.' : 'The trace has no periodic structure.', cut, reason, advice]
        .filter(Boolean)
        .join(' '),
    );
  }
  if (streamed && (info.excerpt?.endNs ?? 0) < Math.floor(loop.representative.endNs)) {
    throw new Error(
      'The representative iterations do not fit the memory budget. Raise it with --memory, or choose a window with --from and --to.',
    );
  }
  return { number: loops.indexOf(loop) + 1, loopCount: loops.length, loop };
}

/** Its ends, to a thousandth of its length. */
export const describeRange = (range: TimeRange): string =>
  [range.startNs, range.endNs].map((ns) => formatInstant(ns, Math.max(1, lengthOf(range) / 1000))).join(' to ');
