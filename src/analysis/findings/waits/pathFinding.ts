/** A region that the critical path spends longer in than the mean rank does. */
import { formatShare } from '../../../model/quantities';
import type { TimeRange } from '../../../model/scope';
import type { Task } from '../../../model/task';
import { formatDuration } from '../../../model/time';
import { criticalPath } from '../../waits/criticalPath';
import type { Inquiry } from '../finder';
import type { Finding } from '../finding';
import { isCall, laneNames, nameText } from '../wording';
import { around, LEAST_BLAMED_SHARE, LEAST_SPREAD_SHARE } from './patternFindings';

/** A lane that has this much of a region's time on the path is to blame for it. */
const LEAST_PART = 0.7;

/** What other findings have left. */
interface Unexplained {
  ranges: TimeRange[];
  /** Of waiting. Without any, imbalance only means that ranks have different jobs. */
  share: number;
  blamedNames: number[];
}

export function* pathFinding(
  { trace, runNs }: Inquiry,
  { ranges, share: mostShare, blamedNames }: Unexplained,
): Task<Finding[]> {
  if (mostShare < LEAST_BLAMED_SHARE) return [];
  const { regions } = yield* criticalPath(trace, { scope: { ranges } });
  const [region] = regions
    .filter(({ name }) => ['compute', 'io'].includes(trace.names[name]?.category) && !blamedNames.includes(name))
    .sort((a, b) => b.imbalanceNs - a.imbalanceNs);
  if (!region) return [];
  const { name, ns, meanNs, imbalanceNs, lane, laneNs, longest } = region;
  const share = Math.min(mostShare, imbalanceNs / runNs);
  const isOnOne = laneNs >= LEAST_PART * ns && trace.rankCount > 2;
  if (share < (isOnOne ? LEAST_BLAMED_SHARE : LEAST_SPREAD_SHARE)) return [];
  const isUnnamed = trace.names[name].category === 'compute' && !isCall(trace, lane, name);
  const what = isUnnamed ? 'computation' : nameText(trace, name);
  const who = laneNames(trace, [lane]);
  const times = `${formatDuration(ns)} in it, and the mean rank ${formatDuration(meanNs)}`;
  return [
    {
      id: 'critical-path',
      title: `Uneven ${what} lengthens the critical path`,
      share,
      evidence: `The path spends ${times}; ${formatShare(laneNs / ns)} of that is on ${who}. The other ranks wait for it.`,
      advice: isOnOne
        ? `Shorten it on ${who}, or share it out: only work on the path shortens the run.`
        : 'The slowest rank changes, so totals by rank hide this. Even out each step, or synchronise less often.',
      view: {
        label: 'Show the path',
        window: around(longest, 2),
        range: { startNs: longest.startNs, endNs: longest.endNs },
        lanes: [longest.lane],
        panel: 'waits',
        settings: { showCriticalPath: ['1'], waitsPart: ['path'] },
      },
    },
  ];
}
