/**
 * A READ or a WRITE is a chain of calls, each of which takes the number of the transfer and gives it again, negated
 * once it has failed. So the slice keeps just as much of the statement as leads up to what it needs.
 */
import type { ScalarType, Value } from '../../ir/program';
import type { Parameter, Routine } from '../../ir/routine';
import { Refused } from '../../refusal';
import type { Rank } from '../../run/rank';
import { FormattedInput, ListInput } from './input';
import { type Input, ITEM_TYPES, type ItemType, type Output } from './items';
import { NamelistInput } from './namelist';
import { FormattedOutput, ListOutput } from './output';
import { readText, routine, text, value, writeText } from './routines';
import { fileOf, IoFailure, STATUS, Tape } from './tape';
import { LOOKS, MOVES, tapeOf } from './units';

export const MODES = ['list', 'formatted', 'nonAdvancing', 'namelist', 'unformatted'] as const;

/** Bits that say which failures the program handles. */
export const HANDLES = { end: 1, eor: 2, err: 4, iostat: 7 };

/** Transfers overlap only where an item calls a function that makes one. */
const MAX_OPEN = 64;

interface Transfer {
  tape: Tape;
  handled: number;
  status: number;
  input?: Input;
  output?: Output;
}

const transfers = (): { open: Transfer[]; count: number } => ({ open: [], count: 0 });

const transferOf = (rank: Rank, number: number): Transfer => rank.state(transfers).open[Math.abs(number)];

function begin(rank: Rank, tape: Tape): number {
  const state = rank.state(transfers);
  const number = (state.count++ % MAX_OPEN) + 1;
  state.open[number] = { tape, handled: 0, status: 0 };
  return number;
}

function advance(rank: Rank, number: number, work: (transfer: Transfer) => void): number {
  if (number < 0) return number;
  const transfer = transferOf(rank, number);
  try {
    work(transfer);
    return number;
  } catch (error) {
    if (!(error instanceof IoFailure)) throw error;
    const { status } = error;
    const bit = status === STATUS.end ? HANDLES.end : status === STATUS.endOfRecord ? HANDLES.eor : HANDLES.err;
    if (!(transfer.handled & bit)) throw new Refused('fault', error.message);
    transfer.status = status;
    if (status !== STATUS.endOfRecord) transfer.tape.moveTo(transfer.tape.row + 1);
    return -number;
  }
}

const GIVES = { returns: 'i32' } as const;

/** The transfer's number comes last. */
function step(
  name: string,
  parameters: Parameter[],
  work: (rank: Rank, transfer: Transfer, args: number[]) => void,
): Routine {
  return routine(name, [...parameters, value()], GIVES, (rank, ...args) =>
    advance(rank, args[parameters.length], (transfer) => work(rank, transfer, args)),
  );
}

export const ON_UNIT = routine('transfer', [value()], LOOKS, (rank, unit) => begin(rank, tapeOf(rank, unit)));

export const FROM_TEXT = routine('read', [...text(0), value()], GIVES, (rank, address, bytes, length) => {
  const count = length > 0 ? bytes / length : 0;
  const records = Array.from({ length: count }, (_, row) => readText(rank, address + row * length, length));
  return begin(rank, new Tape(fileOf('a string', records)));
});

export const TO_TEXT = routine('write', [], GIVES, (rank) => begin(rank, new Tape(fileOf('a string', []))));

/** Both take the format or the names of a NAMELIST, the mode, and the failures that are handled. */
export const START_READING = step(
  'read',
  [...text(0), value(), value()],
  (rank, transfer, [address, length, row, handled]) => {
    const { tape } = transfer;
    const [mode, format] = [MODES[row], readText(rank, address, length)];
    transfer.handled = handled;
    if (mode === 'unformatted') {
      if (tape.file.isNew) tape.leaveRecord();
      throw new Refused('unsupported', `Unformatted or direct input from ${tape.file.name} is not supported.`);
    }
    if (mode === 'namelist') transfer.input = new NamelistInput(tape, format.split(' '));
    else
      transfer.input = mode === 'list' ? new ListInput(tape) : new FormattedInput(tape, format, mode === 'formatted');
  },
);

export const START_WRITING = step(
  'write',
  [...text(0), value(), value()],
  (rank, transfer, [address, length, row, handled]) => {
    const { tape } = transfer;
    transfer.handled = handled;
    tape.row = Math.min(tape.row, tape.file.records().length);
    if (tape.column === 0) tape.file.records().length = tape.row;
    transfer.output =
      MODES[row] === 'list'
        ? new ListOutput(tape)
        : new FormattedOutput(tape, readText(rank, address, length), MODES[row] === 'formatted');
  },
);

/** The bounds follow the transfer's number. */
export const TURN_TO: Routine = {
  ...step('read', text(0), (rank, { input }, [address, length, , ...bounds]) => {
    if (input instanceof NamelistInput) input.turnTo(readText(rank, address, length), bounds);
  }),
  rest: value(),
};

const partType = ({ base, size }: ItemType): ScalarType =>
  `${base === 'real' || base === 'complex' ? 'f' : 'i'}${size * 8}` as ScalarType;

/** Both take an item's address and bytes, its type's row in `ITEM_TYPES`, and its size. */
export const READ_ITEM = step(
  'read',
  [...text(0, 'out'), value(), value()],
  (rank, { input }, [address, , row, size]) => {
    const type = { base: ITEM_TYPES[row], size };
    const datum = input?.read(type);
    if (typeof datum === 'string') writeText(rank, address, size, datum);
    else if (address > 0) {
      datum?.forEach((part, index) => {
        rank.memory.store(partType(type), address + index * size, part);
      });
    }
  },
);

export const WRITE_ITEM = step(
  'write',
  [...text(0), value(), value()],
  (rank, { output }, [address, bytes, row, size]) => {
    const type = { base: ITEM_TYPES[row], size };
    const part = (_: unknown, index: number): Value => rank.memory.load(partType(type), address + index * size);
    output?.write(
      type,
      type.base === 'character' ? readText(rank, address, size) : Array.from({ length: bytes / size }, part),
    );
  },
);

function finish(rank: Rank, number: number, then?: (records: string[]) => void): number {
  advance(rank, number, ({ input, output, tape }) => {
    (input ?? output)?.finish();
    then?.(tape.file.records());
  });
  return transferOf(rank, number).status;
}

/** These three give the status. */
export const FINISH_ON_UNIT = routine('transfer', [value()], MOVES, (rank, number) => finish(rank, number));

export const FINISH_FROM_TEXT = routine('read', [value()], GIVES, (rank, number) => finish(rank, number));

export const FINISH_TO_TEXT = routine(
  'write',
  [...text(0, 'out'), value(), value()],
  GIVES,
  (rank, address, bytes, length, number) =>
    finish(rank, number, (records) => {
      if (records.length * length > bytes || records.some((record) => record.length > length)) {
        throw new IoFailure(STATUS.endOfRecord, 'The program writes more into a string than it holds.');
      }
      records.forEach((record, row) => {
        if (address > 0) writeText(rank, address + row * length, length, record);
      });
    }),
);
