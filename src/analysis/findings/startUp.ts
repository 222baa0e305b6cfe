/** A run that is mostly MPI's start-up, in which the program itself is a sliver of the first view. */
import { formatShare } from '../../model/quantities';
import type { Task } from '../../model/task';
import { formatDuration } from '../../model/time';
import { efficiency } from '../efficiency/efficiency';
import { hasEfficiency } from '../efficiency/model';
import { type Inquiry, timeWithin } from './finder';
import type { Finding } from './finding';

const MOST_OF_THE_RUN = 0.8;

export function* findStartUp({ trace, ranges, runNs, chosenLanes: lanes }: Inquiry): Task<Finding[]> {
  if (!hasEfficiency(trace)) return [];
  const { initToFinalize, initEndNs } = yield* efficiency(trace, { scope: { ranges: [], lanes } });
  if (initEndNs === undefined) return [];
  const window = initToFinalize ?? { startNs: initEndNs, endNs: trace.durationNs };
  const where = initToFinalize ? 'between MPI_Init and MPI_Finalize' : 'after MPI_Init';
  const ownNs = timeWithin(ranges, window);
  if (ownNs === 0 || 1 - ownNs / runNs < MOST_OF_THE_RUN) return [];
  return [
    {
      id: 'start-up',
      title: `Most of the run is start-up${initToFinalize ? ' and shutdown' : ''}`,
      share: 0,
      evidence: `Only ${formatDuration(ownNs)}, ${formatShare(ownNs / runNs)} of it, lies ${where}.`,
      advice: 'Take that part as the scope, or record a longer run.',
      view: { label: 'Show that part', window, range: window, lanes, settings: { scope: ['selection'] } },
    },
  ];
}
