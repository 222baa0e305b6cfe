/**
 * A process that reads and analyses a small and a large trace on one thread, and prints a `TenfoldReport` as JSON.
 * Further arguments name the steps beside reading; without any, all are taken.
 */
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { factor, type Growth, MOST_GROWTH, type TenfoldReport } from './tenfold/growth';
import { read, scan, stepsOn, type Work } from './tenfold/steps';

const RUNS = 4;
/** The large trace overflows the caches, so the small one must not be left in them by its last run. */
const EVICTOR = new Uint8Array(1 << 26);

async function cpuMs(work: Work): Promise<number> {
  EVICTOR.fill(EVICTOR[0] + 1);
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function usedBytes(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

/** Memory is at its fullest just before a collection, or at the end. */
async function timeAndPeak(work: Work): Promise<[number, number]> {
  globalThis.gc?.();
  const [before, profiler] = [usedBytes(), new GCProfiler()];
  profiler.start();
  const ms = await cpuMs(work);
  const peaks = profiler
    .stop()
    .statistics.map(({ beforeGC: { heapStatistics: at } }) => at.usedHeapSize + at.externalMemory);
  return [ms, peaks.reduce((a, b) => Math.max(a, b), usedBytes()) - before];
}

/**
 * Noise and compiling only add time, so the least counts. A slow small run would hide growth, so that is always timed
 * several times; the large one is only if it seems to grow too much.
 */
async function grow(step: string, small: Work, large: Work): Promise<Growth> {
  await small();
  const [largeMs, largeBytes] = await timeAndPeak(large);
  const [smallMs, smallBytes] = await timeAndPeak(small);
  const growth: Growth = { step, cpuMs: [smallMs, largeMs], peakBytes: [smallBytes, largeBytes] };
  const timeAgain = async (size: number, work: Work) => {
    growth.cpuMs[size] = Math.min(growth.cpuMs[size], await cpuMs(work));
  };
  for (let run = 1; run < RUNS && factor(growth, 'cpuMs'); run++) await timeAgain(0, small);
  for (let run = 1; run < RUNS && (factor(growth, 'cpuMs') ?? 0) > MOST_GROWTH; run++) await timeAgain(1, large);
  return growth;
}

const [, smallPath, largePath, ...named] = process.argv.slice(2);
scan(smallPath);
const report: TenfoldReport = { scanMs: await cpuMs(() => scan(largePath)), steps: [] };
report.steps.push(
  await grow(
    'read',
    () => read(smallPath),
    () => read(largePath),
  ),
);
if (named.join() !== 'read') {
  const [small, large] = [stepsOn(await read(smallPath)), stepsOn(await read(largePath))];
  for (const step of Object.keys(small).filter((each) => named.length === 0 || named.includes(each))) {
    const [onSmall, onLarge] = [await small[step](), await large[step]()];
    if (onSmall && onLarge) report.steps.push(await grow(step, onSmall, onLarge));
  }
}
process.stdout.write(JSON.stringify(report), () => process.exit());
