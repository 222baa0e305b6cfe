import { unsupportedPacking } from '../io/openSources';
import type { Source } from '../io/source';
import { naturalOrder } from '../model/lanes';
import { isSourceName, sourceNotTrace } from '../model/sourceNames';
import type { Reader, Run, StoredRun } from './reader';
import { findStoredRuns } from './strobe/reader';

/** By `Reader.id`. A worker loads only the one that it reads with. */
const READERS: Record<string, () => Promise<Reader>> = {
  paraver: async () => (await import('./paraver/reader')).paraver,
  otf2: async () => (await import('./otf2/reader')).otf2,
  paje: async () => (await import('./paje/reader')).paje,
  'ompi-monitoring': async () => (await import('./monitoring/reader')).monitoring,
  matrix: async () => (await import('./matrix/reader')).matrix,
  ctf: async () => (await import('./ctf/reader')).ctf,
  ftrace: async () => (await import('./ftrace/reader')).ftrace,
  perf: async () => (await import('./perf/reader')).perf,
  perfetto: async () => (await import('./perfetto/reader')).perfetto,
  'chrome-json': async () => (await import('./chrome/reader')).chrome,
  'cell-pdt': async () => (await import('./cell/reader')).cell,
};

export const readerOf = (format: string): Promise<Reader> => READERS[format]();

function explainUnknown(sources: Source[]): string {
  for (const { path, head } of sources) {
    const packing = unsupportedPacking(head);
    if (packing)
      return `${path} is packed with ${packing}, which Strobe cannot read. Unpack it, or use gzip, tar or zip.`;
  }
  const known =
    'Strobe reads Paraver (.prv), OTF2 (.otf2 with its .def and folder), Pajé, Open MPI monitoring output, matrices (lines of "source target bytes"), CTF (a folder with its metadata), ftrace and perf script text, Chrome and PyTorch JSON, Perfetto, Cell listings and its own .strobe';
  if (sources.length === 0) return `There are no files to open. ${known}.`;
  if (sources.length > 1) return `None of the ${sources.length} files is a trace. ${known}.`;
  return `${sources[0].path} is ${sources[0].head.length === 0 ? 'empty' : 'not a trace'}. ${known}.`;
}

type FoundRun = Run & { format: string };

const foundBy = ({ id }: Reader, runs: Run[] = []): FoundRun[] => runs.map((run) => Object.assign(run, { format: id }));

/** Every run among the sources, by name. If there is none, it throws a sentence that says what is missing. */
export async function findRuns(sources: Source[]): Promise<(FoundRun | StoredRun)[]> {
  const readers = await Promise.all(Object.keys(READERS).map(readerOf));
  const found = await Promise.all(readers.map(async (reader) => foundBy(reader, await reader.findRuns(sources))));
  let runs = [...found.flat(), ...findStoredRuns(sources)];
  const given = sources.filter(({ companion }) => !companion);
  const program = given.find(({ path }) => isSourceName(path));
  // A program's input, with three numbers to a line, would pass for a matrix.
  const searchers = readers.filter(({ id }) => !program || id !== 'matrix');
  for (const reader of searchers) if (runs.length === 0) runs = foundBy(reader, await reader.searchRuns?.(given));
  if (runs.length > 0) return runs.sort((a, b) => naturalOrder(a.path, b.path));
  if (program) throw sourceNotTrace(program.path);
  throw new Error(readers.map((reader) => reader.explainStrays(given)).find(Boolean) ?? explainUnknown(given));
}
