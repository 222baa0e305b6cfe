import type { Refused } from '../refusal';
import type { Offer } from './blocks';
import type { Communicator } from './communicator';
import type { Process } from './process';
import { describeRanks } from './rankRanges';
import { Request } from './request';
import { TRAVEL_NS } from './timing';

/** A meeting has room for each member from the start. */
const SLOT_BYTES = 8;

/** Whose entry a member must wait for. */
export type Awaits = 'nobody' | 'root' | 'all';

export interface Joining {
  awaits: Awaits;
  root?: number;
  /** What all members must agree on besides the call and the root, to follow the call's name in a sentence. */
  terms?: string;
  offer?: Offer;
  /** What it brings to the making of a communicator. */
  wish?: unknown;
  /** The members whose entry decides its time, if not all that it awaits. */
  neighbours?: number[];
  /** Takes the result. */
  collect?(meeting: Meeting, part: Part): void;
}

/** One rank's part in a collective. */
export class Part extends Request {
  readonly enterNs: number;

  constructor(
    owner: Process,
    readonly meeting: Meeting,
    readonly member: number,
    readonly joining: Joining,
  ) {
    super(owner, owner.rank.site);
    this.enterNs = owner.clockNs;
  }

  finish(status: number): void {
    this.joining.collect?.(this.meeting, this);
    this.meeting.dismiss(this.owner);
    this.report(status);
  }

  describe(): string {
    const { communicator, name } = this.meeting;
    const { awaits, root = 0 } = this.joining;
    const absent = awaits === 'root' ? [communicator.group.ranks[root]] : this.meeting.absent();
    return `${describeRanks(absent)} to call ${name}`;
  }
}

/** The n-th collective on a communicator. */
export class Meeting {
  /** By member. */
  readonly parts: Part[];
  first!: Part;
  /** The call sites whose payload this slice lacks. */
  readonly bareSites = new Set<number>();
  /** The largest block that is offered, or infinity if some offer's blocks differ. */
  largestBytes = 0;
  totalBytes = 0;
  private heldBytes = 0;
  private joined = 0;
  private dismissed = 0;
  private lastEnterNs = 0;
  private result?: { value: unknown };

  constructor(
    readonly communicator: Communicator,
    readonly name: string,
  ) {
    this.parts = new Array(communicator.size);
  }

  /** What the first member to ask works out for all. */
  once<Result>(make: () => Result): Result {
    this.result ??= { value: make() };
    return this.result.value as Result;
  }

  /** World ranks. */
  absent(): number[] {
    return [...this.communicator.group.ranks].filter((_, member) => !this.parts[member]);
  }

  /** Gives whether it was the last. */
  add(part: Part): boolean {
    const { parts } = this;
    const { awaits, root, offer } = part.joining;
    this.first ??= part;
    this.checkAgreement(part);
    parts[part.member] = part;
    this.lastEnterNs = Math.max(this.lastEnterNs, part.enterNs);
    if (offer) {
      if (!offer.data && offer.blocks.totalBytes > 0) this.bareSites.add(part.site);
      this.largestBytes = Math.max(this.largestBytes, offer.blocks.evenBytes ?? Infinity);
      this.totalBytes += offer.blocks.totalBytes;
      this.heldBytes += offer.heldBytes;
    }
    if (awaits === 'nobody') part.readyNs = 0;
    if (awaits === 'root' && root !== undefined && parts[root]) part.readyNs = parts[root].enterNs + TRAVEL_NS;
    if (part.member === root) {
      for (const other of parts) if (other?.joining.awaits === 'root') other.makeReady(part.enterNs + TRAVEL_NS);
    }
    if (++this.joined < this.communicator.size) return false;
    for (const each of parts) if (each.joining.awaits === 'all') each.makeReady(this.awaitedNs(each) + TRAVEL_NS);
    return true;
  }

  dismiss({ world: { budgets } }: Process): void {
    if (++this.dismissed < this.communicator.size) return;
    budgets.pending.give(this.dismissed);
    budgets.heldBytes.give(this.heldBytes + SLOT_BYTES * this.dismissed);
  }

  private awaitedNs({ joining: { neighbours }, enterNs }: Part): number {
    return (
      neighbours?.reduce((ns, member) => Math.max(ns, this.parts[member]?.enterNs ?? 0), enterNs) ?? this.lastEnterNs
    );
  }

  private checkAgreement(part: Part): void {
    const { joining } = this.first;
    const agrees = part.joining.root === joining.root && part.joining.terms === joining.terms;
    if (!agrees || part.owner.callName !== this.name) throw this.mismatch(part);
  }

  private mismatch(part: Part): Refused {
    const { world } = part.owner;
    const places = [this.first, part].map(({ owner, site, joining: { root, terms } }) => {
      const words = [world.sites[site].routine, terms, root !== undefined && `with root ${root}`];
      return world.blame(site, `Rank ${owner.index} calls ${words.filter(Boolean).join(' ')}.`);
    });
    return world.fault(`The ranks of ${this.communicator.name} disagree on their next collective call.`, places);
  }
}

export function join(process: Process, communicator: Communicator, joining: Joining): Part {
  const { world } = process;
  const member = process.memberOf(communicator);
  const number = communicator.nextCollective(member);
  let meeting = communicator.meetings.get(number);
  if (!meeting) {
    meeting = new Meeting(communicator, process.callName);
    world.budgets.heldBytes.take(SLOT_BYTES * communicator.size);
    communicator.meetings.set(number, meeting);
    world.openMeetings.add(meeting);
  }
  world.budgets.pending.take(1);
  const part = new Part(process, meeting, member, joining);
  if (meeting.add(part)) {
    communicator.meetings.delete(number);
    world.openMeetings.delete(meeting);
  }
  return part;
}
