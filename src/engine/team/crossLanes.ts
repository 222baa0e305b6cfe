/** What joins the lanes of different processes: messages, and the roots of collectives. */
import type { BuiltLane } from '../../model/build/laneBuilder';
import { Arena } from '../../model/columns';
import { takeRows } from '../../model/cut/takeRows';
import { ownerOf } from '../../model/lanes';
import { pushTo } from '../../model/lists';
import { MESSAGE_SCHEMA, type Messages, NONE, type Trace } from '../../model/trace';

/** Some of a lane's sends, with what `LooseEnds` says of them. */
export interface Sends {
  lane: number;
  sent: Messages;
  postNs: Float64Array;
  cancelledSends: number[];
}

function sendsAt({ lane, batch, ends }: BuiltLane, rows: number[], cancelled: Set<number>, arena: Arena): Sends {
  return {
    lane,
    sent: takeRows(MESSAGE_SCHEMA, batch.sent, rows, arena),
    postNs: Float64Array.from(ends.postNs.length > 0 ? rows : [], (row) => ends.postNs[row]),
    cancelledSends: cancelled.size > 0 ? [...rows.keys()].filter((i) => cancelled.has(rows[i])) : [],
  };
}

function setSends({ batch, ends }: BuiltLane, { sent, postNs, cancelledSends }: Sends): void {
  batch.sent = sent;
  Object.assign(ends, { postNs, cancelledSends });
}

/** By share: the sends to its ranks, which it can match as in a whole trace. `built` is by lane. */
export function takeSends(built: BuiltLane[], takers: Int32Array, shares: number): Sends[][] {
  const arena = new Arena(false);
  const outgoing = Array.from({ length: shares }, (): Sends[] => []);
  for (const own of built) {
    const { peer } = own.batch.sent;
    const cancelled = new Set(own.ends.cancelledSends);
    const byTaker = new Map<number, number[]>();
    for (let row = 0; row < peer.length; row++) pushTo(byTaker, takers[peer[row]], row);
    for (const [taker, rows] of byTaker) outgoing[taker].push(sendsAt(own, rows, cancelled, arena));
  }
  return outgoing;
}

/** In place of the share's own sends. */
export function putSends(built: BuiltLane[], incoming: Sends[]): void {
  const arena = new Arena(false);
  for (const own of built) setSends(own, sendsAt(own, [], new Set(), arena));
  for (const sends of incoming) setSends(built[sends.lane], sends);
}

/** The communicator, instance and root of the collectives whose root is in this share. `recorded` is by lane. */
export function rootClaims({ lanes, batches }: Pick<Trace, 'lanes' | 'batches'>, recorded: Int32Array[]): Int32Array {
  const claims: number[] = [];
  for (const [lane, { collectives }] of batches.entries()) {
    const owner = ownerOf(lanes, lane);
    recorded[lane].forEach((root, row) => {
      if (root === owner) claims.push(collectives.communicator[row], collectives.instance[row], root);
    });
  }
  return Int32Array.from(claims);
}

/** Tells all members of a collective its root, where only the root recorded it. */
export function fillRoots({ batches }: Trace, recorded: Int32Array[], claims: Int32Array[]): void {
  /** By communicator + 1, then by instance. */
  const roots: number[][] = [];
  for (const told of claims) {
    for (let at = 0; at < told.length; at += 3) {
      roots[told[at] + 1] ??= [];
      roots[told[at] + 1][told[at + 1]] = told[at + 2];
    }
  }
  for (const [lane, { collectives }] of batches.entries()) {
    const { root, communicator, instance } = collectives;
    for (let row = 0; row < root.length; row++) {
      if (recorded[lane][row] !== NONE || communicator[row] === NONE) continue;
      root[row] = roots[communicator[row] + 1]?.[instance[row]] ?? root[row];
    }
  }
}
