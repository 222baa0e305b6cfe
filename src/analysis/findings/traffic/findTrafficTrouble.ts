import { stage, type Task } from '../../../model/task';
import type { Inquiry } from '../finder';
import type { Finding } from '../finding';
import { findHeavyRank, findHotSpot } from './hotSpot';
import { findSmallMessages } from './smallMessages';

export function* findTrafficTrouble(inquiry: Inquiry): Task<Finding[]> {
  const { trace, runNs } = inquiry;
  if (trace.timeAxis !== 'real') return trace.rankCount < 2 ? [] : yield* findHeavyRank(inquiry);
  if (trace.rankCount < 2 || runNs === 0) return [];
  const small = yield* stage(findSmallMessages(inquiry), 0, 0.5);
  // A rank that is swamped by small messages is the same fault from the other end.
  return small.length > 0 ? small : yield* stage(findHotSpot(inquiry), 0.5, 1);
}
