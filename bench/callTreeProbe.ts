/** A process that opens one trace and makes its call tree both ways, and prints a `CallTreeReport` as JSON. */
import { pathToFileURL } from 'node:url';
import { callTracks } from '../src/engine/api';
import { findFiles, nodeEngine } from '../src/engine/host/node/index';
import { type Cost, measured } from './cost';

export interface CallTreeReport {
  read: Cost;
  topDown: Cost;
  bottomUp: Cost;
  calls: number;
}

const [workerScript, path] = process.argv.slice(2);
const engine = nodeEngine(pathToFileURL(workerScript));
const [{ handle, info }, read] = await measured(() => engine.open(findFiles([path])));
const request = { scope: {}, track: callTracks(info)[0] };
const [{ count }, topDown] = await measured(() => engine.analyse(handle, 'callTree', request));
const [, bottomUp] = await measured(() => engine.analyse(handle, 'callTree', { ...request, bottomUp: true }));
const report: CallTreeReport = { read, topDown, bottomUp, calls: count.reduce((sum, own) => sum + own) };
process.stdout.write(JSON.stringify(report), () => process.exit());
