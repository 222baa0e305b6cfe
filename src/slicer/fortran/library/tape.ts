/** Files of text records, and the ways in which using one fails. */
import { Refused } from '../../refusal';

const MAX_WRITTEN_CHARACTERS = 2 ** 24;

/** gfortran's values of IOSTAT. */
export const STATUS = { end: -1, endOfRecord: -2, missing: 2, format: 5006, value: 5010 };

/** A program may ask to be told of it, and is otherwise stopped. */
export class IoFailure extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface TextFile {
  /** For the user to read. */
  name: string;
  records(): string[];
  /** Opening it made it, since it was not given. */
  isNew?: boolean;
}

export function recordsIn(text: string): string[] {
  const records = text.split(/\r\n?|\n/);
  if (records.at(-1) === '') records.pop();
  return records;
}

export const fileOf = (name: string, records: string[]): TextFile => ({ name, records: () => records });

/** A position in a file. */
export class Tape {
  row = 0;
  column = 0;
  private writtenCount = 0;

  constructor(readonly file: TextFile) {}

  get record(): string {
    const { name, isNew } = this.file;
    const record = this.file.records()[this.row];
    if (record !== undefined) return record;
    const advice = isNew ? ': give that file with the source' : '';
    throw new IoFailure(STATUS.end, `The program reads past the end of ${name}${advice}.`);
  }

  moveTo(row: number): void {
    this.row = Math.max(row, 0);
    this.column = 0;
  }

  /** There must be a record to leave. */
  leaveRecord(): void {
    this.column = this.record.length;
    this.moveTo(this.row + 1);
  }

  /** What follows in the file is lost. */
  write(text: string): void {
    this.writtenCount += text.length + 1;
    if (this.writtenCount + this.column > MAX_WRITTEN_CHARACTERS) {
      throw new Refused(
        'limit',
        `More than the limit of ${MAX_WRITTEN_CHARACTERS} characters are written and read back.`,
      );
    }
    const records = this.file.records();
    const record = records[this.row] ?? '';
    records.length = Math.min(records.length, this.row);
    const before = text === '' ? record : record.padEnd(this.column).slice(0, this.column);
    records.push(text === '' ? before : before + text + record.slice(this.column + text.length));
    this.column += text.length;
  }
}
