import type { Blame } from '../../model/prediction';
import { type Items, isWanted } from './buffer';
import type { Communicator } from './communicator';
import { ANY_SOURCE, ANY_TAG, PROC_NULL } from './constants';
import { EAGER_BYTES } from './limits';
import type { Process } from './process';
import { TRAVEL_NS } from './timing';

/** Where a status keeps what is not public. */
export const CANCELLED_AT = 12;
export const BYTES_AT = 16;

export function writeStatus({ memory }: Process, status: number, source = ANY_SOURCE, tag = ANY_TAG, bytes = 0): void {
  if (!isWanted(status)) return;
  memory.fill(status, 0, BYTES_AT);
  memory.setInt(status, source);
  memory.setInt(status + 4, tag);
  memory.setLong(status + BYTES_AT, bytes);
}

export const describeEnvelope = (source: number, tag: number): string =>
  `a message from ${source === ANY_SOURCE ? 'any rank' : `rank ${source}`} with ${tag === ANY_TAG ? 'any tag' : `tag ${tag}`}`;

/** Something that a rank has started. Other ranks make it ready, and its own rank then finishes it. */
export abstract class Request {
  /** When it can be finished, or infinity while that is not known. */
  readyNs = Infinity;

  constructor(
    readonly owner: Process,
    /** Of the call that started it or, if it is persistent, that prepared it. */
    readonly site: number,
  ) {}

  get isReady(): boolean {
    return this.readyNs < Infinity;
  }

  makeReady(ns: number): void {
    this.readyNs = ns;
    this.owner.wake();
  }

  /** Called once, within a call that has lasted until `readyNs`. */
  abstract finish(status: number): void;

  /** What it waits for, to follow "waits for". */
  abstract describe(): string;

  /** Says what `finish` would. */
  report(status: number): void {
    writeStatus(this.owner, status);
  }
}

/** One that has nothing to wait for, such as a send to `MPI_PROC_NULL`. */
export class Trivial extends Request {
  constructor(owner: Process) {
    super(owner, owner.rank.site);
    this.readyNs = 0;
  }

  finish(status: number): void {
    this.report(status);
  }

  describe(): string {
    return 'nothing';
  }

  override report(status: number): void {
    writeStatus(this.owner, status, PROC_NULL);
  }
}

/** One whose result the program has looked at, and whose handle it has yet to give back. */
export class Finished extends Trivial {
  private readonly original: Request;

  constructor(request: Request) {
    super(request.owner);
    this.original = request instanceof Finished ? request.original : request;
  }

  override report(status: number): void {
    this.original.report(status);
  }
}

export type SendMode = 'standard' | 'synchronous' | 'buffered';

/** A send, and its envelope on the way. */
export class Message extends Request {
  readonly id: number;
  readonly sendNs: number;
  readonly bytes: number;
  readonly awaitsReceive: boolean;
  readonly data: Uint8Array | undefined;
  isGone = false;
  next: Message | undefined = undefined;
  last: Message | undefined = undefined;

  /** `source` and `target` count within the communicator. */
  constructor(
    owner: Process,
    site: number,
    readonly communicator: Communicator,
    readonly source: number,
    readonly target: number,
    readonly tag: number,
    items: Items,
    private readonly mode: SendMode,
  ) {
    super(owner, site);
    this.id = owner.nextId();
    this.sendNs = owner.clockNs;
    this.bytes = items.bytes;
    this.data = items.read(owner);
    this.awaitsReceive = mode === 'synchronous' || (mode === 'standard' && items.bytes > EAGER_BYTES);
    if (!this.awaitsReceive) this.readyNs = 0;
  }

  finish(status: number): void {
    this.report(status);
  }

  describe(): string {
    const why = this.mode === 'standard' ? `, since a send of more than ${EAGER_BYTES / 1024} kB is not buffered` : '';
    const target = this.communicator.group.ranks[this.target];
    return `rank ${target} to receive ${this.bytes.toLocaleString('en')} bytes with tag ${this.tag}${why}`;
  }
}

export class Receive extends Request {
  readonly id: number;
  readonly postNs: number;
  message: Message | undefined = undefined;
  isGone = false;
  next: Receive | undefined = undefined;
  last: Receive | undefined = undefined;
  /** After a matched probe, `items` and `receiveSite` are those of the call that takes the message. */
  receiveSite: number;

  /** `member` is the owner's rank in the communicator. */
  constructor(
    owner: Process,
    site: number,
    readonly communicator: Communicator,
    readonly member: number,
    readonly source: number,
    readonly tag: number,
    public items: Items | undefined,
  ) {
    super(owner, site);
    this.id = owner.nextId();
    this.postNs = owner.clockNs;
    this.receiveSite = site;
  }

  match(message: Message): void {
    this.message = message;
    const leaveNs = message.awaitsReceive ? Math.max(message.sendNs, this.postNs) : message.sendNs;
    if (message.awaitsReceive) message.makeReady(leaveNs + TRAVEL_NS);
    this.makeReady(leaveNs + TRAVEL_NS);
  }

  cancel(): void {
    if (this.isReady) return;
    this.communicator.mailbox(this.member).withdraw(this);
    this.owner.world.recorder?.cancel(this.owner, this.id);
    this.readyNs = 0;
  }

  finish(status: number): void {
    const { owner, message, items } = this;
    const { world } = owner;
    this.report(status);
    if (!message || !items) return;
    if (message.bytes > items.bytes) throw this.truncation(message, items);
    if (items.hasData && message.bytes > 0) {
      if (this.source === ANY_SOURCE) world.heedWildcard(this.site, this.communicator.mailbox(this.member));
      if (message.data) items.write(owner, message.data);
      else owner.starve(message.site, this.receiveSite);
    }
    world.tally.received++;
    world.budgets.pending.give(1);
    world.budgets.heldBytes.give(message.data?.length ?? 0);
    world.recorder?.receive(owner, message, this.id);
  }

  override report(status: number): void {
    if (!isWanted(status)) return;
    const { owner, message } = this;
    writeStatus(owner, status, message?.source, message?.tag, message?.bytes);
    if (!message) owner.memory.setInt(status + CANCELLED_AT, 1);
    if (this.source === ANY_SOURCE) owner.world.heedWildcard(this.site, this.communicator.mailbox(this.member));
  }

  describe(): string {
    return describeEnvelope(this.communicator.group.ranks[this.source] ?? ANY_SOURCE, this.tag);
  }

  private truncation(message: Message, items: Items): Error {
    const { owner } = this;
    const places: Blame[] = [
      owner.world.blame(this.receiveSite, `Rank ${owner.index} has room for ${items.bytes} bytes.`),
      owner.world.blame(
        message.site,
        `Rank ${message.owner.index} sends ${message.bytes} bytes with tag ${message.tag}.`,
      ),
    ];
    return owner.world.fault('A message is longer than the buffer that receives it.', places);
  }
}

/** What a handle stands for. A persistent one can `start` again and again, and has no `request` in between. */
export interface Slot {
  request: Request | undefined;
  start: (() => Request) | undefined;
}
