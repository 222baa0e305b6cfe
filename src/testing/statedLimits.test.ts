import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DEEPEST_NESTING, LONGEST_FILTER } from '../analysis/events/filter/parse';
import { MOST_HOST_FILE_BYTES } from '../analysis/placement/hosts';
import { MAPPING_LIMITS } from '../analysis/placement/mapping/mapRanks';
import { TOPOLOGY_LIMITS } from '../analysis/placement/topology/shape';
import { LONGEST_REGEX, MOST_REGEX_STEPS } from '../analysis/search/patterns';
import { LONGEST_QUERY, MOST_TERMS } from '../analysis/search/query';
import { MOST_PAIRS } from '../analysis/traffic/pairSums';
import * as sources from '../engine/predict/readSources';
import { MOST_PREDICTED_RANKS } from '../engine/predict/results';
import { MOST_RESULT_CELLS, MOST_RESULT_ROWS, MOST_TABLE_ROWS } from '../engine/sql/results';
import { MOST_RUNS, MOST_SPES } from '../formats/cell/stays';
import { MOST_DEPTH as JSON_DEPTH } from '../formats/chrome/json';
import { MOST_GAP_BYTES } from '../formats/chrome/parts';
import { MOST_STRING_BYTES } from '../formats/ctf/decode/texts';
import { MOST_BYTES as METADATA_BYTES } from '../formats/ctf/metadata/readSchema';
import { MOST_STREAMS } from '../formats/ctf/metadata/schemaBuilder';
import { MOST_EVENT_FIELDS, MOST_HEADER_FIELDS, MOST_DEPTH as TYPE_DEPTH } from '../formats/ctf/schema';
import { MOST_CPU_DIGITS, MOST_ID_DIGITS } from '../formats/linux/head';
import { MOST_SECONDS } from '../formats/linux/textPart';
import { MOST_DEPTH as CONTAINER_DEPTH } from '../formats/paje/lanes';
import { MOST_PREAMBLE_BYTES } from '../formats/paraver/preamble';
import { MOST_DEPTH as ANNOTATION_DEPTH } from '../formats/perfetto/annotations';
import { MOST_UNPACKED_BYTES } from '../formats/perfetto/compressed';
import { MOST_CPUS } from '../formats/perfetto/kernelWriter';
import { MOST_PACKET_BYTES } from '../formats/perfetto/packets';
import { MOST_HOSTS } from '../formats/perfetto/survey';
import * as io from '../io/limits';
import { LIMITS } from '../model/limits';
import { MOST_VALUES } from '../model/link/coder';
import { MOST_LINK_CHARACTERS } from '../model/link/envelope';
import { DEFAULT_MAX_MEMORY_BYTES, DEFAULT_MAX_STEPS } from '../model/prediction';
import { MOST_ARGUMENT_BYTES } from '../model/spanArguments';
import { MOST_SECTION_BYTES } from '../model/strobeFile';
import { MOST_HTML_RECORDS, MOST_HTML_TRACE_BYTES } from '../share/htmlFile';
import { MOST_FILE_BYTES as VIEW_BYTES } from '../share/savedView';
import { MOST_FIELD_CHARACTERS } from '../share/seal';
import { MOST_SQL_LANES } from '../share/settings/sql';
import { LONGEST_TEXT, MOST_NOTES, MOST_STEPS } from '../share/settings/story';
import { BUDGET_PER_CHARACTER, LEAST_BUDGET } from '../slicer/c/frontEnd';
import { MAX_CHAIN, MAX_NESTING } from '../slicer/c/limits';
import { MAX_NESTING as CONSTRUCT_DEPTH } from '../slicer/fortran/lower/body';
import { MAX_DEPTH as DECLARATION_DEPTH } from '../slicer/fortran/lower/typing';
import { MAX_CHARACTERS } from '../slicer/fortran/source/reader';
import { MAX_DEPTH as EXPRESSION_DEPTH } from '../slicer/fortran/syntax/cursor';
import { MAX_STATEMENTS } from '../slicer/fortran/values/code';
import { MOST_DEPTH as DATATYPE_DEPTH } from '../slicer/mpi/datatype';
import { LIMITS as MPI } from '../slicer/mpi/limits';
import { MOST_PAIRS as STORED_PAIRS } from '../writers/strobe/writeStrobe';

const DAY = 86_400;
const UNITS = {
  KiB: 2 ** 10,
  MiB: 2 ** 20,
  GiB: 2 ** 30,
  TiB: 2 ** 40,
  MB: 1e6,
  GB: 1e9,
  million: 1e6,
  billion: 1e9,
  days: DAY,
};

/** Constants that one number of the page stands for. */
const same = (first, ...others) => (others.every((other) => other === first) ? first : [first, ...others]);

