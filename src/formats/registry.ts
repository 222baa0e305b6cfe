import { unsupportedPacking } from '../io/openSources';
import type { Source } from '../io/source';
import { naturalOrder } from '../model/lanes';
import { cell } from './cell/reader';
import { ctf } from './ctf/reader';
import { ftrace } from './ftrace/reader';
import { otf2 } from './otf2/reader';
import { paraver } from './paraver/reader';
import { perf } from './perf/reader';
import type { Reader, Run, StoredRun } from './reader';
import { findStoredRuns } from './strobe/reader';

const READERS: Reader[] = [paraver, otf2, ctf, ftrace, perf, cell];

export function readerOf(format: string): Reader {
  const reader = READERS.find(({ id }) => id === format);
  if (!reader) throw new RangeError(`no reader for ${format}`);
  return reader;
}

function explainUnknown(sources: Source[]): string {
  for (const { path, head } of sources) {
    const packing = unsupportedPacking(head);
    if (packing)
      return `${path} is packed with ${packing}, which Strobe cannot read. Unpack it, or use gzip, tar or zip.`;
    if ((head[0] === 0xff && head[1] === 0xfe) || (head[0] === 0xfe && head[1] === 0xff)) {
      return `${path} is UTF-16 text, which no tracer writes. Save it as UTF-8.`;
    }
  }
  const known =
    'Strobe reads Paraver (.prv), OTF2 (.otf2 with its .def and folder), CTF (a folder with its metadata), ftrace and perf script text, Cell listings and its own .strobe';
  if (sources.length === 0) return `There are no files to open. ${known}.`;
  if (sources.length > 1) return `None of the ${sources.length} files is a trace. ${known}.`;
  return `${sources[0].path} is ${sources[0].head.length === 0 ? 'empty' : 'not a trace'}. ${known}.`;
}

/** Every run among the sources, by name. If there is none, it throws a sentence that says what is missing. */
export async function findRuns(sources: Source[]): Promise<(Run | StoredRun)[]> {
  const found = await Promise.all(READERS.map((reader) => reader.findRuns(sources)));
  const runs = [...found.flat(), ...findStoredRuns(sources)];
  if (runs.length > 0) return runs.sort((a, b) => naturalOrder(a.path, b.path));
  const given = sources.filter(({ companion }) => !companion);
  throw new Error(READERS.map((reader) => reader.explainStrays(given)).find(Boolean) ?? explainUnknown(given));
}
