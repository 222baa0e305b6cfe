import { Refused } from '../refusal';
import type { Memory } from '../run/memory';
import type { Rank } from '../run/rank';
import { Items, isWanted } from './buffer';
import { Communicator } from './communicator';
import { COMM_NULL, COMM_SELF, NULL_HANDLE } from './constants';
import type { Datatype } from './datatype';
import type { Group } from './group';
import type { Operands } from './ownOperations';
import { Receive, type Request, type Slot } from './request';
import { CALL_NS, COMPUTE_NS, PAUSE_NS } from './timing';
import type { World } from './world';

/** The rest of a call that may have to wait. */
export interface Waiting {
  /** Completes the call if it can. It is tried again whenever something has happened to the rank. */
  attempt(): boolean;
  /** What it waits for, to follow "waits for". */
  describe(): string;
  /** Completes a test or a probe with the answer no. */
  giveUp?(): void;
}

export function processOf(rank: Rank): Process {
  return rank.state(outsideJob);
}

function outsideJob(): Process {
  throw new Error('MPI is called outside a job.');
}

/** What MPI knows of one rank. */
export class Process {
  readonly index: number;
  readonly memory: Memory;
  clockNs = 0;
  stage: 'new' | 'initialized' | 'finalized' = 'new';
  waiting: Waiting | undefined = undefined;
  isScheduled = false;
  hasEnded = false;
  /** It needs a payload that this slice lacks, and runs no further. */
  isStarved = false;
  /** Its tests and probes that have failed since it last did anything else. */
  idlePolls = 0;
  /** How many more may fail without a pause. */
  quickFailures = 0;
  callsLeft = 0;
  operands: Operands | undefined = undefined;
  private readonly idleSites: number[] = [];
  private leastEndNs = 0;
  private gapNs = 0;
  private lastId = 0;
  private readonly slots: (Slot | undefined)[] = [undefined, undefined];
  private readonly freeHandles: number[] = [];
  /** Receives that the program will not wait for. */
  private orphans: Request[] = [];
  private self?: Communicator;

  constructor(
    readonly rank: Rank,
    readonly world: World,
  ) {
    this.index = rank.index;
    this.memory = rank.memory;
    rank.setState(outsideJob, this);
  }

  get callName(): string {
    return this.world.sites[this.rank.site].routine;
  }

  nextId(): number {
    return ++this.lastId;
  }

  /** `what` follows "Rank 3 calls MPI_Send". */
  fault(what: string): Refused {
    return this.world.fault(`Rank ${this.index} calls ${this.callName} ${what}.`, [this.world.blame(this.rank.site)]);
  }

  /** Operands are left over after a non-blocking reduction, or if slicing could not follow the function. */
  requireApplied(): void {
    if (!this.operands) return;
    const message = "The communication depends on an operation of the program's own, which the slicer cannot run here.";
    throw new Refused('unsupported', message, [this.world.blame(this.operands.site)]);
  }

  enter(): void {
    this.requireApplied();
    this.world.fruitlessPolls = 0;
    if (this.idlePolls > 0) this.idlePolls = this.quickFailures = this.idleSites.length = 0;
    this.openSpan();
  }

  /** Ends a call that never waits. */
  leave(): undefined {
    this.closeSpan(PAUSE_NS);
  }

  /** Ends a call that may have waited. */
  leaveAfterWaiting(): true {
    if (this.orphans.length > 0) this.finishOrphans();
    this.closeSpan(COMPUTE_NS);
    return true;
  }

  /** A rank that spins leaves one span for each call in its loop, however often it goes round. */
  failPoll(): void {
    this.idlePolls++;
    this.world.fruitlessPolls++;
    if (this.idleSites.includes(this.rank.site)) return;
    this.idleSites.push(this.rank.site);
    this.openSpan();
    this.closeSpan(COMPUTE_NS);
  }

  advanceTo(ns: number): void {
    if (ns > this.clockNs) this.clockNs = ns;
  }

  /** Lets the call last until `ns`, and no less than any call does. */
  lastUntil(ns: number): void {
    this.advanceTo(Math.max(ns, this.leastEndNs));
  }

  /** Gives what a routine that `blocks` must: whether the rank is to pause. */
  wait(waiting: Waiting): boolean {
    if (waiting.attempt()) {
      if (--this.callsLeft > 0) return this.isStarved;
      this.world.schedule(this);
    } else if (waiting.giveUp && this.quickFailures > 0) {
      this.quickFailures--;
      waiting.giveUp();
      return false;
    } else this.waiting = waiting;
    return true;
  }

