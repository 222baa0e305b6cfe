import { expect, test } from 'vitest';
import { findOrders } from '../../analysis/clocks/findOrders';
import { messageDetails } from '../../analysis/inspect/details';
import { matrix } from '../../analysis/matrix/matrix';
import { summary } from '../../analysis/summary/summary';
import { alignmentOf, alignTrace } from '../../model/clocks/alignTrace';
import { domainsOf } from '../../model/clocks/domains';
import { Arena } from '../../model/columns';
import { GET } from '../../model/oneSided';
import { runToEnd } from '../../model/task';
import { laneByKey, listFaults, listMessageCalls, listMessages } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';
import { otf2Archive } from '../../testing/otf2/archive';
import { checkSound } from '../../testing/soundness';

const regions = ['MPI_Put', 'MPI_Get', 'MPI_Fetch_and_op', 'MPI_Win_fence', 'MPI_Send', 'MPI_Recv'];
const [PUT_CALL, GET_CALL, ATOMIC_CALL, FENCE, SEND, RECV] = regions.keys();

const archive = (writers, spec = {}) =>
  otf2Archive({ regions, windows: [0], locations: writers.map(() => ({})), ...spec }, (events, i) =>
    writers[i](events),
  );
const fence = (events) => events.call(FENCE, 0, 50);

function origin(events) {
  events.call(PUT_CALL, 0, 2, () => events.put(1, { target: 1, bytes: 100, id: 7 }));
  events.call(GET_CALL, 10, 12, () => events.get(11, { target: 1, bytes: 200, id: 7 }));
  events.call(SEND, 20, 22, () => events.send(21, { peer: 1, bytes: 5 }));
  events.call(FENCE, 40, 50, () => events.completeAccess(49, 7));
}

function target(events) {
  events.call(SEND, 14, 16, () => events.send(15, { peer: 1, bytes: 6 }));
  events.call(RECV, 17, 18, () => events.receive(18, { peer: 1, bytes: 6 }));
  events.call(RECV, 19, 30, () => events.receive(30, { peer: 0, bytes: 5 }));
  events.call(FENCE, 40, 50);
}

test('transfers go with the data, from their call to their completion, in order among the sends', async () => {
  const trace = await readTrace(archive([origin, target]));
  expect(trace.diagnostics).toEqual([]);
  expect(listMessages(trace)).toEqual([
    'r0@1 > r1@49 100B',
    'r0@21 > r1@30 5B',
    'r1@11 > r0@49 200B',
    'r1@15 > r1@18 6B',
  ]);
  expect(listMessageCalls(trace)).toEqual([
    'MPI_Put@0 - -',
    'MPI_Send@20 MPI_Recv@19 MPI_Recv@19',
    '- MPI_Get@10 MPI_Win_fence@40',
    'MPI_Send@14 MPI_Recv@17 MPI_Recv@17',
  ]);
  const get = { sendLane: laneByKey(trace, 'r1'), receiveLane: laneByKey(trace, 'r0'), sendNs: 11, receiveNs: 49 };
  expect(messageDetails(trace, get)).toMatchObject({ isOneSided: true, tag: GET, communicator: 'MPI_COMM_WORLD' });
});

test('they are in neither the matrix nor the count of messages', async () => {
  const trace = await readTrace(archive([origin, target]));
  expect([...runToEnd(matrix(trace, { scope: {} })).bytes]).toEqual([5, 6]);
  expect(runToEnd(summary(trace, { scope: {} }))).toMatchObject({ messages: 2, messageBytes: 11 });
});

test('an atomic operation moves data both ways, and with no completion ends with its call', async () => {
  const atomic = (events) => events.call(ATOMIC_CALL, 5, 9, () => events.atomic(6, { target: 1, bytes: 8 }, 4));
  expect(listMessages(await readTrace(archive([atomic, fence])))).toEqual(['r0@6 > r1@9 8B', 'r1@6 > r0@9 4B']);
});

test("a target is a rank in the window's communicator, found through the mapping of windows", async () => {
  const put = (events) => {
    events.put(1, { target: 0 });
    events.put(2, { target: 2 });
    events.put(3, { target: 0, window: 5 });
  };
  const trace = await readTrace(
    archive([put, fence, fence], {
      communicators: [{ name: 'pair', ranks: [2, 0] }],
      windows: [0, 1],
      locations: [{ mappings: { windows: [1] } }, {}, {}],
    }),
  );
  expect([listMessages(trace), listFaults(trace)]).toEqual([['r0@1 > r2@1 8B'], { 'invalid-target': 2 }]);
});

test('a completion may be many parts later', async () => {
  const many = (events) => {
    for (let i = 0; i < 200; i++)
      events.call(GET_CALL, 2 * i, 2 * i + 1, () => events.get(2 * i, { target: 1, id: i % 3 }));
    for (let id = 0; id < 3; id++) events.completeAccess(500 + id, id);
  };
  const files = archive([many, fence], { chunkBytes: 512 });
  const trace = await readTrace(files, { partBytes: 1, workers: 3 });
  expect(listMessages(trace)).toEqual(Array.from({ length: 200 }, (_, i) => `r1@${2 * i} > r0@${500 + (i % 3)} 8B`));
  expect(trace).toEqual(await readTrace(files));
});

test('they say nothing about clocks, and move with their origin when clocks are aligned', async () => {
  const locations = [{ node: 'a' }, { node: 'b' }];
  const trace = await readTrace(archive([origin, target], { locations }));
  expect(runToEnd(findOrders(trace)).count).toBe(1);

  const corrections = [{ at: (ns) => ns + 8 }, { at: (ns) => ns }];
  const alignment = alignmentOf(trace, domainsOf(trace, true), corrections);
  const aligned = runToEnd(alignTrace(trace, alignment, new Arena(false)));
  checkSound(aligned);
  expect(listMessages(aligned)).toEqual([
    'r0@1 > r1@49 100B',
    'r0@21 > r1@22 5B',
    'r1@7 > r1@10 6B',
    'r1@11 > r0@49 200B',
  ]);
});
