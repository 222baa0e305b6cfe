/** Whole Perfetto traces from a seed. */
import { seededRandom } from '../random';
import { simulate } from '../system/simulate';
import { quietProcesses } from '../system/workloads';
import { writeBundles } from './kernel';
import { type Message, traceOf, zlibPacket, zstdPacket } from './protobuf';
import { playProgram } from './trackEvents';

export const systemOf = (seed: number, maxEvents = 900) =>
  simulate({ seed, maxEvents, processes: () => quietProcesses({ pauseNs: 5e5 }) });

/** Runs of packets as they are, or compressed in either way. */
export function packSome(packets: Message[], random: () => number): Message[] {
  const result = [];
  for (let at = 0; at < packets.length; ) {
    const run = packets.slice(at, at + 1 + Math.floor(20 * random()));
    result.push(...[run, [zlibPacket(run)], [zstdPacket(run)]][Math.floor(3 * random())]);
    at += run.length;
  }
  return result;
}

/** Track events, with scheduling among them for an odd seed. */
export function mixedOf(seed: number, packs: boolean): Uint8Array {
  const random = seededRandom(seed);
  const [packets, bundles, all]: Message[][] = [[], [], []];
  const ignore = () => {};
  const listener = { packet: (one: Message) => packets.push(one), slice: ignore, flow: ignore, value: ignore };
  playProgram(seededRandom(seed), 1 + (seed % 5), 80, listener);
  if (seed % 2)
    writeBundles(systemOf(seed, 500), { isCompact: seed % 4 === 1, eventsPerBundle: 9 }, (one) => bundles.push(one));
  while (packets.length + bundles.length > 0) all.push(...(random() < 0.8 ? packets : bundles).splice(0, 1));
  return traceOf(packs ? packSome(all, random) : all, seed % 3 === 0);
}
