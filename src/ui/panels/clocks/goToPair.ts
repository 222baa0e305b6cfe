import type { ClockPair, PairTimes, TraceInfo } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { keysOfLanes } from '../../state/lookups';
import { showRange } from '../../state/navigation';
import { select, selectMessage } from '../../state/selection';
import { setView, useApp } from '../../state/store';

export const delayOf = ({ causeNs, effectNs }: PairTimes): number => effectNs - causeNs;

/** Lanes of different hosts may have the same name, so each is then named with its host. */
export function namePair({ lanes, hosts = [] }: TraceInfo, { causeLane, effectLane }: ClockPair): string {
  return [causeLane, effectLane].map((lane) => hosts[lanes[lane].clock] || fullLaneName(lanes, lane)).join(' → ');
}

/** Shows a pair on the timeline, on the clocks that are in use there. */
export function goToPair(pair: ClockPair): void {
  const { trace } = useApp.getState();
  if (!trace) return;
  const { causeLane, effectLane } = pair;
  const { causeNs, effectNs } = trace.recorded ? pair.aligned : pair.recorded;
  const range = { startNs: Math.min(causeNs, effectNs), endNs: Math.max(causeNs, effectNs) };
  const lanes = keysOfLanes(trace.info, [Math.min(causeLane, effectLane), Math.max(causeLane, effectLane)]);
  if (pair.kind === 'message') {
    selectMessage(trace.info, { sendLane: causeLane, receiveLane: effectLane, sendNs: causeNs, receiveNs: effectNs });
    setView({ tab: 'clocks' });
  } else {
    select({ kind: 'range', ...range, lanes });
    setView({ top: lanes[0] });
  }
  showRange(range, 1.5);
}
