/** Streams. A program can read the files that were given and nothing else, and what it writes is dropped. */
import type { SourceFile } from '../../model/prediction';
import type { Value } from '../ir/program';
import type { Parameter, Routine } from '../ir/routine';
import { Refused } from '../refusal';
import { givenFile } from '../run/givenFiles';
import type { Rank, Surroundings } from '../run/rank';
import { EOF, type Input, scan } from './scan';
import { BUFFER, INT, LONG, routine, SIZE, TEXT, value } from './signature';
import { encoded, textAt, writeBytes } from './strings';

/** The addresses that stand for the standard streams. */
export const STANDARD_INPUT = 1024;
export const STANDARD_OUTPUT = 1040;

const STREAM = value('ptr');
const STREAM_BYTES = 16;
const WRITE_ACCESS = 2;

/** What all ranks of a run share. */
interface Disk {
  written: Set<string>;
  texts: Map<SourceFile, string>;
}

const DISKS = new WeakMap<Surroundings, Disk>();

function diskOf({ surroundings }: Rank): Disk {
  const disk = DISKS.get(surroundings) ?? { written: new Set(), texts: new Map() };
  DISKS.set(surroundings, disk);
  return disk;
}

/** The streams that can be read. */
function inputsOf({ index, surroundings }: Rank): Map<Value, Input> {
  return new Map([[STANDARD_INPUT, { text: index === 0 ? encoded(surroundings.input) : '', at: 0 }]]);
}

function inputAt(rank: Rank, stream: Value): Input {
  const input = rank.state(inputsOf).get(stream);
  if (input) return input;
  if (stream === 0) throw new Refused('fault', 'A file that could not be opened is read: give it with the source.');
  throw new Refused('unsupported', 'The program looks at what it wrote to a file, which is not kept.');
}

function pathAt({ memory }: Rank, address: Value): string {
  const bytes = memory.bytes(Number(address), textAt(memory, address).length);
  return new TextDecoder().decode(bytes).replace(/^(?:\.\/)+/, '');
}

function contentsOf(rank: Rank, path: string): string | undefined {
  const { written, texts } = diskOf(rank);
  if (written.has(path))
    throw new Refused('unsupported', `The program reads “${path}” after writing it, and what it writes is not kept.`);
  const file = givenFile(rank.surroundings.files, path);
  if (!file) return undefined;
  const text = texts.get(file) ?? encoded(file.text);
  texts.set(file, text);
  return text;
}

function open(rank: Rank, pathAddress: Value, modeAddress: Value): number {
  const path = pathAt(rank, pathAddress);
  const mode = textAt(rank.memory, modeAddress);
  const text = mode[0] === 'r' ? contentsOf(rank, path) : '';
  if (text === undefined) return 0;
  const stream = rank.memory.allocate(STREAM_BYTES);
  if (mode[0] === 'r' && !mode.includes('+')) rank.state(inputsOf).set(stream, { text, at: 0 });
  else diskOf(rank).written.add(path);
  return stream;
}

function take(input: Input, length: number): string {
  const text = input.text.slice(input.at, input.at + length);
  input.at += text.length;
  input.hasEnded ||= text.length < length;
  return text;
}

function seek(rank: Rank, stream: Value, offset: Value, whence: Value): number {
  const input = rank.state(inputsOf).get(stream);
  if (!input) return 0;
  const at = Number(offset) + [0, input.at, input.text.length][Number(whence)];
  if (!(at >= 0)) return -1;
  Object.assign(input, { at, hasEnded: false });
  return 0;
}

const looking = (name: string, returns: Routine['returns'], parameters: Parameter[], run: Routine['run']): Routine =>
  routine(name, returns, parameters, run, { state: 'files' });

const moving: typeof looking = (...parts) => ({ ...looking(...parts), changesState: true });

const getCharacter = (rank: Rank, stream: Value): number => take(inputAt(rank, stream), 1).codePointAt(0) ?? EOF;

const scanStream = (rank: Rank, stream: Value, format: Value, ...targets: Value[]): number =>
  scan(rank.memory, inputAt(rank, stream), textAt(rank.memory, format), targets);

/** `fopen` for writing, in two steps, so that reading another file does not come to depend on this one's name. */
export const OPEN_OUTPUT = routine('fopen', 'ptr', [], ({ memory }) => memory.allocate(STREAM_BYTES));
export const NOTE_OUTPUT = routine(
  'fopen',
  undefined,
  [TEXT],
  (rank, path) => void diskOf(rank).written.add(pathAt(rank, path)),
  { informs: 'files' },
);

export const FILE_ROUTINES: Routine[] = [
  moving('fopen', 'ptr', [TEXT, TEXT], open),
  moving('fgetc', 'i32', [STREAM], getCharacter),
  moving('getc', 'i32', [STREAM], getCharacter),
  moving('getchar', 'i32', [], (rank) => getCharacter(rank, STANDARD_INPUT)),
  moving('ungetc', 'i32', [INT, STREAM], (rank, character, stream) => {
    if (character === EOF) return EOF;
    if (inputAt(rank, stream).text.charCodeAt(inputAt(rank, stream).at - 1) !== (Number(character) & 255)) {
      throw new Refused('unsupported', 'ungetc is supported only for the character that was last read.');
    }
    seek(rank, stream, -1, 1);
    return Number(character) & 255;
  }),
  moving('__read_line', 'i32', [BUFFER, INT, STREAM], (rank, buffer, capacity, stream) => {
    const input = inputAt(rank, stream);
    const most = Math.max(Number(capacity) - 1, 0);
    const line = take(input, input.text.slice(input.at, input.at + most).indexOf('\n') + 1 || most);
    if (line !== '') writeBytes(rank.memory, buffer, `${line}\0`);
    return line.length;
  }),
  moving('fread', 'u64', [BUFFER, SIZE, SIZE, STREAM], (rank, buffer, size, count, stream) => {
    const text = take(inputAt(rank, stream), Number(size) * Number(count));
    writeBytes(rank.memory, buffer, text);
    return Math.floor(text.length / Number(size || 1));
  }),
  { ...moving('fscanf', 'i32', [STREAM, TEXT], scanStream), rest: BUFFER },
  {
    ...moving('scanf', 'i32', [TEXT], (rank, format, ...targets) =>
      scanStream(rank, STANDARD_INPUT, format, ...targets),
    ),
    rest: BUFFER,
  },
  moving('fseek', 'i32', [STREAM, LONG, INT], seek),
  moving('fseeko', 'i32', [STREAM, LONG, INT], seek),
  moving('rewind', 'i32', [STREAM], (rank, stream) => seek(rank, stream, 0, 0)),
  moving('clearerr', 'i32', [STREAM], (rank, stream) => seek(rank, stream, 0, 1)),
  looking('ftell', 'i64', [STREAM], (rank, stream) => inputAt(rank, stream).at),
  looking('ftello', 'i64', [STREAM], (rank, stream) => inputAt(rank, stream).at),
  looking('feof', 'i32', [STREAM], (rank, stream) => Number(inputAt(rank, stream).hasEnded === true)),
  looking('access', 'i32', [TEXT, INT], (rank, address, mode) => {
    const path = pathAt(rank, address);
    return Number(mode) & WRITE_ACCESS || diskOf(rank).written.has(path) || contentsOf(rank, path) !== undefined
      ? 0
      : -1;
  }),
];
