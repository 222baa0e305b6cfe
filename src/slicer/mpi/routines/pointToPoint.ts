import { type Items, isWanted } from '../buffer';
import type { Communicator } from '../communicator';
import { ANY_SOURCE, ANY_TAG, MESSAGE_NO_PROC, NULL_HANDLE, PROC_NULL } from '../constants';
import type { Process } from '../process';
import { describeEnvelope, Message, Receive, type Request, type SendMode, Trivial, writeStatus } from '../request';
import { BLOCKS, type MpiRoutine, routine, STARTS, type Traits } from '../signature';
import { TRAVEL_NS } from '../timing';
import { poll } from './completions';

const PREPARES: Traits = { communicates: true, persistent: 'prepares' };

/** A checked envelope. `peer` counts within the communicator. */
interface Route {
  communicator: Communicator;
  peer: number;
  tag: number;
  site: number;
}

function routeOf(process: Process, peer: number, tag: number, handle: number, mayBeWild: boolean): Route {
  const communicator = process.communicator(handle);
  if (peer !== PROC_NULL && !(mayBeWild && peer === ANY_SOURCE)) process.checkRank(peer, communicator);
  if (tag < 0 && !(mayBeWild && tag === ANY_TAG)) throw process.fault(`with tag ${tag}`);
  return { communicator, peer, tag, site: process.rank.site };
}

function send(process: Process, items: Items, { communicator, peer, tag, site }: Route, mode: SendMode): Request {
  if (peer === PROC_NULL) return new Trivial(process);
  const { world } = process;
  world.budgets.pending.take(1);
  const message = new Message(process, site, communicator, process.memberOf(communicator), peer, tag, items, mode);
  const target = communicator.group.ranks[peer];
  world.tally.addSend(process.index, target, tag, items.bytes);
  world.recorder?.send(message, target);
  const receive = communicator.mailbox(peer).deliver(message);
  if (receive) receive.match(message);
  else world.processes[target].wake();
  return message;
}

/** Without `items`, it only claims a message for a later call. */
function receive(process: Process, items: Items | undefined, { communicator, peer, tag, site }: Route): Request {
  if (peer === PROC_NULL) return new Trivial(process);
  const member = process.memberOf(communicator);
  const request = new Receive(process, site, communicator, member, peer, tag, items);
  process.world.recorder?.post(process, request.id);
  const mailbox = communicator.mailbox(member);
  const message = mailbox.peek(peer, tag);
  if (message) {
    mailbox.take(message);
    request.match(message);
  } else mailbox.post(request);
  return request;
}

function startNow(process: Process, handleAt: number, start: () => Request): undefined {
  process.enter();
  process.keep(handleAt, { request: start(), start: undefined });
  process.leave();
}

function prepare(process: Process, handleAt: number, start: () => Request): undefined {
  process.enter();
  process.keep(handleAt, { request: undefined, start });
  process.leave();
}

/** The blocking, the non-blocking and the persistent form of a send or a receive. */
function forms(name: string, start: (process: Process, items: Items, route: Route) => Request): MpiRoutine[] {
  const receives = name === 'Recv';
  const envelope = `${receives ? 'receive' : 'send'}[count] count int int int int`;
  const later = (how: typeof prepare, title: string, traits: Traits) =>
    routine(
      title,
      `${envelope} >int`,
      (process, buffer, count, type, peer, tag, communicator, handleAt) => {
        const items = process.items(buffer, count, type);
        const route = routeOf(process, peer, tag, communicator, receives);
        return how(process, handleAt, () => start(process, items, route));
      },
      traits,
    );
  const blocking = routine(
    name,
    receives ? `${envelope} >status` : envelope,
    (process, buffer, count, type, peer, tag, communicator, status = 0) => {
      process.enter();
      const route = routeOf(process, peer, tag, communicator, receives);
      return process.waitFor(start(process, process.items(buffer, count, type), route), status);
    },
    BLOCKS,
  );
  return [blocking, later(startNow, `I${name.toLowerCase()}`, STARTS), later(prepare, `${name}_init`, PREPARES)];
}

const sends = (name: string, mode: SendMode): MpiRoutine[] =>
  forms(name, (process, items, route) => send(process, items, route, mode));

function exchange(process: Process, out: Items, to: Route, into: Items, from: Route, status: number): boolean {
  process.enter();
  const sending = send(process, out, to, 'standard');
  const receiving = receive(process, into, from);
  return process.wait({
    attempt() {
      if (!sending.isReady || !receiving.isReady) return false;
      process.lastUntil(Math.max(sending.readyNs, receiving.readyNs));
      receiving.finish(status);
      return process.leaveAfterWaiting();
    },
    describe: () => (receiving.isReady ? sending : receiving).describe(),
  });
}

function startPersistent(process: Process, count: number, handles: number): undefined {
  process.enter();
  for (let i = 0; i < process.checkCount(count); i++) {
    const slot = process.slotAt(handles + 4 * i);
    if (!slot?.start) throw process.fault('with a request that is not persistent');
    if (slot.request) throw process.fault('with a request that is still active');
    slot.request = slot.start();
  }
  process.leave();
}

