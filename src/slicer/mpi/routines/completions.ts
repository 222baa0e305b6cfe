/** Waits, tests, and what a status says. */
import { isWanted } from '../buffer';
import { STATUS_BYTES, UNDEFINED } from '../constants';
import { elementsIn } from '../datatype';
import type { Process } from '../process';
import { BYTES_AT, CANCELLED_AT, Finished, Receive, type Request, type Slot, writeStatus } from '../request';
import { BLOCKS, type Body, type MpiRoutine, routine, STARTS } from '../signature';

const POLLED =
  'The program uses the answer of a test or probe. Here one fails only when no rank can go on; in a real run it may fail more often.';
const ORDERED = 'The program uses the order in which requests complete. Here that is their order in logical time.';

/** What a wait waits for, and a test asks about. */
interface Question {
  isThere(): boolean;
  /** Does the work of the call, once it is there. */
  answer(): void;
  /** Sets what a test gives if it is not. */
  deny?(): void;
  describe(): string;
}

export function poll(process: Process, flag: number, question: Question): boolean {
  if (isWanted(flag)) process.world.note(process.rank.site, 'order', POLLED);
  return process.wait({
    attempt() {
      if (!question.isThere()) return false;
      process.enter();
      question.answer();
      process.setInt(flag, 1);
      return process.leaveAfterWaiting();
    },
    giveUp() {
      process.failPoll();
      process.setInt(flag, 0);
      question.deny?.();
    },
    describe: question.describe,
  });
}

function waitUntil(process: Process, question: Question): boolean {
  process.enter();
  return process.wait({
    attempt() {
      if (!question.isThere()) return false;
      question.answer();
      return process.leaveAfterWaiting();
    },
    describe: question.describe,
  });
}

/** Undefined for a handle that is null or not active. */
function requestsAt(process: Process, count: number, handles: number): (Request | undefined)[] {
  const requests = [];
  for (let i = 0; i < process.checkCount(count); i++) requests.push(process.slotAt(handles + 4 * i)?.request);
  return requests;
}

function complete(process: Process, handleAt: number, status: number): void {
  const slot = process.slotAt(handleAt);
  if (!slot?.request) {
    writeStatus(process, status);
    return;
  }
  slot.request.finish(status);
  slot.request = undefined;
  if (!slot.start) process.release(handleAt);
}

const nthStatus = (statuses: number, index: number): number =>
  isWanted(statuses) ? statuses + STATUS_BYTES * index : 0;

function describeOpen({ world }: Process, requests: (Request | undefined)[]): string {
  const open = requests.filter((request) => request && !request.isReady) as Request[];
  const { routine: call, file, line } = world.sites[open[0].site];
  const others = open.length > 1 ? `, and ${open.length - 1} more` : '';
  return `${open[0].describe()} (${call} at ${file}:${line})${others}`;
}

function allOf(process: Process, count: number, handles: number, statuses: number): Question {
  const requests = requestsAt(process, count, handles);
  let [ready, readyNs] = [0, 0];
  return {
    isThere() {
      for (; ready < count && requests[ready]?.isReady !== false; ready++) {
        readyNs = Math.max(readyNs, requests[ready]?.readyNs ?? 0);
      }
      return ready === count;
    },
    answer() {
      process.lastUntil(readyNs);
      for (let i = 0; i < count; i++) complete(process, handles + 4 * i, nthStatus(statuses, i));
    },
    describe: () => describeOpen(process, requests),
  };
}

/** `take` gets the indices of those that are ready by the time the first is, the first first; none if none is active. */
function firstOf(process: Process, count: number, handles: number, take: (indices: number[]) => void): Question {
  const requests = requestsAt(process, count, handles);
  const readyNsOf = (index: number) => requests[index]?.readyNs ?? Infinity;
  const isIdle = requests.every((request) => !request);
  return {
    isThere: () => isIdle || requests.some((request) => request?.isReady),
    answer() {
      let first = 0;
      for (let i = 1; i < count; i++) if (readyNsOf(i) < readyNsOf(first)) first = i;
      process.lastUntil(isIdle ? 0 : readyNsOf(first));
      const indices = isIdle ? [] : [first];
      for (let i = 0; i < count; i++) if (i !== first && readyNsOf(i) <= process.clockNs) indices.push(i);
      take(indices);
    },
    describe: () => describeOpen(process, requests),
  };
}

function noteOrder(process: Process, count: number, outputs: number[]): void {
  if (count > 1 && outputs.some(isWanted)) process.world.note(process.rank.site, 'order', ORDERED);
}

/** `base` is the index of an array's first element. */
function anyOf(
  process: Process,
  count: number,
  handles: number,
  indexAt: number,
  status: number,
  base: number,
): Question {
  noteOrder(process, count, [indexAt, status]);
  const question = firstOf(process, count, handles, ([index]) => {
    process.setInt(indexAt, index === undefined ? UNDEFINED : index + base);
    if (index === undefined) writeStatus(process, status);
    else complete(process, handles + 4 * index, status);
  });
  return { ...question, deny: () => process.setInt(indexAt, UNDEFINED) };
}

