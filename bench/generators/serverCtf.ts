/** An LTTng kernel trace of a busy server with 32 CPUs: web front ends, a database, a build and idle daemons. */
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { simulate } from '../../src/testing/system/simulate';
import { Semaphore } from '../../src/testing/system/systemCalls';
import type { Program, ThreadSpec } from '../../src/testing/system/workload';
import { forever, randomPause, threadsOf } from '../../src/testing/system/workloads';
import { writeCtf } from '../../src/testing/system/writeCtf';
import { writeFtrace } from '../../src/testing/system/writeFtrace';

const FILES = ['/srv/www/index.html', '/srv/www/static/app.js', '/etc/hosts', '/usr/include/stdio.h'];

const cpuRange = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, i) => from + i);

function serverProcesses(): ThreadSpec[][] {
  const queries = new Semaphore();
  const askers: Semaphore[] = [];

  const serve = (answer: Semaphore): Program =>
    forever(function* (os) {
      const { machine } = os;
      yield* os.receive(200 + machine.below(1200), os.now + randomPause(os, 7e6));
      for (let files = machine.below(4); files > 0; files--) {
        yield machine.heavyTailed(40e3);
        yield* os.loadFile(FILES[machine.below(3)], 512 << machine.below(6));
      }
      if (machine.random() < 0.6) {
        askers.push(answer);
        yield* os.post(queries);
        yield* os.wait(answer);
      }
      yield machine.heavyTailed(200e3);
      yield* os.send(500 + machine.below(16000));
      yield* os.write(120);
    });

  const query = forever(function* (os) {
    const { machine } = os;
    yield* os.wait(queries);
    const answer = askers.shift() as Semaphore;
    yield machine.heavyTailed(150e3);
    yield* machine.random() < 0.2 ? os.readDisk(8192, undefined, 'pread64') : os.read(8192);
    if (machine.random() < 0.04) {
      yield* os.write(8192);
      yield* os.fsync(1 + machine.below(3));
    }
    yield* os.post(answer);
  });

  const buildCpus = cpuRange(24, 29);
  const slots = new Semaphore();
  slots.count = 7;
  const compile: Program = function* (os) {
    for (let files = 400 + os.machine.below(2000); files > 0; files--) {
      yield* os.loadFile(FILES[3], 4096);
      yield os.machine.heavyTailed(200e3);
    }
    yield* os.write(60000);
    yield* os.post(slots);
  };
  const make = forever(function* (os) {
    yield* os.wait(slots);
    yield* os.fork({ name: 'cc1', cpus: buildCpus, program: compile });
  });

  const idle = forever(function* (os) {
    yield* os.sleep(randomPause(os, 30e6));
    yield os.machine.heavyTailed(15e3);
  });

  return [
    ...Array.from({ length: 8 }, (_, web) =>
      threadsOf(32, (i) => ({
        name: `web-${web}-${i}`,
        cpus: cpuRange(web, 18),
        program: serve(new Semaphore(0x55d0c8a50000 + 64 * i)),
      })),
    ),
    threadsOf(48, (i) => ({ name: `db-${i}`, cpus: cpuRange(16, 24), program: query })),
    [{ name: 'make', cpus: buildCpus, program: make }],
    ...threadsOf(64, (i) => ({ name: `kworker/${i >> 1}:${i & 1}`, cpus: [i >> 1], priority: 0, program: idle })).map(
      (thread) => [thread],
    ),
  ];
}

export const serverRecording = (events: number) =>
  simulate({ cpus: 32, maxEvents: events, warmUpNs: 20e6, noise: 2.5, processes: serverProcesses });

export function writeServerCtf(folder: string, events: number): void {
  const recording = serverRecording(events);
  mkdirSync(join(folder, 'kernel', 'index'), { recursive: true });
  writeCtf(recording, { packetBytes: 1 << 20, index: true, unusedClasses: 1000 }, (path, bytes) =>
    appendFileSync(join(folder, path), bytes),
  );
}

/** The same run as ftrace prints it. */
export function writeServerFtrace(folder: string, events: number): void {
  const lines: string[] = [];
  const flush = () => appendFileSync(join(folder, 'trace.txt'), lines.splice(0).join(''));
  writeFtrace(serverRecording(events), {}, (line) => lines.push(line) === 10_000 && flush());
  flush();
}