const IN_CODE = {
  'Unpacked size of one file or archive': [io.MAX_UNPACKED_BYTES],
  'Files, or entries in archives': [io.MAX_ARCHIVE_ENTRIES],
  'Layers of packing': [io.MAX_NESTING_DEPTH],
  'A line': [io.MAX_LINE_BYTES],
  'A .pcf, a .row or a listing of symbols': [io.MAX_TEXT_BYTES],
  'A file that is read whole': [io.MAX_WHOLE_BYTES],
  'Zip archives inside other packing': [io.MAX_WHOLE_BYTES],
  Lanes: [LIMITS.lanes.most],
  'Distinct names': [LIMITS.names.most],
  'A name': [LIMITS.nameLength.most],
  Tracks: [LIMITS.tracks.most],
  'Kinds of event and sets of counters': [LIMITS.readings.most],
  'Spans open at once on a lane': [LIMITS.nesting.most],
  'Arguments on a lane': [MOST_ARGUMENT_BYTES + 1],
  'Pairs of ranks that talk': [same(MOST_PAIRS, STORED_PAIRS)],
  Length: [Math.floor(Number.MAX_SAFE_INTEGER / 1e9 / DAY) * DAY],
  'Paraver: the header with its communicators': [MOST_PREAMBLE_BYTES],
  'Pajé: containers inside one another': [CONTAINER_DEPTH],
  'Chrome JSON: nesting in a record': [JSON_DEPTH],
  'Chrome JSON: text between two records': [MOST_GAP_BYTES],
  'Perfetto: a packet, packed or unpacked': [same(MOST_PACKET_BYTES, MOST_UNPACKED_BYTES)],
  'Perfetto: machines, and CPUs of each': [MOST_HOSTS, MOST_CPUS],
  'Perfetto: nesting of arguments': [ANNOTATION_DEPTH],
  "ftrace and perf: digits of a CPU, and of a thread's id": [MOST_CPU_DIGITS, MOST_ID_DIGITS],
  'ftrace and perf: time from the first records': [MOST_SECONDS],
  'CTF: metadata, and its classes of stream': [METADATA_BYTES, MOST_STREAMS],
  'CTF: nesting of types': [TYPE_DEPTH],
  'CTF: fields of an event, and of a header': [MOST_EVENT_FIELDS, MOST_HEADER_FIELDS],
  'CTF: a packet': [io.MAX_WHOLE_BYTES],
  'CTF: a string': [MOST_STRING_BYTES],
  'Cell: SPEs, and runs of contexts': [MOST_SPES, MOST_RUNS],
  '.strobe: a section, and so a lane': [MOST_SECTION_BYTES + 1],
  "A link's payload": [MOST_LINK_CHARACTERS],
  'What a payload unpacks to': [MOST_VALUES],
  "A link's packed fields, unpacked": [MOST_FIELD_CHARACTERS],
  'Notes, and steps of a story': [MOST_NOTES, MOST_STEPS, LONGEST_TEXT],
  'A saved view': [VIEW_BYTES],
  'An HTML file': [MOST_HTML_RECORDS, MOST_HTML_TRACE_BYTES],
  'A search': [LONGEST_QUERY, MOST_TERMS],
  'A regular expression': [LONGEST_REGEX, MOST_REGEX_STEPS],
  'A filter of events': [LONGEST_FILTER, DEEPEST_NESTING],
  'SQL: rows in a table': [MOST_TABLE_ROWS],
  'SQL: a result or a lane': [MOST_RESULT_ROWS, MOST_RESULT_CELLS],
  'SQL: lanes of results': [MOST_SQL_LANES],
  'A topology': [same(TOPOLOGY_LIMITS.cores, MAPPING_LIMITS.cores), TOPOLOGY_LIMITS.levels],
  'A topology as text, and as XML': [TOPOLOGY_LIMITS.characters, TOPOLOGY_LIMITS.xmlBytes],
  'A list of hosts': [TOPOLOGY_LIMITS.cores, MOST_HOST_FILE_BYTES],
  'Entries of a matrix to place': [MAPPING_LIMITS.entries],
  'A source file, and all text given': [sources.MOST_FILE_BYTES, sources.MOST_BYTES],
  'Nesting of brackets, blocks, types, includes and macro calls': [same(MAX_NESTING, CONSTRUCT_DEPTH)],
  'C: operators or else if in a row': [MAX_CHAIN],
  'C: tokens after expanding macros': [LEAST_BUDGET, BUDGET_PER_CHARACTER],
  'Fortran: operators in a row': [EXPRESSION_DEPTH],
  'Fortran: declarations that rest on one another': [DECLARATION_DEPTH],
  'Fortran: characters after expanding includes and macros': [MAX_CHARACTERS],
  'Fortran: statements after lowering': [MAX_STATEMENTS],
  Ranks: [MOST_PREDICTED_RANKS],
  'Steps, and the variables of all ranks': [DEFAULT_MAX_STEPS, DEFAULT_MAX_MEMORY_BYTES],
  'Calls and messages in a trace': [MPI.records[0]],
  'Messages, requests and collective calls pending at once': [MPI.pending[0], MPI.heldBytes[0]],
  'Pairs of ranks that exchange messages': [MPI.pairs[0], MPI.alltoallPairs[0]],
  Communicators: [MPI.communicators[0], MPI.members[0]],
  'Blocks in all distinct datatypes': [MPI.typePieces[0], DATATYPE_DEPTH],
};

test('the manual states the limits that the code has', () => {
  const page = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8').replaceAll('`', '');
  const rows = [...page.matchAll(/^\| (?!What \||---)(.*?) \| (.*?) \|/gm)].map(([, what, most]) => [
    what,
    [...most.matchAll(/(\d[\d,]*)(?: (\w+))?/g)].map(
      ([, digits, unit]) => digits.replaceAll(',', '') * (UNITS[unit] ?? 1),
    ),
  ]);
  expect(Object.fromEntries(rows)).toEqual(IN_CODE);
});