  /** Ends the call once the request is ready. */
  waitFor(request: Request, status: number): boolean {
    return this.wait({
      attempt: () => {
        if (!request.isReady) return false;
        this.lastUntil(request.readyNs);
        request.finish(status);
        return this.leaveAfterWaiting();
      },
      describe: () => request.describe(),
    });
  }

  wake(): void {
    if (this.waiting) this.world.schedule(this);
  }

  starve(sendSite: number, receiveSite: number): void {
    this.isStarved = true;
    this.world.lacks.set(`${sendSite} ${receiveSite}`, { sendSite, receiveSite });
  }

  /** Stores a handle for the slot at `address`. */
  keep(address: number, slot: Slot): void {
    if (!isWanted(address)) {
      this.abandon(slot);
      return;
    }
    this.world.budgets.pending.take(1);
    const handle = this.freeHandles.pop() ?? this.slots.length;
    this.slots[handle] = slot;
    this.memory.setInt(address, handle);
  }

  /** Undefined for a null handle. */
  slotAt(address: number): Slot | undefined {
    return this.slotOf(this.memory.int(address));
  }

  slotOf(handle: number): Slot | undefined {
    const slot = this.slots[handle];
    if (!slot && handle !== NULL_HANDLE) throw this.fault('with a request that is not valid');
    return slot;
  }

  release(address: number): void {
    const handle = this.memory.int(address);
    this.world.budgets.pending.give(1);
    this.slots[handle] = undefined;
    this.freeHandles.push(handle);
    this.memory.setInt(address, NULL_HANDLE);
  }

  abandon({ request }: Slot): void {
    if (request instanceof Receive) this.orphans.push(request);
  }

  communicator(handle: number): Communicator {
    const { world } = this;
    if (handle === COMM_SELF) {
      this.self ??= new Communicator(handle, handle, 'MPI_COMM_SELF', world.groups.of(Int32Array.of(this.index)));
      return this.self;
    }
    const communicator = world.communicators[handle];
    if (communicator?.group.has(this.index)) return communicator;
    throw this.fault(handle === COMM_NULL ? 'with MPI_COMM_NULL' : 'with a communicator that is not valid');
  }

  memberOf({ group }: Communicator): number {
    return group.positionOf(this.index);
  }

  checkRank(rank: number, { size }: { size: number }, role = 'rank'): number {
    if (rank >= 0 && rank < size) return rank;
    throw this.fault(`with ${role} ${rank}, where the ranks go from 0 to ${size - 1}`);
  }

  checkCount(count: number): number {
    if (count < 0) throw this.fault(`with a count of ${count}`);
    return count;
  }

  group(handle: number): Group {
    const group = this.world.groups.find(handle);
    if (!group) throw this.fault('with a group that is not valid');
    return group;
  }

  type(handle: number): Datatype {
    const type = this.world.types.find(handle);
    if (!type) throw this.fault('with a datatype that is not valid');
    return type;
  }

  items(buffer: number, count: number, type: number): Items {
    return new Items(buffer, this.checkCount(count), this.type(type));
  }

  ints(address: number, count: number): Int32Array {
    return new Int32Array(this.memory.bytes(address, 4 * this.checkCount(count)).slice().buffer);
  }

  setInt(address: number, value: number | boolean): undefined {
    if (isWanted(address)) this.memory.setInt(address, Number(value));
  }

  setLong(address: number, value: number): undefined {
    if (isWanted(address)) this.memory.setLong(address, value);
  }

  /** At most `room` of them. */
  setInts(address: number, values: ArrayLike<number | boolean>, room = values.length): undefined {
    if (!isWanted(address)) return;
    for (let i = 0; i < Math.min(room, values.length); i++) this.memory.setInt(address + 4 * i, Number(values[i]));
  }

  private openSpan(): void {
    if (this.stage === 'finalized') throw this.fault('after MPI_Finalize');
    this.clockNs += this.gapNs;
    this.leastEndNs = this.clockNs + CALL_NS;
    this.world.recorder?.enter(this);
  }

  private closeSpan(gapNs: number): void {
    this.advanceTo(this.leastEndNs);
    this.gapNs = gapNs;
    this.world.recorder?.leave(this);
  }

  /** In order, so that each is looked at about once. */
  private finishOrphans(): void {
    const firstOpen = this.orphans.findIndex((request) => !request.isReady);
    for (const request of this.orphans.splice(0, firstOpen < 0 ? Infinity : firstOpen)) {
      this.lastUntil(request.readyNs);
      request.finish(0);
    }
  }
}
