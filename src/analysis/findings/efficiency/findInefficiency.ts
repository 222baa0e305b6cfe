import { stage, type Task } from '../../../model/task';
import { idealReplay } from '../../efficiency/idealReplay';
import { ACCEPTABLE, hasEfficiency } from '../../efficiency/model';
import type { Inquiry } from '../finder';
import type { Finding } from '../finding';
import { lowLoadBalance, lowOpenMp, lowSerialisation, lowTransfer } from './lowFactors';
import { findLowIpc } from './lowIpc';
import { type Part, partsOf } from './parts';
import type { Loss } from './repeats';

/** The part of the work that measuring the parts is. */
const PARTS_STAGE = 0.4;

/** The replay is the dear step, and neither of its factors can be low unless their product is. */
function* lowCommunication(inquiry: Inquiry, part: Part): Task<Finding[]> {
  const { runNs, useful, hybrid, ranks } = part.times;
  if (ranks.lane.length < 2 || (hybrid?.outsideMpi ?? useful).maxNs >= ACCEPTABLE * runNs) return [];
  const { idealNs, lacksRecords } = yield* idealReplay(inquiry.trace, { scope: part.scope });
  if (idealNs === undefined || lacksRecords) return [];
  return [...lowSerialisation(inquiry, part, idealNs), ...lowTransfer(inquiry, part, idealNs)];
}

/** Each low factor at its full cost, whatever other findings say. */
export function* findInefficiency(inquiry: Inquiry): Task<Loss[]> {
  if (!hasEfficiency(inquiry.trace)) return [];
  const parts = yield* stage(partsOf(inquiry), 0, PARTS_STAGE);
  const losses: Loss[] = [];
  for (const [done, part] of parts.entries()) {
    const found: Finding[] = [];
    const progress = PARTS_STAGE + ((1 - PARTS_STAGE) * done) / parts.length;
    const lowIpc = yield* stage(findLowIpc(inquiry, part), progress, progress);
    // A low IPC is the cause of the imbalance; and in a loop, `slow-rank` can tell imbalance from chance.
    if (lowIpc) found.push(lowIpc);
    else if (!part.study) found.push(...lowLoadBalance(inquiry, part));
    found.push(...(yield* stage(lowCommunication(inquiry, part), progress, progress)), ...lowOpenMp(inquiry, part));
    losses.push(...found.map((finding) => ({ finding, ranges: part.extent })));
  }
  return losses;
}
