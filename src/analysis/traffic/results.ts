import type { Algorithm, AlgorithmChoice, Family } from '../../model/collectiveAlgorithms';
import type { Scope } from '../../model/scope';
import type { TrafficKind } from '../../model/traffic';
import type { Matrix } from '../matrix/matrix';

/** A monitoring window. A message is in it if its send is, and a collective if the last of its ranks enters it there. */
export interface TrafficRequest {
  scope: Scope;
  kinds: readonly TrafficKind[];
  /** By default the scope's. Traffic that does not say what carried it counts if both its ends are members. */
  communicator?: number;
  algorithms?: AlgorithmChoice;
}

export interface Volume {
  messages: number;
  bytes: number;
}

export interface KindVolume extends Volume {
  kind: TrafficKind;
  isModelled: boolean;
  /** Messages by size, if known: entry 0 has the empty ones, and entry k those from 2^(k-1) to 2^k - 1 bytes. */
  sizes?: number[];
}

/** What the model made of the calls of one family that it gave one algorithm. */
export interface ModelledCalls extends Volume {
  family: Family;
  algorithm: Algorithm;
  calls: number;
}

export interface TrafficPairs extends Matrix {
  /** Some of it follows from a model of the collectives' algorithms. */
  isModelled: boolean;
  /** Those that were asked for and have traffic. */
  kinds: KindVolume[];
  models: ModelledCalls[];
  /** Collective calls that are left out, since their operation or their members are not known. */
  unmodelledCalls: number;
}
