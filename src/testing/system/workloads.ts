/**
 * Processes to put together into a workload. Each but `quietProcesses` plants one thing to be found:
 *
 *     simulate({ durationNs: 1e9, processes: () => [...quietProcesses(), cpuHogs({ cpu: 3 })] })
 */
import type { CallName } from './kernelEvents';
import type { Steps } from './machine';
import { Semaphore, type SystemCalls } from './systemCalls';
import type { Program, ThreadSpec } from './workload';

export const forever = (body: Program): Program =>
  function* (os) {
    for (;;) yield* body(os);
  };

/** Runs `body` at each multiple of the period after `startNs`, or as soon after it as the thread is free. */
export const every = (periodNs: number, body: (os: SystemCalls, round: number) => Steps, startNs = 0): Program =>
  function* (os) {
    for (let round = 0; ; round++) {
      yield* os.sleepUntil(startNs + round * periodNs);
      yield* body(os, round);
    }
  };

export const threadsOf = (count: number, make: (index: number) => ThreadSpec): ThreadSpec[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** A pause between events that come at random, so that they have no rhythm. */
export const randomPause = ({ machine }: SystemCalls, meanNs: number): number =>
  1000 - meanNs * Math.log(1 - machine.random());

/** Nothing wrong: a light load without a rhythm, with every kind of wait, and children that come and go. */
export function quietProcesses({ pauseNs = 5e6, cpus }: { pauseNs?: number; cpus?: number[] } = {}): ThreadSpec[][] {
  const jobs = new Semaphore();
  const listen = forever(function* (os) {
    yield* os.receive(200 + os.machine.below(1000), os.now + randomPause(os, pauseNs));
    yield os.machine.heavyTailed(20e3);
    yield* os.post(jobs);
  });
  const serve = forever(function* (os) {
    yield* os.wait(jobs);
    yield* os.loadFile('/srv/www/index.html', 4096);
    if (os.machine.random() < 0.3) yield* os.readDisk(8192);
    yield os.machine.about(120e3);
    yield* os.send(2000);
  });
  const log = forever(function* (os) {
    yield* os.sleep(randomPause(os, 2 * pauseNs));
    yield* os.write(300);
    if (os.machine.random() < 0.2) yield* os.fsync();
  });
  const launch = forever(function* (os) {
    yield* os.sleep(randomPause(os, 8 * pauseNs));
    yield* os.fork({ name: 'check', cpus, program: (child) => child.loadFile('/proc/loadavg', 64) });
  });
  return [
    [{ name: 'web', cpus, program: listen }, ...threadsOf(2, (i) => ({ name: `web-${i}`, cpus, program: serve }))],
    [{ name: 'logger', cpus, program: log }],
    [{ name: 'cron', cpus, program: launch }],
  ];
}

/** Threads that compute without a pause on one CPU. With two or more, they also wait for it. */
export const cpuHogs = ({ cpu = 0, threads = 2, startNs = 0, endNs = Number.POSITIVE_INFINITY } = {}): ThreadSpec[] =>
  threadsOf(threads, (index) => ({
    name: `hog-${index}`,
    cpus: [cpu],
    *program(os) {
      yield* os.sleepUntil(startNs);
      while (os.now < endNs) yield 500e3;
    },
  }));

/** A thread that wakes often on one CPU. Beside `cpuHogs` it waits a time slice for each of them. */
export const pinnedSleeper = ({ cpu = 0, sleepNs = 2e6, workNs = 50e3 } = {}): ThreadSpec[] => [
  {
    name: 'sleeper',
    cpus: [cpu],
    program: forever(function* (os) {
      yield* os.sleep(os.machine.about(sleepNs));
      yield os.machine.about(workNs);
    }),
  },
];

/** One call in `oneIn` is slow, all of it on the CPU. */
export function slowCalls({ name = 'write' as CallName, usualNs = 5e3, slowNs = 20e6, oneIn = 50 } = {}): ThreadSpec[] {
  const program = every(1e6, (os, round) => os.call(name, os.machine.about((round + 1) % oneIn ? usualNs : slowNs)));
  return [{ name: 'caller', program }];
}

/** One disk request in `oneIn` is slow. */
export function slowDisk({ slowNs = 50e6, oneIn = 50, periodNs = 2e6 } = {}): ThreadSpec[] {
  const program = every(periodNs, (os, round) => os.readDisk(4096, (round + 1) % oneIn ? undefined : slowNs));
  return [{ name: 'reader', program }];
}

/** `chain-0` asks `chain-1` and waits for the answer, and so on. The last one waits `waitNs` for `cause`. */
export function waitChain({
  threads = 3,
  cause = 'disk' as 'disk' | 'timer' | 'network',
  waitNs = 5e6,
  workNs = 100e3,
  periodNs = 10e6,
} = {}): ThreadSpec[] {
  const links = Array.from({ length: threads }, () => ({ asked: new Semaphore(), answered: new Semaphore() }));
  function* work(os: SystemCalls, index: number): Steps {
    yield os.machine.about(workNs);
    if (index + 1 < threads) {
      yield* os.post(links[index + 1].asked);
      yield* os.wait(links[index + 1].answered);
    } else if (cause === 'disk') yield* os.readDisk(65536, waitNs);
    else yield* cause === 'timer' ? os.sleep(waitNs) : os.receive(1400, os.now + waitNs);
    yield os.machine.about(workNs);
  }
  const answer = (index: number): Program =>
    forever(function* (os) {
      yield* os.wait(links[index].asked);
      yield* work(os, index);
      yield* os.post(links[index].answered);
    });
  return threadsOf(threads, (index) => ({
    name: `chain-${index}`,
    program: index === 0 ? every(periodNs, (os) => work(os, 0)) : answer(index),
  }));
}

/** Threads that read, compute and write in step, once a period from time 0. */
export const periodicLoop = ({ threads = 2, periodNs = 10e6, busyShare = 0.4 } = {}): ThreadSpec[] =>
  threadsOf(threads, (index) => ({
    name: `loop-${index}`,
    program: every(periodNs, function* (os) {
      yield* os.read(16384);
      yield periodNs * busyShare * (0.97 + 0.06 * os.machine.random());
      yield* os.write(4096);
    }),
  }));
