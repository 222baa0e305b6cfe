/** Small MPI runs for the tests of traffic. */
import { COLLECTIVE_OPERATIONS } from '../../model/mpi';
import { NONE, type Trace } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import type { Matrix } from '../matrix/matrix';

export interface TestCall {
  operation: (typeof COLLECTIVE_OPERATIONS)[number];
  /** A world rank. */
  root?: number;
  communicator?: number;
  /** What a world rank notes as sent and received. */
  bytes(rank: number): [sent: number, received: number];
}

/** Call i lasts from 100 i to 100 i + 50. `groups` are the communicators after the world. */
export function runOfCalls(ranks: number, calls: TestCall[], groups: number[][] = []): Trace {
  const members = [Array.from({ length: ranks }, (_, rank) => rank), ...groups];
  return makeTrace(
    ranks,
    ({ call, lane }) => {
      calls.forEach(({ operation, root = NONE, communicator = 0, bytes }, i) => {
        for (const rank of members[Math.max(0, communicator)]) {
          call(rank, `MPI_${operation}`, 100 * i, 100 * i + 50, () => {
            lane(rank).collective(100 * i, COLLECTIVE_OPERATIONS.indexOf(operation));
            lane(rank).describeCollective(100 * i, communicator, root, ...bytes(rank));
          });
        }
      });
    },
    { communicators: members.map((ranks, i) => ({ name: `Group ${i}`, job: 0, ranks })) },
  );
}

/** As `source target bytes messages`. */
export const edgesOf = ({ source, target, messages, bytes }: Matrix): string[] =>
  Array.from(source, (from, i) => `${from} ${target[i]} ${bytes[i]} ${messages[i]}`);
