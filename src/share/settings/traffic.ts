import { type AlgorithmChoice, readAlgorithms, writeAlgorithms } from '../../model/collectiveAlgorithms';
import { TRAFFIC_KINDS, type TrafficKind } from '../../model/traffic';
import { type Codecs, count, flag, oneOf, readCount } from '../codecs';

export const TRAFFIC_MEASURES = ['bytes', 'messages', 'wait'] as const;

export type TrafficMeasure = (typeof TRAFFIC_MEASURES)[number];

export const PAIR_ORDERS = ['time', 'bytes', 'flight'] as const;

export interface TrafficSettings {
  /** The next three say which traffic counts, for the matrix and for placement. */
  kinds: TrafficKind[];
  /** A row of the trace's communicators; by default all. The arrows follow it too. */
  communicator?: number;
  algorithms: AlgorithmChoice;
  matrixOf: TrafficMeasure;
  matrixLog: boolean;
  /** A number takes that many ranks in a row as a node, for an input that names none. */
  matrixBy: 'rank' | 'node' | number;
  /** The square on screen, as its first row, its first column and its side, in cells; by default all. */
  matrixZoom?: [row: number, column: number, side: number];
  /** The chosen cell, as ranks or nodes. */
  pair?: [source: number, target: number];
  /** How its messages are listed. */
  pairOrder: (typeof PAIR_ORDERS)[number];
}

export const TRAFFIC_DEFAULTS: TrafficSettings = {
  kinds: [...TRAFFIC_KINDS],
  algorithms: {},
  matrixOf: 'bytes',
  matrixLog: false,
  matrixBy: 'rank',
  pairOrder: 'time',
};

export const TRAFFIC_CODECS: Codecs<TrafficSettings> = {
  kinds: { write: (kinds) => kinds, read: (words) => words.map((word) => oneOf(TRAFFIC_KINDS).read([word])) },
  communicator: count,
  algorithms: { write: writeAlgorithms, read: readAlgorithms },
  matrixOf: oneOf(TRAFFIC_MEASURES),
  matrixLog: flag,
  matrixBy: {
    write: (by) => [String(by)],
    read: ([word]) => (word === 'rank' || word === 'node' ? word : readCount(word)),
  },
  matrixZoom: {
    write: (square) => square.map(String),
    read: ([row, column, side]) => [readCount(row), readCount(column), readCount(side)],
  },
  pair: { write: (pair) => pair.map(String), read: ([source, target]) => [readCount(source), readCount(target)] },
  pairOrder: oneOf(PAIR_ORDERS),
};
