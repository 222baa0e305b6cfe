/** The search by the order of calls reads only a few lanes, so those are brought to the first process. */
import { findStructure } from '../../analysis/loops/findStructure';
import { type ActiveLane, activeLanes, tellingLanes } from '../../analysis/loops/laneSearch';
import { flushRanges } from '../../analysis/phases/flushes';
import { Arena } from '../../model/columns';
import { takeRows } from '../../model/cut/takeRows';
import { joinRanges } from '../../model/scope';
import { stableOrder } from '../../model/search';
import { type LaneBatch, MESSAGE_SCHEMA, type Messages, SPAN_SCHEMA, type Trace } from '../../model/trace';
import { runInSlices } from '../jobs';
import type { Team } from './team';

/** What one share has of a lane: perhaps its spans, and its sends to the share's ranks. */
type LaneCalls = Pick<LaneBatch, 'rows' | 'spans' | 'sent'>;

function joinSends(tables: Messages[]): Messages {
  const arena = new Arena(false);
  const all = arena.batch(
    MESSAGE_SCHEMA,
    tables.reduce((sum, { peer }) => sum + peer.length, 0),
  );
  let at = 0;
  for (const table of tables) {
    for (const key of Object.keys(MESSAGE_SCHEMA) as (keyof Messages)[]) all[key].set(table[key], at);
    at += table.peer.length;
  }
  return takeRows(MESSAGE_SCHEMA, all, stableOrder(all.sendNs), arena);
}

/** In an order from which the search chooses the same lanes again. */
function sampleOf(trace: Trace, active: ActiveLane[]): number[] {
  if (active.length === 0) return [];
  const { first, middle, last, busiest } = tellingLanes(trace, active);
  const isOther = ![first, middle, last].includes(busiest);
  return [...new Set([first, ...(isOther ? [busiest] : []), middle, last])].map(({ lane }) => lane);
}

/** The boundaries of the loops' iterations, which are the same in all processes and for any number of them. */
export async function findLoops(share: Trace, team: Team): Promise<Float64Array[]> {
  const whole = { startNs: 0, endNs: share.durationNs };
  const told = await team.tellAll({
    active: activeLanes(share, [...share.lanes.keys()], whole),
    flushes: flushRanges(share, {}),
  });
  const lanes = sampleOf(
    share,
    told.flatMap(({ active }) => active),
  );
  const own = lanes.map((lane): LaneCalls => {
    const { rows, spans, sent } = share.batches[lane];
    return { rows, spans, sent };
  });
  const gathered = await team.swap(told.map((_, receiver) => (receiver === 0 ? own : [])));
  let boundariesNs: Float64Array[] = [];
  if (team.index === 0) {
    // Its own other lanes are left out, since which those are depends on the number of processes.
    const none = new Arena(false);
    const empty = { rows: [], spans: { ...none.batch(SPAN_SCHEMA, 0), site: new Int32Array(0) }, sent: joinSends([]) };
    const batches = share.batches.map((batch): LaneBatch => ({ ...batch, ...empty }));
    for (const [i, lane] of lanes.entries()) {
      const pieces = gathered.map((calls) => calls[i]);
      const owned = pieces.find(({ rows }) => rows.length > 0);
      batches[lane] = { ...batches[lane], ...owned, sent: joinSends(pieces.map(({ sent }) => sent)) };
    }
    const flushes = joinRanges(told.flatMap((each) => each.flushes));
    const search = findStructure({ ...share, batches }, { scope: { lanes }, method: 'sequence' }, flushes);
    boundariesNs = (await runInSlices(search, new AbortController().signal)).loops.map((loop) => loop.boundariesNs);
  }
  return (await team.tellAll(boundariesNs))[0];
}
