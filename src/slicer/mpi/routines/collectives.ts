import { collectiveOperation } from '../../../model/mpi';
import { NO_DATA } from '../../ir/routine';
import { type Blocks, evenBlocks, Offer, oneBlock, unevenBlocks } from '../blocks';
import type { Communicator } from '../communicator';
import { IN_PLACE, NULL_HANDLE, PROC_NULL, USER_OPERATION } from '../constants';
import { describeOperation, move, offersOf, reduced, takeFromAll } from '../exchange';
import { type Joining, join } from '../meeting';
import { neighbourhoodOf } from '../neighbours';
import { leaveOperands } from '../ownOperations';
import type { Process } from '../process';
import { BLOCKS, type MpiRoutine, routine, STARTS } from '../signature';

/**
 * One rank's call. `sentBytes` and `receivedBytes` are counted as Score-P does, once for each rank that they reach or
 * come from.
 */
interface Plan extends Joining {
  gives?: Blocks;
  sentBytes: number;
  receivedBytes: number;
}

type Planner = (process: Process, communicator: Communicator, values: number[]) => Plan;

/** The blocking and the non-blocking form. The signature lacks the communicator, which comes last. */
function collective(name: string, signature: string, planner: Planner): MpiRoutine[] {
  const operation = collectiveOperation(name);
  const length = signature.split(' ').filter(Boolean).length;
  const start = (process: Process, values: number[]) => {
    process.enter();
    const communicator = process.communicator(values[length]);
    const plan = planner(process, communicator, values);
    const { gives, root, sentBytes, receivedBytes } = plan;
    const { tally, recorder } = process.world;
    tally.addCollective(process.callName, process.index, gives?.totalBytes ?? 0);
    const worldRoot = root === undefined ? undefined : communicator.group.ranks[root];
    recorder?.collective(process, operation, communicator.row, worldRoot, sentBytes, receivedBytes);
    plan.offer = gives && new Offer(process, gives);
    return join(process, communicator, plan);
  };
  return [
    routine(name, `${signature} int`, (process, ...values) => process.waitFor(start(process, values), 0), BLOCKS),
    routine(
      `I${name.toLowerCase()}`,
      `${signature} int >int`,
      (process, ...values) => {
        process.keep(values[length + 1], { request: start(process, values), start: undefined });
        return process.leave();
      },
      STARTS,
    ),
  ];
}

/** How a buffer's blocks are given: the words after the buffer's own, and how to read them. */
interface Form {
  words: string;
  width: number;
  read(process: Process, values: number[], length: number): Blocks;
}

const EVEN: Form = {
  words: 'int int',
  width: 3,
  read: (process, [buffer, count, type], length) => evenBlocks(process, buffer, count, type, length),
};

const VARYING: Form = {
  words: '<int[] places int',
  width: 4,
  read(process, [buffer, counts, places, handle], length) {
    const type = process.type(handle);
    const offsets = buffer === NO_DATA || places === NO_DATA ? undefined : process.ints(places, length);
    const offsetOf = offsets && ((block: number) => offsets[block] * type.extent);
    return unevenBlocks(process, buffer, process.ints(counts, length), () => type, offsetOf);
  },
};

/** Each block has its own datatype, and a displacement in bytes that is `placeBytes` wide. */
const typed = (placeBytes: 4 | 8): Form => ({
  words: '<int[] places <int[]',
  width: 4,
  read(process, [buffer, counts, places, types], length) {
    const handles = process.ints(types, length);
    const placeOf = (block: number) =>
      Number(process.memory.load(placeBytes === 4 ? 'i32' : 'i64', places + placeBytes * block));
    const offsets =
      buffer === NO_DATA || places === NO_DATA ? undefined : Array.from(handles, (_, block) => placeOf(block));
    const typeOf = (block: number) => process.type(handles[block]);
    return unevenBlocks(process, buffer, process.ints(counts, length), typeOf, offsets && ((block) => offsets[block]));
  },
});

/** If `MPI_IN_PLACE` came through a variable that the slice dropped, only the ignored arguments can show it. */
function isInPlace(form: Form, values: number[]): boolean {
  return values[0] === IN_PLACE || (values[0] === NO_DATA && values[form.width - 1] === NULL_HANDLE);
}

