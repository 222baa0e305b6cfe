/** The options that choose which traffic counts. */
import type { Engine, OpenTrace, TrafficRequest } from '../engine/api';
import type { AlgorithmChoice } from '../model/collectiveAlgorithms';
import { counted } from '../model/quantities';
import type { Scope } from '../model/scope';
import { TRAFFIC_KINDS, type TrafficKind } from '../model/traffic';

export interface TrafficOptions {
  kinds?: TrafficKind[];
  /** Its name, or its number in the report. */
  communicator?: string;
  algorithm?: AlgorithmChoice;
}

const MOST_NAMED = 12;

async function findCommunicator(engine: Engine, { handle }: OpenTrace, wanted: string): Promise<number> {
  const { communicators } = await engine.analyse(handle, 'traffic', { scope: {}, kinds: [] });
  const named = communicators.filter(({ name }) => name.toLowerCase() === wanted.trim().toLowerCase());
  const found = named.length > 0 ? named : communicators.filter(({ communicator }) => `${communicator}` === wanted);
  if (found.length === 1) return found[0].communicator;
  const offered = found.length > 1 ? found : communicators;
  const list = offered.map(({ communicator, name, size }) => `${communicator} (${name}, ${counted(size, 'rank')})`);
  const problem = found.length > 1 ? 'Several communicators are' : 'No communicator with traffic is';
  const rest = list.length > MOST_NAMED ? ', …; --only traffic --json lists all' : '';
  const help = list.length > 0 ? ` Give one of these numbers: ${list.slice(0, MOST_NAMED).join(', ')}${rest}.` : '';
  throw new Error(`${problem} called "${wanted}".${help}`);
}

export async function trafficRequest(
  engine: Engine,
  trace: OpenTrace,
  scope: Scope,
  { kinds = [...TRAFFIC_KINDS], communicator, algorithm }: TrafficOptions,
): Promise<TrafficRequest> {
  const number = communicator === undefined ? undefined : await findCommunicator(engine, trace, communicator);
  return { scope, kinds, communicator: number, algorithms: algorithm };
}
