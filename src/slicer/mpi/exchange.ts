/** How the payloads of a collective get from the ranks' offers to a rank's buffer. */
import { Refused } from '../refusal';
import type { Blocks, Offer } from './blocks';
import { OPERATIONS, USER_OPERATION } from './constants';
import type { Datatype } from './datatype';
import type { Meeting, Part } from './meeting';
import type { Process } from './process';
import { type Reduction, reductionOf } from './reductions';

const offerOf = (part: Part): Offer => part.joining.offer as Offer;

/** Moves block `given` of one member's offer to block `taken` of another's buffer. */
export function move(from: Part, given: number, to: Part, into: Blocks, taken: number): void {
  const offer = offerOf(from);
  const bytes = offer.blocks.bytesOf(given);
  if (bytes === 0) return;
  const { owner } = to;
  const { world } = owner;
  if (bytes > into.bytesOf(taken)) {
    throw world.fault(`In ${to.meeting.name}, a block is longer than the buffer that receives it.`, [
      world.blame(to.site, `Rank ${owner.index} has room for ${into.bytesOf(taken)} bytes.`),
      world.blame(from.site, `Rank ${from.owner.index} sends it ${bytes} bytes.`),
    ]);
  }
  if (!into.hasData) return;
  const data = offer.dataOf(given);
  if (data) into.itemsOf(taken).write(owner, data);
  else owner.starve(from.site, to.site);
}

/** Gives whether all offers have their data. */
function demandAll({ bareSites }: Meeting, { owner, site }: Part): boolean {
  for (const bare of bareSites) owner.starve(bare, site);
  return bareSites.size === 0;
}

/** Takes block `given` of each member's offer. */
export function takeFromAll(meeting: Meeting, part: Part, into: Blocks, given: number): void {
  const { parts, largestBytes, totalBytes } = meeting;
  const fits = into.evenBytes !== undefined && largestBytes <= into.evenBytes;
  if (into.hasData ? !demandAll(meeting, part) : fits) return;
  // All that gather the same blocks can share one copy of them, end to end.
  if (into.whole && fits && offerOf(part).blocks.length === 1 && totalBytes === into.totalBytes) {
    into.whole.write(
      part.owner,
      meeting.once(() => concatenate(parts, totalBytes)),
    );
  } else for (let member = 0; member < parts.length; member++) move(parts[member], given, part, into, member);
}

function concatenate(parts: Part[], totalBytes: number): Uint8Array {
  const all = new Uint8Array(totalBytes);
  for (const [member, part] of parts.entries()) all.set(offerOf(part).data ?? [], (member * totalBytes) / parts.length);
  return all;
}

export function describeOperation(process: Process, operation: number): string {
  if (operation >= USER_OPERATION) return 'an operation of its own';
  const name = OPERATIONS[operation - 1];
  if (!name || name === 'REPLACE' || name === 'NO_OP') throw process.fault('with an operation that is not valid');
  return `MPI_${name}`;
}

export function requireReduction(process: Process, site: number, operation: number, { basic }: Datatype): Reduction {
  const reduction = basic && reductionOf(operation, basic);
  if (reduction) return reduction;
  const place = [process.world.blame(site)];
  const unsupported = (what: string) =>
    new Refused('unsupported', `The communication depends on a reduction ${what}, which the slicer cannot run.`, place);
  if (basic && !basic.scalar && basic.bytes > 8) throw unsupported('of numbers of more than 64 bits');
  throw process.world.fault(`${describeOperation(process, operation)} does not apply to this datatype.`, place);
}

/** In rank order. There are none if some lack their data. */
export function offersOf(meeting: Meeting, part: Part): Uint8Array[] {
  if (meeting.totalBytes === 0 || !demandAll(meeting, part)) return [];
  return meeting.once(() => meeting.parts.map((each) => offerOf(each).data as Uint8Array));
}

/**
 * The offers reduced in rank order: all of them, or with `keepsEach` the first one, the first two, and so on. There are
 * none if some lack their data.
 */
export function reduced(
  meeting: Meeting,
  part: Part,
  operation: number,
  type: Datatype,
  keepsEach: boolean,
): Uint8Array[] {
  if (meeting.totalBytes === 0) return [];
  const reduction = meeting.parts.length > 1 ? requireReduction(part.owner, part.site, operation, type) : undefined;
  if (!demandAll(meeting, part)) return [];
  return meeting.once(() => {
    const [first, ...rest] = meeting.parts.map((each) => offerOf(each).data as Uint8Array);
    const totals = [first.slice()];
    for (const next of rest) {
      if (keepsEach) totals.push(totals[totals.length - 1].slice());
      reduction?.(totals[totals.length - 1], next);
    }
    return totals;
  });
}
