/**
 * Tests events by their thread. Looking up the occupant of each event would jump through a CPU's spans once for every
 * class, so the turns of the wanted threads are listed once for the CPU, and each class is walked beside that list.
 */
import { firstAtLeast } from '../../../model/search';
import { isSystemThread, rowsOfRole } from '../../../model/system';
import type { Trace } from '../../../model/trace';
import { columnOfRole, type Source } from '../sources';
import { occupantId } from '../threads';
import { all, any, byId, not, type Test } from './tests';

/** A turn holds the instants after its start, up to and with its end. */
interface Turns {
  startNs: number[];
  endNs: number[];
}

function turnsOf(trace: Trace, cpu: number, passes: (tid: number) => boolean): Turns {
  const turns: Turns = { startNs: [], endNs: [] };
  const { startNs, endNs, name } = trace.batches[cpu].spans;
  const verdicts = new Map<number, boolean>();
  for (const { first, end } of rowsOfRole(trace, trace.batches[cpu], 'occupant')) {
    for (let span = first; span < end; span++) {
      if (!verdicts.has(name[span])) verdicts.set(name[span], passes(occupantId(trace, name[span])));
      if (!verdicts.get(name[span])) continue;
      // No earlier turn claims the instant at which the first one starts.
      turns.startNs.push(span === first ? startNs[span] - 0.25 : startNs[span]);
      turns.endNs.push(endNs[span]);
    }
  }
  return turns;
}

function during(timeNs: Float64Array, { startNs, endNs }: Turns): Test {
  if (endNs.length === 0) return false;
  return (from, to, mask) => {
    let turn = 0;
    for (let row = from; row < to; row++) {
      const ns = timeNs[row];
      if (ns > endNs[turn] && ++turn < endNs.length && ns > endNs[turn]) turn = firstAtLeast(endNs, ns, turn);
      if (turn === endNs.length) return;
      if (ns > startNs[turn]) mask[(row - from) >>> 5] |= 1 << (row - from);
    }
  };
}

/** `onHost` gives the test of a thread's id on one host, or nothing if none there would pass. */
export function byThread(
  trace: Trace,
  onHost: (clock: number) => ((tid: number) => boolean) | undefined,
): (source: Source) => Test {
  const turnsOfLane = new Map<number, Turns>();
  return (source) => {
    const lane = trace.lanes[source.lane];
    const passes = onHost(lane.clock);
    if (!passes) return false;
    if (!turnsOfLane.has(source.lane)) turnsOfLane.set(source.lane, turnsOf(trace, source.lane, passes));
    const implied = isSystemThread(lane)
      ? passes(lane.id as number)
      : during(source.timeNs, turnsOfLane.get(source.lane) as Turns);
    const recorded = columnOfRole(source, 'thread');
    if (!recorded) return implied;
    const isMissing = not(byId(recorded, () => true));
    return any([byId(recorded, passes), all([isMissing, implied])]);
  };
}
