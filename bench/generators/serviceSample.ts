/** Writes the gallery's kernel trace: `npx tsx bench/generators/serviceSample.ts`. */
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import type { Discards } from '../../src/testing/system/kernelEvents';
import { simulate } from '../../src/testing/system/simulate';
import { Semaphore } from '../../src/testing/system/systemCalls';
import type { Program, ThreadSpec } from '../../src/testing/system/workload';
import { cpuHogs, every, forever, randomPause } from '../../src/testing/system/workloads';
import { ctfFiles } from '../../src/testing/system/writeCtf';

const MS = 1e6;
const PERIOD_NS = 25 * MS;
const BATCH = { cpu: 3, startNs: 1100 * MS, endNs: 1900 * MS };

/** By request. */
const SLOW_READS_NS = new Map([
  [18, 14 * MS],
  [19, 38 * MS],
  [96, 31 * MS],
]);
const SLOW_SYNCS_NS = new Map([
  [19, 64 * MS],
  [91, 45 * MS],
  [95, 82 * MS],
]);

const discards: Discards = ({ cpu, ns }) => cpu === 1 && ns > 2670 * MS && ns < 2712 * MS;

const mailbox = () => ({ asked: new Semaphore(), answered: new Semaphore() });

/** `shop` hands each request to two workers. One asks `shop-store`, which reads the disk; one is pinned to a CPU. */
function shop(): ThreadSpec[] {
  const [worker, pricer, store, journal] = [mailbox(), mailbox(), mailbox(), mailbox()];
  let request = 0;

  const serves = ({ asked, answered }: typeof worker, work: Program): Program =>
    forever(function* (os) {
      yield* os.wait(asked);
      yield* work(os);
      yield* os.post(answered);
    });

  const listen = forever(function* (os) {
    yield* os.receive(600 + os.machine.below(300), 2 * MS + request * PERIOD_NS + os.machine.below(100e3));
    yield os.machine.about(1.2 * MS);
    yield* os.post(worker.asked);
    yield* os.post(pricer.asked);
    yield* os.wait(worker.answered);
    yield* os.wait(pricer.answered);
    yield os.machine.about(1 * MS);
    yield* os.send(24000 + os.machine.below(8000));
    yield* os.post(journal.asked);
    request++;
  });

  const work = serves(worker, function* (os) {
    yield os.machine.about(1.5 * MS);
    yield* os.post(store.asked);
    yield* os.wait(store.answered);
    yield* os.loadFile('/srv/shop/templates/cart.html', 12000);
    yield os.machine.about(3.5 * MS);
  });

  const price = serves(pricer, function* (os) {
    yield* os.read(2048);
    yield os.machine.about(2.5 * MS);
  });

  const fetchRows = serves(store, function* (os) {
    yield os.machine.about(0.5 * MS);
    yield* os.readDisk(65536, SLOW_READS_NS.get(request) ?? os.machine.about(2.5 * MS), 'pread64');
    yield os.machine.about(0.8 * MS);
  });

  const record: Program = function* (os) {
    for (let entry = 0; ; entry++) {
      yield* os.wait(journal.asked);
      yield os.machine.about(0.4 * MS);
      yield* os.write(16384);
      yield* os.fsync(1, SLOW_SYNCS_NS.get(entry) ?? os.machine.about(1.5 * MS));
    }
  };

  return [
    { tid: 2140, name: 'shop', cpus: [0, 1, 2], program: listen },
    { tid: 2143, name: 'shop-worker', cpus: [0, 1, 2], program: work },
    { tid: 2144, name: 'shop-store', cpus: [0, 1, 2], program: fetchRows },
    { tid: 2145, name: 'shop-pricer', cpus: [BATCH.cpu], program: price },
    { tid: 2146, name: 'shop-journal', cpus: [0, 1, 2], program: record },
  ];
}

const batch: Program = function* (os) {
  for (const [index, hog] of cpuHogs({ ...BATCH, threads: 2 }).entries()) {
    yield* os.fork({ ...hog, tid: 3302 + index, name: `report-sum-${index}` }, true);
  }
  while (os.now < BATCH.endNs + 20 * MS) {
    yield* os.loadFile('/var/lib/shop/orders.csv', 262144);
    yield os.machine.about(1 * MS);
    yield* os.sleep(40 * MS);
  }
  yield* os.write(180000);
};

const cron = every(
  3600e9,
  (os) => os.fork({ tid: 3301, name: 'report', cpus: [BATCH.cpu], program: batch }),
  BATCH.startNs,
);

const daemon = (tid: number, name: string, pauseNs: number, work?: Program, cpus = [2, 1, 0]): ThreadSpec => ({
  tid,
  name,
  cpus,
  program: forever(function* (os) {
    yield* os.sleep(randomPause(os, pauseNs));
    yield os.machine.heavyTailed(90e3);
    if (work) yield* work(os);
  }),
});

const processes = (): ThreadSpec[][] => [
  shop(),
  [{ tid: 702, name: 'cron', cpus: [2], program: cron }],
  [daemon(1, 'systemd', 700 * MS, (os) => os.loadFile('/proc/self/mountinfo', 3000))],
  [daemon(388, 'systemd-journal', 300 * MS, (os) => os.write(900))],
  [daemon(655, 'chronyd', 600 * MS, (os) => os.send(48))],
  [daemon(731, 'sshd', 500 * MS, (os) => os.send(92))],
  [daemon(688, 'rsyslogd', 900 * MS), daemon(694, 'in:imuxsock', 300 * MS, (os) => os.write(200))],
  [
    daemon(910, 'metrics', 400 * MS, (os) => os.send(5200)),
    daemon(914, 'metrics-cpu', 150 * MS, (os) => os.loadFile('/proc/stat', 1400)),
    daemon(915, 'metrics-memory', 150 * MS, (os) => os.loadFile('/proc/meminfo', 1300)),
    daemon(916, 'metrics-disk', 150 * MS, (os) => os.loadFile('/proc/diskstats', 700)),
  ],
  [daemon(1822, 'lttng-sessiond', 900 * MS)],
  [daemon(1840, 'lttng-consumerd', 200 * MS, (os) => os.call('sendfile64', os.machine.about(80e3), 32768))],
];

const files = ctfFiles(simulate({ durationNs: 3000 * MS, processes }), {
  hostname: 'simulated-shop',
  packetBytes: 32768,
  index: true,
  discards,
});
const archive = await packTar(
  Object.entries(files).map(([path, body]) => ({
    header: { name: `simulated-shop/${path}`, size: body.length, mtime: new Date(0) },
    body,
  })),
);
writeFileSync(new URL('../../public/samples/simulated-shop.tar.gz', import.meta.url), gzipSync(archive, { level: 9 }));
