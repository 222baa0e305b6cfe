import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MPI, refusalOfRanks, runRanks, traceOfJob } from '../../testing/mpiJob';
import { NO_DATA } from '../ir/routine';

const { INT, BYTE, COMM_WORLD: WORLD, ANY_SOURCE, ANY_TAG, PROC_NULL, STATUS_IGNORE: IGNORE, UNDEFINED } = MPI;

describe('matching', () => {
  const sends = fc.array(fc.record({ source: fc.integer({ min: 1, max: 3 }), tag: fc.nat(2) }), { maxLength: 25 });
  const wildness = fc.array(fc.tuple(fc.nat(), fc.boolean(), fc.boolean()), { minLength: 25, maxLength: 25 });
  const fits = (wish, { source, tag }) =>
    [ANY_SOURCE, source].includes(wish.source) && [ANY_TAG, tag].includes(wish.tag);
  const wishFor = ({ source, tag }, [, anySource, anyTag]) => ({
    source: anySource ? ANY_SOURCE : source,
    tag: anyTag ? ANY_TAG : tag,
  });

  test('a receive takes a message that fits, and never one that overtakes', () => {
    const property = fc.property(sends, wildness, (messages, choices) => {
      const job = runRanks(4, function* (rank) {
        for (const [id, { source, tag }] of messages.entries()) {
          if (source === rank.index) yield* rank.call('Send', [id], 1, INT, 0, tag, WORLD);
        }
        const left = [...messages.keys()];
        for (const choice of rank.index === 0 ? choices.slice(0, messages.length) : []) {
          const wish = wishFor(messages[left[choice[0] % left.length]], choice);
          const [into, status] = [rank.room(1), rank.room(6)];
          yield* rank.call('Recv', into, 1, INT, wish.source, wish.tag, WORLD, status);
          const [[id], [source, tag]] = [rank.get(into, 1), rank.get(status, 2)];
          expect(id).toBe(left.find((each) => messages[each].source === source && fits(wish, messages[each])));
          expect(tag).toBe(messages[id].tag);
          left.splice(left.indexOf(id), 1);
        }
      });
      const { batches, diagnostics } = traceOfJob(job);
      expect(diagnostics.filter(({ code }) => !code.startsWith('wildcard'))).toEqual([]);
      for (const { sent } of batches) expect(sent.receiveNs.every((ns, row) => ns > sent.sendNs[row])).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test('a message takes the oldest receive that fits', () => {
    const property = fc.property(sends, wildness, (given, choices) => {
      const messages = given.map(({ tag }) => ({ source: 1, tag }));
      const wishes = messages.map((_, i) => wishFor(messages[choices[i][0] % messages.length], choices[i]));
      const expected = wishes.map(() => -1);
      for (const [id, message] of messages.entries()) {
        const at = wishes.findIndex((wish, i) => expected[i] < 0 && fits(wish, message));
        if (at >= 0) expected[at] = id;
      }
      const { results } = runRanks(2, function* (rank) {
        const [into, requests] = [rank.put(wishes.map(() => -1)), rank.room(wishes.length)];
        const mine = rank.index === 0 ? wishes : [];
        for (const [i, { source, tag }] of mine.entries())
          yield* rank.call('Irecv', into + 4 * i, 1, INT, source, tag, WORLD, requests + 4 * i);
        yield* rank.call('Barrier', WORLD);
        for (const [id, { tag }] of rank.index === 1 ? messages.entries() : [])
          yield* rank.call('Send', [id], 1, INT, 0, tag, WORLD);
        yield* rank.call('Barrier', WORLD);
        for (const i of mine.keys()) yield* rank.call('Cancel', requests + 4 * i);
        yield* rank.call('Waitall', mine.length, requests, MPI.STATUSES_IGNORE);
        return rank.get(into, wishes.length);
      });
      expect(results[0]).toEqual(expected);
    });
    fc.assert(property, { seed: 2, numRuns: 150 });
  });

  test('a master deals its tasks evenly, and the user is told of the wildcard', () => {
    const job = runRanks(9, function* (rank) {
      const [task, status] = [rank.room(1), rank.room(6)];
      for (let dealt = 0; rank.index === 0 && dealt < 88; dealt++) {
        rank.line = 7;
        yield* rank.call('Recv', NO_DATA, 1, INT, ANY_SOURCE, 0, WORLD, status);
        yield* rank.call('Send', [dealt < 80 ? 1 : 0], 1, INT, rank.get(status, 1)[0], 0, WORLD);
      }
      for (let done = 0; rank.index > 0; done++) {
        yield* rank.call('Sendrecv', NO_DATA, 1, INT, 0, 0, task, 1, INT, 0, 0, WORLD, IGNORE);
        if (rank.get(task, 1)[0] === 0) return done;
      }
    });
    expect(job.results.slice(1)).toEqual(Array(8).fill(10));
    expect(job.caveats).toMatchObject([{ kind: 'wildcard', line: 7 }]);
    expect(traceOfJob(job).diagnostics[0].message).toMatch(/MPI_ANY_SOURCE.* \(test.c, line 7\)\.$/);
  });

  test.each([
    ['whose result is not used', () => 0, () => NO_DATA],
    ['that has one sender', (rank) => (rank.index + 1) % 3, (rank) => rank.room(1)],
  ])('a wildcard %s needs no caveat', (_, targetOf, bufferOf) => {
    const job = runRanks(3, function* (rank) {
      yield* rank.call('Send', [1], 1, INT, targetOf(rank), 0, WORLD);
      const count = [0, 1, 2].filter((index) => targetOf({ index }) === rank.index).length;
      for (let i = 0; i < count; i++) yield* rank.call('Recv', bufferOf(rank), 1, INT, ANY_SOURCE, 0, WORLD, IGNORE);
    });
    expect(job).toMatchObject({ caveats: [], traffic: { messages: 3, unreceived: 0 } });
  });
});

describe('requests', () => {
  test('persistent ones send the buffer as it is at each start', () => {
    const { results, traffic } = runRanks(2, function* (rank) {
      const [out, into, requests, seen] = [rank.room(1), rank.room(1), rank.room(2), []];
      yield* rank.call('Ssend_init', out, 1, INT, 1 - rank.index, 5, WORLD, requests);
      yield* rank.call('Recv_init', into, 1, INT, 1 - rank.index, 5, WORLD, requests + 4);
      for (const round of [1, 2, 3]) {
        rank.memory.setInt(out, 10 * round + rank.index);
        yield* rank.call('Startall', 2, requests);
        yield* rank.call('Waitall', 2, requests, IGNORE);
        seen.push(...rank.get(into, 1));
      }
      yield* rank.call('Request_free', requests);
      return [...seen, ...rank.get(requests, 1)];
    });
    expect(results[0]).toEqual([11, 21, 31, MPI.REQUEST_NULL]);
    expect(traffic).toMatchObject({ messages: 6, bytes: 24, mostPartners: 1 });
  });

  test.each([false, true])('MPI_Waitany goes by logical time, and counts from 1 in Fortran (%s)', (isFortran) => {
    const { results, caveats } = runRanks(3, function* (rank) {
      rank.isFortran = isFortran;
      if (rank.index === 1) yield* rank.call('Recv', NO_DATA, 0, INT, 2, 0, WORLD, IGNORE);
      if (rank.index > 0) yield* rank.call('Send', NO_DATA, 0, INT, 0, 0, WORLD);
      if (rank.index === 2) yield* rank.call('Send', NO_DATA, 0, INT, 1, 0, WORLD);
      if (rank.index > 0) return;
      const [requests, indices] = [rank.room(2), rank.room(3)];
      for (const i of [0, 1]) yield* rank.call('Irecv', NO_DATA, 0, INT, i + 1, 0, WORLD, requests + 4 * i);
      for (const i of [0, 1, 2]) yield* rank.call('Waitany', 2, requests, indices + 4 * i, IGNORE);
      return rank.get(indices, 3);
    });
    expect(results[0]).toEqual(isFortran ? [2, 1, UNDEFINED] : [1, 0, UNDEFINED]);
    expect(caveats).toMatchObject([{ kind: 'order' }]);
  });

  test('tests fail while nothing else can happen, and the rank goes on', () => {
    const { results } = runRanks(2, function* (rank) {
      if (rank.index === 1) {
        yield* rank.call('Sendrecv_replace', [9], 1, INT, PROC_NULL, 0, 0, 0, WORLD, IGNORE);
        return yield* rank.call('Send', [7], 1, INT, 0, 0, WORLD);
      }
      const [request, into, out] = [rank.room(1), rank.room(1), rank.room(7)];
      yield* rank.call('Irecv', into, 1, INT, 1, 0, WORLD, request);
      yield* rank.call('Test', request, out, IGNORE);
      yield* rank.call('Testany', 1, request, out + 4, out + 8, IGNORE);
      yield* rank.call('Testsome', 1, request, out + 12, NO_DATA, IGNORE);
      yield* rank.call('Send', [1], 1, INT, 1, 0, WORLD);
      yield* rank.call('Request_get_status', rank.get(request, 1)[0], out + 16, IGNORE);
      const early = rank.get(into, 1);
      yield* rank.call('Waitsome', 1, request, out + 20, out + 24, IGNORE);
      return [...rank.get(out, 7), ...early];
    });
    expect(results[0]).toEqual([0, UNDEFINED, 0, 0, 1, 1, 0, 7]);
  });

  test('a matched probe keeps its message from other receives', () => {
    const job = runRanks(2, function* (rank) {
      for (const values of rank.index === 1 ? [[1, 2, 3], [4]] : [])
        yield* rank.call('Send', values, values.length, INT, 0, 3, WORLD);
      if (rank.index === 1) return;
      const [message, status, into] = [rank.room(1), rank.room(6), rank.room(4)];
      yield* rank.call('Mprobe', 1, ANY_TAG, WORLD, message, status);
      const counts = [yield* rank.ask('Get_count', status, INT), yield* rank.ask('Get_count', status, MPI.DOUBLE)];
      yield* rank.call('Recv', into, 1, INT, 1, 3, WORLD, IGNORE);
      yield* rank.call('Mrecv', into + 4, 3, INT, message, IGNORE);
      yield* rank.call('Probe', PROC_NULL, 0, WORLD, status);
      return [counts, rank.get(into, 4), rank.get(status, 2)];
    });
    expect(job.results[0]).toEqual([
      [3, UNDEFINED],
      [4, 1, 2, 3],
      [PROC_NULL, ANY_TAG],
    ]);
    const { batches, names } = traceOfJob(job);
    const receivers = [...batches[1].sent.receiveSpan].map((span) => names[batches[0].spans.name[span]].text);
    expect(receivers).toEqual(['MPI_Mrecv', 'MPI_Recv']);
  });
});

describe('payloads that the slice lacks', () => {
  test('are asked for, by as many receives as the ranks reach', () => {
    const job = runRanks(4, function* (rank) {
      rank.line = 10 + rank.index;
      if (rank.index % 2) yield* rank.call('Send', NO_DATA, 1, INT, rank.index - 1, 0, WORLD);
      else yield* rank.call('Recv', rank.room(1), 1, INT, rank.index + 1, 0, WORLD, IGNORE);
      return 'ended';
    });
    expect(
      job.pairs.map(({ sendSite, receiveSite }) => [job.sites[sendSite].line, job.sites[receiveSite].line]),
    ).toEqual([
      [11, 10],
      [13, 12],
    ]);
    expect([...job.results]).toEqual([undefined, 'ended', undefined, 'ended']);
  });

  test('are not missed if they are empty', () => {
    const job = runRanks(1, function* (rank) {
      yield* rank.call('Sendrecv', NO_DATA, 0, INT, 0, 0, rank.room(1), 1, INT, 0, 0, MPI.COMM_SELF, IGNORE);
    });
    expect(traceOfJob(job).diagnostics).toEqual([]);
  });
});

describe('refusals', () => {
  const sendFirst = (bytes) =>
    function* (rank) {
      rank.line = 4;
      if (rank.index === 5) return;
      yield* rank.call('Send', NO_DATA, bytes, BYTE, (rank.index + 1) % 5, 2, WORLD);
      yield* rank.call('Recv', NO_DATA, bytes, BYTE, (rank.index + 4) % 5, 2, WORLD, IGNORE);
    };

  test('a standard send is buffered up to 64 kB', () => {
    expect(runRanks(6, sendFirst(65536)).kind).toBe('done');
    expect(refusalOfRanks(6, sendFirst(65537))).toEqual({
      kind: 'deadlock',
      message: 'The program deadlocks: no rank can go on, and rank 5 has ended.',
      places: [
        {
          file: 'test.c',
          line: 4,
          message:
            'Ranks 0-4 are in MPI_Send. Rank 0 waits for rank 1 to receive 65,537 bytes with tag 2, since a send of more than 64 kB is not buffered.',
        },
      ],
    });
  });

  test('ranks that spin in vain are deadlocked', () => {
    const { kind, places } = refusalOfRanks(3, function* (rank) {
      const flag = rank.room(1);
      rank.line = rank.index === 1 ? 8 : 9;
      if (rank.index === 1) yield* rank.call('Barrier', WORLD);
      while (rank.memory.int(flag) === 0) yield* rank.call('Iprobe', 1, 4, WORLD, flag, IGNORE);
    });
    expect(kind).toBe('deadlock');
    expect(places.map(({ line, message }) => [line, message])).toEqual([
      [9, 'Ranks 0, 2 keep calling MPI_Iprobe. Rank 0 waits for a message from rank 1 with tag 4.'],
      [8, 'Rank 1 is in MPI_Barrier. It waits for ranks 0, 2 to call MPI_Barrier.'],
    ]);
  });

  test.each([
    [['Send', NO_DATA, 1, INT, 2, 0, WORLD], 'with rank 2, where the ranks go from 0 to 1'],
    [['Send', NO_DATA, 1, INT, ANY_SOURCE, 0, WORLD], 'with rank -1'],
    [['Send', NO_DATA, 1, INT, 1, ANY_TAG, WORLD], 'with tag -1'],
    [['Send', NO_DATA, -3, INT, 1, 0, WORLD], 'with a count of -3'],
    [['Send', NO_DATA, 1, 0, 1, 0, WORLD], 'with a datatype that is not valid'],
    [['Send', NO_DATA, 1, INT, 1, 0, MPI.COMM_NULL], 'with MPI_COMM_NULL'],
    [['Wait', [77], IGNORE], 'with a request that is not valid'],
    [['Start', [0]], 'with a request that is not persistent'],
    [['Bcast', NO_DATA, 1, INT, 2, WORLD], 'with root 2'],
  ])('%j is erroneous', (call, cause) => {
    const refusal = refusalOfRanks(2, (rank) => rank.call(...call));
    expect(refusal).toMatchObject({ kind: 'fault', places: [{ file: 'test.c', line: 1 }] });
    expect(refusal.message).toContain(`Rank 0 calls MPI_${call[0]} ${cause}`);
  });

  test('a truncation names both ends', () => {
    const { places } = refusalOfRanks(2, function* (rank) {
      rank.line = 20 + rank.index;
      if (rank.index === 0) yield* rank.call('Recv', NO_DATA, 1, INT, 1, 0, WORLD, IGNORE);
      else yield* rank.call('Send', NO_DATA, 2, INT, 0, 0, WORLD);
    });
    expect(places.map(({ line }) => line)).toEqual([20, 21]);
  });

  test.each([
    ['records', /more than 1,000 calls and messages/],
    ['pending', /More than 1,000 messages/],
    ['heldBytes', /more than 1,000 bytes/],
  ])('the limit on %s ends a flood', (limit, sentence) => {
    function* flood(rank) {
      for (const buffer = rank.room(1); ; ) yield* rank.call('Send', buffer, 1, INT, 0, 0, WORLD);
    }
    expect(refusalOfRanks(1, flood, { limits: { [limit]: 1000 } })).toMatchObject({
      kind: 'limit',
      message: expect.stringMatching(sentence),
    });
  });

  test('a rank that only sends does not run far ahead of its receiver', () => {
    function* stream(rank) {
      for (let i = 0; i < 5000; i++) {
        if (rank.index === 0) yield* rank.call('Send', NO_DATA, 1, INT, 1, 0, WORLD);
        else yield* rank.call('Recv', NO_DATA, 1, INT, 0, 0, WORLD, IGNORE);
      }
    }
    expect(runRanks(2, stream, { limits: { pending: 1000 } }).traffic.messages).toBe(5000);
  });
});
