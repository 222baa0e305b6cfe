/** Small sound traces of each format, from the fixtures and the generators. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { tar, zip } from '../../../io/testInputs';
import { arbitraryOtf2Job, arbitraryParaverJob } from '../../arbitraryJob';
import { simulateCell } from '../../cell/simulate';
import { randomTrace } from '../../ctf/randomTrace';
import { fixturePath } from '../../fixtures';
import { pairedMonitorFile } from '../../misplacedRun';
import { type Files, readTrace } from '../../openHere';
import { PajeWriter } from '../../paje';
import { mixedOf, systemOf } from '../../perfetto/mixed';
import { steppedRun } from '../../steppedRun';
import { ctfFiles } from '../../system/writeCtf';
import { ftraceText } from '../../system/writeFtrace';
import { simulateTraining } from '../../training';
import { ringTrace, written } from '../../writtenTraces';

export const fixtureText = (name: string): string => readFileSync(fixturePath(name), 'utf8');

export function filesIn(folder: string): Record<string, Buffer> {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path))]));
}

export const fixtureFiles = (folder: string): Files => filesIn(fixturePath(folder));

const times = <Item>(length: number, make: (i: number) => Item): Item[] => Array.from({ length }, (_, i) => make(i));
const ring = () => ringTrace(3, 6, [300, 7, 0, 70_000]);
const cellListing = () => simulateCell({ contexts: 3, runs: 2, blocks: 2, lockWait: 50 }).listing;

export const trainingFiles = (ranks: number): Files => simulateTraining({ ranks, steps: 1 }).files;

export const paraver = (): Files[] => [
  fixtureFiles('paraver'),
  written(ring(), 'paraver'),
  steppedRun({ ranks: 3, iterations: 8 }),
  ...fc.sample(arbitraryParaverJob, { seed: 1, numRuns: 2 }),
];

export const otf2 = (): Files[] => [
  ...['waits', 'every-record', 'calling-context', 'big-endian'].map((name) => fixtureFiles(`otf2/${name}`)),
  ...fc.sample(arbitraryOtf2Job, { seed: 1, numRuns: 2 }),
];

export const paje = (): Files[] =>
  [false, true].map((reversed) => {
    const writer = new PajeWriter({ reversed });
    const step = (i: number) => {
      const [ns, own, other] = [1000 * i, `p${i % 2}`, `p${(i + 1) % 2}`];
      return [
        writer.line('PushState', ns, 'S', own, i % 3 ? 'send' : 'PMPI_Barrier'),
        writer.line('StartLink', ns + 1, 'L', '0', 'PTP', own, `key${i}`, 64),
        writer.line(i % 2 ? 'AddVariable' : 'SetVariable', ns + 2, 'V', own, i),
        writer.line('NewEvent', ns + 3, 'E', own, 'mark'),
        writer.line('EndLink', ns + 500, 'L', '0', 'PTP', other, `key${i}`),
        writer.line(i % 5 ? 'PopState' : 'ResetState', ns + 600, 'S', own),
      ];
    };
    const lines = [
      ...writer.smpiPreamble(2),
      writer.line('DefineVariableType', 'V', 'MPI', 'load'),
      writer.line('DefineEventType', 'E', 'MPI', 'marks'),
      writer.line('DefineEntityValue', 'send', 'S', 'PMPI_Send', '0 0.5 1'),
      ...times(12, step).flat(),
      writer.line('DestroyContainer', 20_000, 'MPI', 'p0'),
    ];
    return { 'run.trace': lines.join('\n') };
  });

export const ctf = (): Files[] => [
  fixtureFiles('ctf/clock-restart'),
  ctfFiles(systemOf(1, 300), { index: true }),
  ctfFiles(systemOf(2, 300), { header: 'compact', callChannel: true }),
  ...times(16, (seed) => randomTrace(seed).files),
];

const FUNCTION_GRAPH = `# tracer: function_graph
  10.000100 |   0)   app-7    |               |  vfs_read() {
  10.000101 |   0)   app-7    |   0.500 us    |    0x401010();
  10.000109 |   0)   app-7    | + 12.250 us   |  }
`;

const SYMBOLS = '0000000000401000 T main\n0000000000401100 0000000000000020 t solve\n                 U puts\n';

export const ftrace = (): Files[] => [
  fixtureFiles('ftrace'),
  { trace: ftraceText(systemOf(1, 150)) },
  { trace: FUNCTION_GRAPH, 'app.nm': SYMBOLS },
  { 'a.html': `<html><script class="trace-data">\n${fixtureText('ftrace/trace.txt')}</script></html>` },
];

export const perf = (): Files[] => [fixtureFiles('perf'), { ...fixtureFiles('perf'), 'app.nm': SYMBOLS }];

export function chrome(): Files[] {
  const events = times(60, (i) => {
    const ph = 'XBXEibnesftCPMNDSF'[i % 18];
    const args = ph === 'M' ? { name: 'main' } : { n: i, list: [{ text: '}, {' }] };
    const name = ph === 'M' ? 'thread_name' : `work ${i % 2}`;
    return { ph, name, cat: 'app', pid: 1, tid: (i / 18) | 0, ts: 10.5 * i, dur: 8, id: (i / 18) | 0, args };
  });
  return [{ 'a.json': JSON.stringify(events) }, written(ring(), 'chrome'), trainingFiles(2)];
}

export const perfetto = (): Files[] => times(8, (seed) => ({ trace: mixedOf(seed, seed > 5) }));

const spuEvent = (i: number) =>
  `[0.00${i}000000] 7: spu_${i % 2 ? 'un' : ''}bind_context__enter (ctxthread = ${i > 1 ? 8 : 9}, spu = 1)\n`;

export const cell = (): Files[] => [
  { 'run.cell': cellListing() },
  { 'run.cell': simulateCell({ blocks: 6, isDoubleBuffered: false, dacsWait: 40 }).listing },
  { sputrace: times(6, spuEvent).join('') },
  { switch_log: times(6, (i) => `3.00${i}000000 2 ${i % 3} 0 ${i}000\n`).join('') },
];

const monitoringReport = (me: number) => `# POINT TO POINT
E\t${me}\t${1 - me}\t16 bytes\t2 msgs sent\t${times(66, (bin) => (bin === 4 ? 2 : 0))}
I\t${me}\t${1 - me}\t4 bytes\t1 msgs sent
# OSC
S\t${me}\t${1 - me}\t32 bytes\t3 msgs sent
R\t${me}\t${1 - me}\t8 bytes\t1 msgs sent
# COLLECTIVES
C\t${me}\t${1 - me}\t4000 bytes\t1 msgs sent
D\tMPI_COMM_WORLD\tprocs: 0,1
A2A\t${me}\t0 bytes\t0 msgs sent
`;

export const monitoring = (): Files[] => [
  { 'run.0.prof': monitoringReport(0), 'run.1.prof': monitoringReport(1) },
  { 'job.out': `step 1\n${times(2, monitoringReport).join('')}` },
  { 'run.prof': pairedMonitorFile(['a', 'b', 'a', 'b', 'a', 'b', 'a', 'b'], 4, (rank) => rank >> 1) },
];

export const matrix = (): Files[] =>
  [
    times(12, (i) => `${i % 4} ${(i + 1) % 4} ${100 * i} 3\n`).join(''),
    '"Source";"Target";"Bytes";"Messages";\n"2";"0";"3E+02";"3";\n0;1;100.0;1;\n',
    '# a run\ndst,src,count,note,bytes\n0,2,3,x,300\n1,0,1,7,100\n',
  ].map((text) => ({ 'm.txt': text }));

export async function strobe(): Promise<Files[]> {
  const others = [{ a: cellListing() }, fixtureFiles('ftrace'), fixtureFiles('perf'), chrome()[0], monitoring()[2]];
  const traces = [ring(), ...(await Promise.all([...others, trainingFiles(1)].map((files) => readTrace(files))))];
  const kept = ['version-1', 'version-1-story'].map((name) => readFileSync(fixturePath(`strobe/${name}.strobe`)));
  return [...kept.map((bytes) => ({ 'a.strobe': bytes })), ...traces.map((trace) => written(trace, 'strobe'))];
}

export async function archives(): Promise<Files[]> {
  const files = fixtureFiles('paraver');
  const deep = Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`${'é/'.repeat(90)}${name}`, bytes]));
  return [
    { 'a.tar': await tar(files) },
    { 'a.tgz': gzipSync(await tar(deep)) },
    { 'a.zip': await zip(files) },
    { 'a.zip': await zip({ 'a.tar': await tar(fixtureFiles('otf2/big-endian')) }, { level: 0, zip64: true }) },
    { 'a.prv.gz': gzipSync(files['ping-pong.prv']) },
  ];
}