function gather(name: string, form: Form): MpiRoutine[] {
  return collective(name, `send[count] count int sendReceive ${form.words} int`, (process, communicator, values) => {
    const root = process.checkRank(values[3 + form.width], communicator, 'root');
    if (process.memberOf(communicator) !== root) {
      const gives = EVEN.read(process, values, 1);
      return { awaits: 'nobody', root, gives, sentBytes: gives.totalBytes, receivedBytes: 0 };
    }
    const into = form.read(process, values.slice(3), communicator.size);
    const gives = isInPlace(EVEN, values) ? oneBlock(into, root) : EVEN.read(process, values, 1);
    const collect: Plan['collect'] = (meeting, part) => takeFromAll(meeting, part, into, 0);
    return { awaits: 'all', root, gives, sentBytes: gives.totalBytes, receivedBytes: into.totalBytes, collect };
  });
}

function scatter(name: string, form: Form): MpiRoutine[] {
  return collective(name, `send ${form.words} receive[count] count int int`, (process, communicator, values) => {
    const root = process.checkRank(values[form.width + 3], communicator, 'root');
    const gives = process.memberOf(communicator) === root ? form.read(process, values, communicator.size) : undefined;
    const own = values.slice(form.width);
    const into = gives && isInPlace(EVEN, own) ? undefined : EVEN.read(process, own, 1);
    return {
      awaits: gives ? 'nobody' : 'root',
      root,
      gives,
      sentBytes: gives?.totalBytes ?? 0,
      receivedBytes: into?.totalBytes ?? 0,
      collect: into && (({ parts }, part) => move(parts[root], part.member, part, into, 0)),
    };
  });
}

function allgather(name: string, form: Form): MpiRoutine[] {
  return collective(name, `send[count] count int sendReceive ${form.words}`, (process, communicator, values) => {
    const { size } = communicator;
    const into = form.read(process, values.slice(3), size);
    const gives = isInPlace(EVEN, values)
      ? oneBlock(into, process.memberOf(communicator))
      : EVEN.read(process, values, 1);
    const collect: Plan['collect'] = (meeting, part) => takeFromAll(meeting, part, into, 0);
    return { awaits: 'all', gives, sentBytes: gives.totalBytes * size, receivedBytes: into.totalBytes, collect };
  });
}

function alltoall(name: string, form: Form): MpiRoutine[] {
  return collective(name, `send ${form.words} sendReceive ${form.words}`, (process, communicator, values) => {
    const into = form.read(process, values.slice(form.width), communicator.size);
    const gives = isInPlace(form, values) ? into : form.read(process, values, communicator.size);
    process.world.tally.addAlltoall(communicator.group, process.memberOf(communicator), gives);
    const collect: Plan['collect'] = (meeting, part) => takeFromAll(meeting, part, into, part.member);
    return { awaits: 'all', gives, sentBytes: gives.totalBytes, receivedBytes: into.totalBytes, collect };
  });
}

/** With `isShared`, all neighbours get the same block. */
function amongNeighbours(name: string, form: Form, isShared: boolean): MpiRoutine[] {
  const sendForm = isShared ? EVEN : form;
  return collective(name, `send ${sendForm.words} receive ${form.words}`, (process, communicator, values) => {
    const { sources, destinations, blockFrom } = neighbourhoodOf(process, communicator);
    const gives = sendForm.read(process, values, isShared ? 1 : destinations.length);
    const into = form.read(process, values.slice(sendForm.width), sources.length);
    const total = (ranks: number[], bytesOf: (block: number) => number) =>
      ranks.reduce((sum, rank, block) => (rank === PROC_NULL ? sum : sum + bytesOf(block)), 0);
    return {
      awaits: 'all',
      neighbours: sources,
      gives,
      sentBytes: total(destinations, (block) => gives.bytesOf(isShared ? 0 : block)),
      receivedBytes: total(sources, into.bytesOf),
      collect({ parts }, part) {
        for (const [slot, source] of sources.entries()) {
          if (source !== PROC_NULL) move(parts[source], isShared ? 0 : blockFrom(slot), part, into, slot);
        }
      },
    };
  });
}

/** The rank gets `taken.count` items of the result, or with `taken.total` of that among the running totals. */
function reduction(
  process: Process,
  [from, to, count, type, operation]: number[],
  taken: { count: number; skippedBytes?: number; total?: number } | undefined,
): Joining & { gives: Blocks } {
  const gives = evenBlocks(process, from === IN_PLACE ? to : from, count, type, 1);
  const terms = `for ${describeOperation(process, operation)} of ${gives.totalBytes} bytes`;
  if (!taken) return { awaits: 'nobody', terms, gives };
  const into = process.items(to, taken.count, type);
  const { skippedBytes = 0, total } = taken;
  const collect: Plan['collect'] = (meeting, part) => {
    if (!into.hasData) return;
    const isOwn = operation >= USER_OPERATION;
    const offers = isOwn ? offersOf(meeting, part) : reduced(meeting, part, operation, into.type, total !== undefined);
    const last = total ?? offers.length - 1;
    if (!offers[last]) return;
    into.write(process, offers[last].subarray(skippedBytes, skippedBytes + into.bytes));
    if (isOwn) leaveOperands(process, { site: part.site, into, offers, left: last, skippedBytes });
  };
  return { awaits: 'all', terms, gives, collect };
}

