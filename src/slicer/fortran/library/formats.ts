/** Reads a FORMAT, and steps through it. */
import { Refused } from '../../refusal';
import { IoFailure, STATUS } from './tape';

export interface Edit {
  /** In lower case. A string is `'`, and a group `(`. */
  code: string;
  /** The repeat, or the number before X and P. */
  count: number;
  width?: number;
  digits?: number;
  exponentDigits?: number;
  text?: string;
  inner?: Edit[];
}

const MAX_NESTING = 50;
const MAX_WIDTH = 100_000;
const MAX_STEPS_PER_ITEM = 100_000;
const PIECE = /'(?:[^']|'')*'|"(?:[^"]|"")*"|[^'"]+/g;
const EDIT =
  /,*(?:(['"])((?:(?!\1).|\1\1)*)\1|(-?\d+|\*)?(e[sn]|t[lr]|b[nz]|s[ps]|[ifedgalbozxtps/:$()])(?:(?<=[a-z])(?<![xp])(\d+)(?:\.(\d+)(?:e(\d+))?)?)?)/sy;

export const takesItem = ({ code }: Edit): boolean => /^(e[sn]|[ifedgalboz])$/.test(code);

function parse(format: string): Edit[] {
  const text = format.replace(PIECE, (piece) => (/^['"]/.test(piece) ? piece : piece.replace(/\s/g, '').toLowerCase()));
  const open: Edit[][] = [[]];
  const pattern = new RegExp(EDIT);
  do {
    const match = text[0] === '(' && pattern.exec(text);
    if (!match || open.length > MAX_NESTING)
      throw new Refused('unsupported', `The format “${format.slice(0, 80).trim()}” is not understood.`);
    const [, quote, string, repeat = '1', code = "'"] = match;
    const [width, digits, exponentDigits] = match
      .slice(5)
      .map((number) => (number ? Math.min(Number(number), MAX_WIDTH) : undefined));
    const edit: Edit = {
      code,
      count: repeat === '*' ? Number.POSITIVE_INFINITY : Number(repeat),
      width,
      digits,
      exponentDigits,
    };
    if (quote) edit.text = string.replaceAll(quote + quote, quote);
    if (code === ')') open.pop();
    else open[open.length - 1].push(edit);
    if (code === '(') {
      edit.inner = [];
      open.push(edit.inner);
    }
  } while (open.length > 1);
  return open[0][0].inner ?? [];
}

function* flattened(edits: Edit[]): Generator<Edit> {
  for (const edit of edits) {
    const repeats = edit.code === 'x' || edit.code === 'p' ? 1 : edit.count;
    for (let done = 0; done < repeats; done++) {
      yield edit;
      if (edit.inner) yield* flattened(edit.inner);
    }
  }
}

export class Format {
  private readonly edits: Edit[];
  private rest: Generator<Edit>;

  /** `control` does what an edit that takes no item says. */
  constructor(
    text: string,
    private readonly control: (edit: Edit) => void,
  ) {
    this.edits = parse(text);
    this.rest = flattened(this.edits);
  }

  /** The edit for the next item. A format that has run out starts a record, and goes back to its last group. */
  next(): Edit {
    for (let round = 0; round < 2; round++) {
      const edit = this.runUntil(takesItem);
      if (edit) return edit;
      this.control({ code: '/', count: 1 });
      this.rest = flattened(
        this.edits.slice(
          Math.max(
            0,
            this.edits.findLastIndex(({ inner }) => inner),
          ),
        ),
      );
    }
    throw new IoFailure(STATUS.format, 'A format has no place for an item.');
  }

  finish(): void {
    this.runUntil((edit) => takesItem(edit) || edit.code === ':');
  }

  private runUntil(stops: (edit: Edit) => boolean): Edit | undefined {
    for (let step = 0; step < MAX_STEPS_PER_ITEM; step++) {
      const { value: edit, done } = this.rest.next();
      if (done || stops(edit)) return edit;
      this.control(edit);
    }
    throw new Refused('limit', `A format takes more than the limit of ${MAX_STEPS_PER_ITEM} steps for one item.`);
  }
}

/** The column after an edit that moves within the record. */
export function columnAfter({ code, count, width = 1 }: Edit, column: number): number {
  if (code === 'x') return column + count;
  if (code === 't') return Math.max(0, width - 1);
  return code === 'tr' ? column + width : code === 'tl' ? Math.max(0, column - width) : column;
}

export const RADIXES = new Map([
  ['b', 2],
  ['o', 8],
  ['z', 16],
]);
