/** Sound texts of each kind that is no trace. */
import { readFileSync } from 'node:fs';
import { runToEnd } from '../../../model/task';
import { writeFragment } from '../../../share/fragment';
import { writeHtmlFile } from '../../../share/htmlFile';
import { dataLink } from '../../../share/link';
import { savedViewOf, writeSavedView } from '../../../share/savedView';
import { DEFAULT_VIEW, type View } from '../../../share/view';
import { stories } from '../../../ui/gallery/allStories';
import { EXAMPLES } from '../../../ui/panels/sql/examples';
import { writeLink } from '../../../writers/link/writeLink';
import { fixturePath } from '../../fixtures';
import { type Files, readTrace } from '../../openHere';
import { fixtureFiles, fixtureText, strobe } from './traces';

const RANGE = { startNs: 1000, endNs: 2500.5 };

const VIEW: View = {
  ...DEFAULT_VIEW,
  window: RANGE,
  marks: [RANGE],
  hidden: ['r0', 'r1', 'r2', 'n3'],
  selection: { kind: 'span', lane: 'r1', track: 'Calls', depth: 2, ...RANGE },
  notes: [{ text: 'Look, here', lanes: ['r1', 'r2'], aligned: true, ...RANGE }],
  search: 'dur>1ms',
  nameRules: [{ action: 'group', pattern: 'MPI_*', label: 'MPI' }],
  tags: [[1, 5]],
  leastBytes: 64,
  counters: ['PAPI_TOT_INS'],
};

export const fragments = (): string[] => [
  writeFragment(VIEW),
  ...Object.values(stories).flatMap((story) => [
    writeFragment({ ...DEFAULT_VIEW, story, step: 1 }),
    `v=1&${story.map(({ view }) => view).join('&')}`,
  ]),
];

export const addresses = (): string[] => [
  fixtureText('links/version-1-view.txt'),
  `> [a link](https://example.org/?trace=a.prv&amp;files=b.txt%23${writeFragment(VIEW)}).`,
  `https://example.org/scan?url=${encodeURIComponent('https://example.org/?trace=a#v=1&tab=fold')}`,
  'https://example.org/?x=1#!/?url=a.json&visStart=10&visEnd=2000&ts=5&dur=7&mode=embedded',
];

export async function dataLinks(): Promise<string[]> {
  const traces = await Promise.all((await strobe()).slice(0, -1).map((files) => readTrace(files)));
  return [
    ...['tables', 'mpi', 'kernel'].map((name) => fixtureText(`links/version-1-${name}.txt`).trim()),
    ...traces.map((trace) => dataLink('https://example.org/', runToEnd(writeLink(trace)) ?? '', 'tab=fold')),
  ];
}

export const savedViews = (): string[] => [
  writeSavedView(savedViewOf('Mine', { ...VIEW, communicator: 0 }, [{ communicator: 0, name: 'MPI_COMM_WORLD' }])),
];

export async function htmlFiles(): Promise<string[]> {
  const bytes = readFileSync(fixturePath('strobe/version-1-story.strobe'));
  const pieces: string[] = [];
  const inChunks = async (take: (chunk: Uint8Array) => void) => {
    for (let at = 0; at < bytes.length; at += 300) take(bytes.subarray(at, at + 300));
  };
  await writeHtmlFile({ app: '', title: 'run' }, inChunks, (text) => pieces.push(text));
  return [pieces.join('')];
}

export const messages = (): string[] =>
  [
    { strobe: 'open', files: [{ name: 'a.json', data: 'bytes' }], title: 'A run', view: 'v=1&window=0,5' },
    { strobe: 'view', view: writeFragment(VIEW) },
    { perfetto: { buffer: 'bytes', title: 'A run', fileName: 'a.json', keepApiOpen: true } },
    { perfetto: { timeStart: 1.5, timeEnd: 2, viewPercentage: 0.5 } },
  ].map((message) => JSON.stringify(message));

export const searches = (): string[] => [
  'aten::* dur>=1.5us name!="a \\" b"',
  '/^(cuda|sched)[A-Z_]\\w{2,9}.*$/ stream=7',
  '"Input Dims"=/\\[\\d+/ correlation<0x20 grid[0]>1e2 vector<int>',
];

export const eventFilters = (): string[] => [
  'name:sched*,irq (cpu=0 or not prev_pid>=0x10) -"a b"',
  'time>1.5ms and .next_comm!=swap* tid=12,13 thread:app',
];

export const fields = (): string[] => [
  ...['1.5s', '2e3 µs', '1.5MiB', '64 kB', '1, 5-9', 'iteration:2.7', '1.5s..2min'],
  ...['allreduce=ring MPI_Bcast:binomial', '-DN=4 -D"F(x)=x + 1"'],
];

export const topologies = (): string[] => [
  '3x2x4x2x8',
  '2x4x package:2 core:8',
  'node:3 (package:1 core:5 + package:1 core:4) + node:1 core:4',
  'Package:2 L3Cache:2(size=16777216) [NUMANode(memory=1073741824)] Core:4 PU:2',
  '3x2 2 [numa] 4 2',
];

export const hwloc = (): string[] => ['numa-v1', 'numa-v2', 'uneven'].map((name) => fixtureText(`hwloc/${name}.xml`));

export const hosts = (): string[] => [
  'a,b node[01-04,07]-ib[1-2]',
  'a slots=4 max_slots=8\n# spare\nb.example.org:4\n',
];

export const queries = (): string[] => EXAMPLES.map(({ sql }) => sql);

export const commandLines = (): string[] => [
  'report a --only summary,waits --from 1.5s --to 2e3ms --memory 1.5GiB --kinds p2p --algorithm allreduce=ring',
  'link a --base https://example.org/ --ranks 0,4-7 --depth 3 --resolution 1us --without events --limit 2000',
  'predict a.c -n 8,64 -D N=4 --pin a.c:12=250 --max-steps 1e11 --max-memory 500MB -o a.strobe',
  'diff a b --before iteration:2.7 --after 1s..2s --fail-above 5.5%',
  ...['cut a -o b.prv --loop 2', 'export a -o b.csv --workers 2', 'open a --port 8000', 'place a --topology 2x4'],
];

export const sourceLines = (): string[] =>
  ['c/macros.c', 'fortran/cards.f'].map((name) => fixtureText(name).slice(0, 1500));

export const cFormats = (): string[] => [
  '%5d %8lf %10s\n%5d %8.3f %10s\n42 1.5e3 word\n-7 .5 other\n',
  '%x:%g,%[^,]%%\n%#x:%g,%.2s%%\n0x1f:2,a b%\n',
  '%i %*c%le%n\n%-+*e %p\n077 inf\n',
];

export const fortranFormats = (): string[] => [
  '(i4, 1x, f8.3, t20, a5)\n  42    1.500      word\n',
  "(ss, 2(i3.2, :, 1p, es12.4e2, /), 'it''s', tl2, a)\n  7  1.5000E+00\nword\n",
  '(bz, z4, g10.3, *(a))\n  1F       2.5word\n',
];

export const fortranInputs = (): string[] => [fixtureText('fortran/files.in')];

/** The fixtures of one language, each alone or with its input, and the samples. */
export function programs(folder: string, samples: string[]): Files[] {
  const all = fixtureFiles(folder);
  const names = Object.keys(all).filter((name) => !/^show|\.(txt|in)$/.test(name));
  return [
    ...names.map((name) => ({ [name]: all[name], ...(name === 'files.f90' && { 'files.in': all['files.in'] }) })),
    ...samples.map((name) => ({ [name]: readFileSync(fixturePath(`../public/samples/${name}`)) })),
  ];
}