const REDUCES = 'send[count] sendReceive[count] count int int';

function scan(name: string, skipsOwn: number): MpiRoutine[] {
  return collective(name, REDUCES, (process, communicator, values) => {
    const member = process.memberOf(communicator);
    const plan = reduction(process, values, { count: values[2], total: member - skipsOwn });
    const bytes = plan.gives.totalBytes;
    return {
      ...plan,
      sentBytes: bytes * (communicator.size - member - skipsOwn),
      receivedBytes: bytes * (member + 1 - skipsOwn),
    };
  });
}

/** Of `all` items, the rank gets `count` after the first `skipped`. */
function scatterReduced(
  process: Process,
  size: number,
  values: number[],
  all: number,
  skipped: number,
  count: number,
): Plan {
  const itemBytes = process.type(values[3]).size;
  const plan = reduction(process, values.with(2, all), { count, skippedBytes: skipped * itemBytes });
  return { ...plan, sentBytes: all * itemBytes, receivedBytes: size * count * itemBytes };
}

export const COLLECTIVES: MpiRoutine[] = [
  ...collective('Barrier', '', () => ({ awaits: 'all', sentBytes: 0, receivedBytes: 0 })),
  ...collective('Bcast', 'sendReceive[count] count int int', (process, communicator, values) => {
    const root = process.checkRank(values[3], communicator, 'root');
    const blocks = EVEN.read(process, values, 1);
    const receivedBytes = blocks.totalBytes;
    if (process.memberOf(communicator) === root) {
      return { awaits: 'nobody', root, gives: blocks, sentBytes: receivedBytes * communicator.size, receivedBytes };
    }
    const collect: Plan['collect'] = ({ parts }, part) => move(parts[root], 0, part, blocks, 0);
    return { awaits: 'root', root, sentBytes: 0, receivedBytes, collect };
  }),
  ...gather('Gather', EVEN),
  ...gather('Gatherv', VARYING),
  ...scatter('Scatter', EVEN),
  ...scatter('Scatterv', VARYING),
  ...allgather('Allgather', EVEN),
  ...allgather('Allgatherv', VARYING),
  ...alltoall('Alltoall', EVEN),
  ...alltoall('Alltoallv', VARYING),
  ...alltoall('Alltoallw', typed(4)),
  ...amongNeighbours('Neighbor_allgather', EVEN, true),
  ...amongNeighbours('Neighbor_allgatherv', VARYING, true),
  ...amongNeighbours('Neighbor_alltoall', EVEN, false),
  ...amongNeighbours('Neighbor_alltoallv', VARYING, false),
  ...amongNeighbours('Neighbor_alltoallw', typed(8), false),
  ...collective('Reduce', `${REDUCES} int`, (process, communicator, values) => {
    const root = process.checkRank(values[5], communicator, 'root');
    const isRoot = process.memberOf(communicator) === root;
    const plan = reduction(process, values, isRoot ? { count: values[2] } : undefined);
    const sentBytes = plan.gives.totalBytes;
    return { ...plan, root, sentBytes, receivedBytes: isRoot ? sentBytes * communicator.size : 0 };
  }),
  ...collective('Allreduce', REDUCES, (process, { size }, values) => {
    const plan = reduction(process, values, { count: values[2] });
    const bytes = plan.gives.totalBytes * size;
    return { ...plan, sentBytes: bytes, receivedBytes: bytes };
  }),
  ...scan('Scan', 0),
  ...scan('Exscan', 1),
  ...collective('Reduce_scatter_block', 'send sendReceive int int int', (process, communicator, values) => {
    const [{ size }, count] = [communicator, process.checkCount(values[2])];
    return scatterReduced(process, size, values, size * count, process.memberOf(communicator) * count, count);
  }),
  ...collective('Reduce_scatter', 'send sendReceive <int[] int int', (process, communicator, values) => {
    const [counts, member] = [process.ints(values[2], communicator.size), process.memberOf(communicator)];
    const before = (end: number) => counts.subarray(0, end).reduce((sum, count) => sum + process.checkCount(count), 0);
    return scatterReduced(process, counts.length, values, before(counts.length), before(member), counts[member]);
  }),
];