/** With `flag` it may fail. With `claimAt` it takes the message out of the matching, and stores a handle for it there. */
function probe(process: Process, route: Route, status: number, flag?: number, claimAt?: number): boolean {
  const { communicator, peer, tag, site } = route;
  const mailbox = communicator.mailbox(process.memberOf(communicator));
  const isThere = () => peer === PROC_NULL || mailbox.peek(peer, tag) !== undefined;
  const answer = () => {
    const message = peer === PROC_NULL ? undefined : mailbox.peek(peer, tag);
    if (peer === ANY_SOURCE && isWanted(status)) process.world.heedWildcard(site, mailbox);
    writeStatus(process, status, message?.source ?? PROC_NULL, message?.tag, message?.bytes);
    process.lastUntil(message ? message.sendNs + TRAVEL_NS : 0);
    if (claimAt === undefined) return;
    if (message) process.keep(claimAt, { request: receive(process, undefined, route), start: undefined });
    else process.setInt(claimAt, MESSAGE_NO_PROC);
  };
  const describe = () => describeEnvelope(communicator.group.ranks[peer] ?? ANY_SOURCE, tag);
  if (flag !== undefined) return poll(process, flag, { isThere, answer, describe });
  process.enter();
  return process.wait({
    attempt() {
      if (!isThere()) return false;
      answer();
      return process.leaveAfterWaiting();
    },
    describe,
  });
}

function receiveClaimed(process: Process, items: Items, claimAt: number): Request {
  if (process.memory.int(claimAt) === MESSAGE_NO_PROC) {
    process.setInt(claimAt, NULL_HANDLE);
    return new Trivial(process);
  }
  const request = process.slotAt(claimAt)?.request;
  if (!(request instanceof Receive) || request.items) throw process.fault('with a message that is not valid');
  process.release(claimAt);
  request.items = items;
  request.receiveSite = process.rank.site;
  return request;
}

export const POINT_TO_POINT: MpiRoutine[] = [
  ...sends('Send', 'standard'),
  ...sends('Ssend', 'synchronous'),
  ...sends('Bsend', 'buffered'),
  ...sends('Rsend', 'standard'),
  ...forms('Recv', receive),
  routine(
    'Sendrecv',
    'send[count] count int int int receive[count] count int int int int >status',
    (process, out, outCount, outType, target, outTag, into, count, type, source, tag, communicator, status) =>
      exchange(
        process,
        process.items(out, outCount, outType),
        routeOf(process, target, outTag, communicator, false),
        process.items(into, count, type),
        routeOf(process, source, tag, communicator, true),
        status,
      ),
    { ...BLOCKS, sendsApart: true },
  ),
  routine(
    'Sendrecv_replace',
    'sendReceive[count] count int int int int int int >status',
    (process, buffer, count, type, target, outTag, source, tag, communicator, status) => {
      const items = process.items(buffer, count, type);
      const to = routeOf(process, target, outTag, communicator, false);
      return exchange(process, items, to, items, routeOf(process, source, tag, communicator, true), status);
    },
    BLOCKS,
  ),
  routine('Start', '<int', (process, handle) => startPersistent(process, 1, handle), {
    ...STARTS,
    persistent: 'starts',
  }),
  routine('Startall', 'count <int[count]', startPersistent, { ...STARTS, persistent: 'starts' }),
  routine(
    'Probe',
    'int int int >status',
    (process, source, tag, communicator, status) =>
      probe(process, routeOf(process, source, tag, communicator, true), status),
    BLOCKS,
  ),
  routine(
    'Iprobe',
    'int int int >int >status',
    (process, source, tag, communicator, flag, status) =>
      probe(process, routeOf(process, source, tag, communicator, true), status, flag),
    BLOCKS,
  ),
  routine(
    'Mprobe',
    'int int int >int >status',
    (process, source, tag, communicator, claimAt, status) =>
      probe(process, routeOf(process, source, tag, communicator, true), status, undefined, claimAt),
    BLOCKS,
  ),
  routine(
    'Improbe',
    'int int int >int >int >status',
    (process, source, tag, communicator, flag, claimAt, status) =>
      probe(process, routeOf(process, source, tag, communicator, true), status, flag, claimAt),
    BLOCKS,
  ),
  routine(
    'Mrecv',
    'receive[count] count int <>int >status',
    (process, buffer, count, type, claimAt, status) => {
      process.enter();
      return process.waitFor(receiveClaimed(process, process.items(buffer, count, type), claimAt), status);
    },
    BLOCKS,
  ),
  routine(
    'Imrecv',
    'receive[count] count int <>int >int',
    (process, buffer, count, type, claimAt, handleAt) =>
      startNow(process, handleAt, () => receiveClaimed(process, process.items(buffer, count, type), claimAt)),
    STARTS,
  ),
];
