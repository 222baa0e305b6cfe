/** Perfetto traces: a program's track events, and a busy server's scheduling in compact bundles. */
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeBundles } from '../../src/testing/perfetto/kernel';
import { type Message, traceOf } from '../../src/testing/perfetto/protobuf';
import { playProgram } from '../../src/testing/perfetto/trackEvents';
import { seededRandom } from '../../src/testing/random';
import { serverRecording } from './serverCtf';

function writePackets(folder: string, play: (take: (packet: Message) => void) => void): void {
  const packets: Message[] = [];
  const flush = () => appendFileSync(join(folder, 'trace.pftrace'), traceOf(packets.splice(0)));
  play((packet) => packets.push(packet) === 500 && flush());
  flush();
}

export const writePerfettoProgram = (folder: string, events: number): void =>
  writePackets(folder, (packet) => playProgram(seededRandom(1), 32, events, { packet }));

/** Of that many kernel events, it keeps those of the scheduler, interrupts and disks. */
export const writePerfettoSystem = (folder: string, events: number): void =>
  writePackets(folder, (take) =>
    writeBundles(serverRecording(events), { isCompact: true, eventsPerBundle: 500 }, take),
  );
