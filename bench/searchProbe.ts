/** A process that opens one trace and searches it once for each query, and prints a `SearchReport` as JSON. */
import { pathToFileURL } from 'node:url';
import { findFiles, nodeEngine } from '../src/engine/host/node/index';
import { type Cost, measured } from './cost';

export interface SearchReport {
  read: Cost;
  searches: { cost: Cost; matches: number }[];
}

const [workerScript, path, ...queries] = process.argv.slice(2);
const engine = nodeEngine(pathToFileURL(workerScript));
const [{ handle }, read] = await measured(() => engine.open(findFiles([path]), { forTimeline: true }));
const report: SearchReport = { read, searches: [] };
for (const query of queries) {
  const [{ spans, events }, cost] = await measured(() => engine.analyse(handle, 'search', { query }));
  report.searches.push({ cost, matches: spans + events });
}
process.stdout.write(JSON.stringify(report), () => process.exit());