function someOf(process: Process, [count, handles, countAt, indicesAt, statuses]: number[], base: number): Question {
  noteOrder(process, count, [countAt, indicesAt, statuses]);
  const question = firstOf(process, count, handles, (indices) => {
    indices.sort((a, b) => a - b);
    process.setInt(countAt, indices.length || UNDEFINED);
    process.setInts(
      indicesAt,
      indices.map((index) => index + base),
    );
    for (const [i, index] of indices.entries()) complete(process, handles + 4 * index, nthStatus(statuses, i));
  });
  return { ...question, deny: () => process.setInt(countAt, 0) };
}

function indexed(name: string, signature: string, bodyFrom: (base: number) => Body): MpiRoutine {
  return routine(name, signature, bodyFrom(0), { ...BLOCKS, fortran: routine(name, signature, bodyFrom(1), BLOCKS) });
}

const bytesOf = (process: Process, status: number): number => Number(process.memory.long(status + BYTES_AT));

const wholeOrUndefined = (count: number): number => (Number.isInteger(count) && count < 2 ** 31 ? count : UNDEFINED);

function activeSlot(process: Process, handleAt: number): Slot {
  const slot = process.slotAt(handleAt);
  if (!slot) throw process.fault('with MPI_REQUEST_NULL');
  return slot;
}

const SOME = 'count <>int[count] >int >int[count] >status[count]';

export const COMPLETIONS: MpiRoutine[] = [
  routine(
    'Wait',
    '<>int >status',
    (process, handle, status) => waitUntil(process, allOf(process, 1, handle, status)),
    BLOCKS,
  ),
  routine(
    'Waitall',
    'count <>int[count] >status[count]',
    (process, count, handles, statuses) => waitUntil(process, allOf(process, count, handles, statuses)),
    BLOCKS,
  ),
  routine(
    'Test',
    '<>int >int >status',
    (process, handle, flag, status) => poll(process, flag, allOf(process, 1, handle, status)),
    BLOCKS,
  ),
  routine(
    'Testall',
    'count <>int[count] >int >status[count]',
    (process, count, handles, flag, statuses) => poll(process, flag, allOf(process, count, handles, statuses)),
    BLOCKS,
  ),
  indexed(
    'Waitany',
    'count <>int[count] >int >status',
    (base) => (process, count, handles, index, status) =>
      waitUntil(process, anyOf(process, count, handles, index, status, base)),
  ),
  indexed(
    'Testany',
    'count <>int[count] >int >int >status',
    (base) => (process, count, handles, index, flag, status) =>
      poll(process, flag, anyOf(process, count, handles, index, status, base)),
  ),
  indexed(
    'Waitsome',
    SOME,
    (base) =>
      (process, ...values) =>
        waitUntil(process, someOf(process, values, base)),
  ),
  indexed('Testsome', SOME, (base) => (process, ...values) => {
    if (isWanted(values[2])) process.world.note(process.rank.site, 'order', POLLED);
    return poll(process, 0, someOf(process, values, base));
  }),
  routine(
    'Request_get_status',
    'int >int >status',
    (process, handle, flag, status) => {
      const slot = process.slotOf(handle);
      const request = slot?.request;
      return poll(process, flag, {
        isThere: () => request?.isReady ?? true,
        answer() {
          if (!slot || !request) return writeStatus(process, status);
          process.lastUntil(request.readyNs);
          request.finish(status);
          slot.request = new Finished(request);
        },
        describe: () => describeOpen(process, [request]),
      });
    },
    BLOCKS,
  ),
  routine(
    'Request_free',
    '<>int',
    (process, handleAt) => {
      process.enter();
      process.abandon(activeSlot(process, handleAt));
      process.release(handleAt);
      return process.leave();
    },
    STARTS,
  ),
  routine(
    'Cancel',
    '<int',
    (process, handleAt) => {
      process.enter();
      // As in Open MPI, a send is never cancelled.
      const { request } = activeSlot(process, handleAt);
      if (request instanceof Receive) request.cancel();
      return process.leave();
    },
    STARTS,
  ),
  routine(
    'Test_cancelled',
    '<status >int',
    (process, status, flag) => process.setInt(flag, process.memory.int(status + CANCELLED_AT)),
    { varies: 'order' },
  ),
  routine('Get_count', '<status int >int', (process, status, type, count) => {
    const { size } = process.type(type);
    return process.setInt(count, size === 0 ? 0 : wholeOrUndefined(bytesOf(process, status) / size));
  }),
  routine('Get_elements', '<status int >int', (process, status, type, count) =>
    process.setInt(count, wholeOrUndefined(elementsIn(process.type(type), bytesOf(process, status)))),
  ),
  routine('Get_elements_x', '<status int >long', (process, status, type, count) => {
    const elements = elementsIn(process.type(type), bytesOf(process, status));
    return process.setLong(count, Number.isNaN(elements) ? UNDEFINED : elements);
  }),
];
