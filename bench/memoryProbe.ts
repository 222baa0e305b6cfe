/** A process that opens one trace as the page does, builds its indexes, and prints a `MemoryReport` as JSON. */
import { pathToFileURL } from 'node:url';
import { levelFor, type QueryResult, type TraceInfo } from '../src/engine/api';
import { findFiles, nodeEngine } from '../src/engine/host/node/index';

export interface MemoryReport {
  counts: TraceInfo['counts'];
  held: QueryResult<'heldMemory'>;
  peakBytes: number;
}

const PIXELS = 1500;
const PIXEL_ROWS = 600;

const [workerScript, path] = process.argv.slice(2);
const engine = nodeEngine(pathToFileURL(workerScript));
const { handle, info } = await engine.open(findFiles([path]), { forTimeline: true });
const lanes = [...info.lanes.keys()];
const together = Math.ceil(lanes.length / PIXEL_ROWS);
await engine.query(handle, 'viewport', {
  level: levelFor(info.durationNs / PIXELS, info.durationNs),
  firstCell: 0,
  cellCount: PIXELS,
  strips: lanes.flatMap((lane) => (lane % together === 0 ? [{ lanes: lanes.slice(lane, lane + together) }] : [])),
  counters: info.contents.flatMap(({ counters }, lane) => counters.map((counter) => ({ lane, counter }))),
  events: [],
  messages: { window: { startNs: 0, endNs: info.durationNs }, lanes, most: 1000 },
});
const report: MemoryReport = {
  counts: info.counts,
  held: await engine.query(handle, 'heldMemory', null),
  peakBytes: process.resourceUsage().maxRSS * 1024,
};
process.stdout.write(JSON.stringify(report), () => process.exit());
