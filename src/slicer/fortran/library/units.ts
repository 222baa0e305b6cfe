/** Units and their files. A program can read the files that were given, and nothing that it writes leaves the run. */
import type { Routine } from '../../ir/routine';
import { Refused } from '../../refusal';
import { givenFile } from '../../run/givenFiles';
import type { Rank, Surroundings } from '../../run/rank';
import { asBytes, readText, routine, text, value } from './routines';
import { fileOf, recordsIn, STATUS, Tape, type TextFile } from './tape';

export const STANDARD_INPUT = 5;
const FIRST_NEW_UNIT = -10;

export const LOOKS = { state: 'files', returns: 'i32' } as const;
export const MOVES = { ...LOOKS, changesState: true };

/** By path, for all ranks of a run. A deleted file is null. */
const DISKS = new WeakMap<Surroundings, Map<string, TextFile | null>>();

function diskOf({ surroundings }: Rank): Map<string, TextFile | null> {
  const disk = DISKS.get(surroundings) ?? new Map();
  DISKS.set(surroundings, disk);
  return disk;
}

function lazily(name: string, contents: () => string): TextFile {
  let records: string[] | undefined;
  return { name, records: () => (records ??= recordsIn(asBytes(contents()))) };
}

const quoted = (path: string): string => `“${path}”`;

function fileAt(rank: Rank, path: string): TextFile | undefined {
  const disk = diskOf(rank);
  const given = disk.has(path) ? undefined : givenFile(rank.surroundings.files, path);
  if (given)
    disk.set(
      path,
      lazily(quoted(path), () => given.text),
    );
  return disk.get(path) ?? undefined;
}

function created(rank: Rank, path: string): TextFile {
  const file = { ...fileOf(quoted(path), []), isNew: true };
  diskOf(rank).set(path, file);
  return file;
}

function unitsOf({ index, surroundings }: Rank): Map<number, Tape> {
  const input = lazily('its standard input', () => (index === 0 ? surroundings.input : ''));
  return new Map([[STANDARD_INPUT, new Tape({ ...input, isNew: index === 0 && surroundings.input === '' })]]);
}

export function tapeOf(rank: Rank, unit: number): Tape {
  const units = rank.state(unitsOf);
  const tape = units.get(unit) ?? new Tape(fileAt(rank, `fort.${unit}`) ?? created(rank, `fort.${unit}`));
  units.set(unit, tape);
  return tape;
}

function pathAt({ memory }: Rank, address: number, length: number): string {
  return new TextDecoder()
    .decode(memory.bytes(address, length))
    .trimEnd()
    .replace(/^(?:\.\/)+/, '');
}

const wordAt = (rank: Rank, address: number, length: number): string =>
  readText(rank, address, length).trim().toLowerCase();

export const NEW_UNIT = routine('open', [], LOOKS, (rank) => {
  let unit = FIRST_NEW_UNIT;
  while (rank.state(unitsOf).has(unit)) unit--;
  return unit;
});

/** Takes the file, the status, the action and the position, the unit, and whether the program handles a failure. */
export const OPEN = routine(
  'open',
  [...[0, 2, 4, 6].flatMap((at) => text(at)), value(), value()],
  MOVES,
  (rank, ...args) => {
    const [status, action, position] = [2, 4, 6].map((at) => wordAt(rank, args[at], args[at + 1]));
    const [unit, isHandled] = args.slice(8);
    const units = rank.state(unitsOf);
    const named = pathAt(rank, args[0], args[1]);
    if (named === '' && units.has(unit)) return 0;
    const path = named || `fort.${unit}`;
    const old = status === 'scratch' ? fileOf('a scratch file', []) : fileAt(rank, path);
    if (!old && (status === 'old' || action === 'read')) {
      if (isHandled) return STATUS.missing;
      throw new Refused('fault', `The program opens ${quoted(path)}: give that file with the source.`);
    }
    const tape = new Tape(old && status !== 'replace' ? old : created(rank, path));
    if (position === 'append') tape.moveTo(Number.MAX_SAFE_INTEGER);
    units.set(unit, tape);
    return 0;
  },
);

export const CLOSE = routine('close', [...text(0), value()], MOVES, (rank, address, length, unit) => {
  const units = rank.state(unitsOf);
  if (wordAt(rank, address, length) === 'delete') {
    for (const [path, file] of diskOf(rank)) if (file === units.get(unit)?.file) diskOf(rank).set(path, null);
  }
  units.delete(unit);
  return 0;
});

const moving = (name: string, move: (tape: Tape) => void): Routine =>
  routine(name, [value()], MOVES, (rank, unit) => {
    move(tapeOf(rank, unit));
    return 0;
  });

export const MOVEMENTS = new Map([
  ['rewind', moving('rewind', (tape) => tape.moveTo(0))],
  ['backspace', moving('backspace', (tape) => tape.moveTo(Math.min(tape.row - 1, tape.file.records().length)))],
  ['endfile', moving('endfile', (tape) => tape.file.records().splice(tape.row))],
]);

/** Stands for output that is dropped. */
export const SPOIL = moving('write', ({ file }) => {
  file.records = () => {
    throw new Refused(
      'unsupported',
      `The program reads ${file.name} after writing it, and what it writes is not kept.`,
    );
  };
});

export const IS_OPEN = routine('inquire', [value()], LOOKS, (rank, unit) =>
  Number(unit === 0 || unit === 6 || rank.state(unitsOf).has(unit)),
);

export const EXISTS = routine('inquire', text(0), LOOKS, (rank, address, length) =>
  Number(fileAt(rank, pathAt(rank, address, length)) !== undefined),
);

/** The unit that a file is open as, or -1. */
export const UNIT_OF = routine('inquire', text(0), LOOKS, (rank, address, length) => {
  const file = fileAt(rank, pathAt(rank, address, length));
  return [...rank.state(unitsOf)].find(([, tape]) => tape.file === file)?.[0] ?? -1;
});

/** Stands for a statement that cannot be lowered, and on which later input may depend. */
export const refusing = (reason: string): Routine =>
  routine('input', [], MOVES, () => {
    throw new Refused('unsupported', reason);
  });
