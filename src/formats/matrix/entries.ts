import type { Fault, FaultLog } from '../../model/diagnostics';
import { LIMITS } from '../../model/limits';
import { PairTally } from '../totals/pairTally';
import { type Columns, entryOf, fieldsOf, withoutComment } from './columns';

const BAD_LINE: Fault = {
  code: 'bad-line',
  one: 'A line is not "source target bytes" in plain numbers, and was dropped',
  many: '# lines are not "source target bytes" in plain numbers, and were dropped',
};

const [TAB, NEWLINE, RETURN, SPACE, ZERO] = [9, 10, 13, 32, 48];
/** Above it, adding digit by digit rounds more than once. */
const MOST_EXACT = Number.MAX_SAFE_INTEGER;

/** Reads the lines of a matrix. Those of plain integers never become strings. */
export class EntryReader {
  readonly tally = new PairTally();
  leastRank = Number.POSITIVE_INFINITY;
  ranks = 0;
  private line = 0;
  private readonly fields: Float64Array;
  private readonly decoder = new TextDecoder();

  constructor(
    private readonly columns: Columns,
    private readonly file: string,
    private readonly faults: FaultLog,
  ) {
    this.fields = new Float64Array(Math.max(columns.most, ...columns.places) + 1);
  }

  read(bytes: Uint8Array): void {
    const { fields } = this;
    const { separator, places, least, most } = this.columns;
    const between = separator.charCodeAt(0);
    const alsoBetween = between === SPACE ? TAB : between;
    for (let start = 0; start < bytes.length; ) {
      this.line++;
      let [at, count] = [start, 0];
      while (count < most) {
        const first = at;
        let value = 0;
        for (let digit = bytes[at] - ZERO; digit >= 0 && digit <= 9; digit = bytes[++at] - ZERO)
          value = 10 * value + digit;
        if (at === first || value > MOST_EXACT) {
          count = 0;
          break;
        }
        fields[count++] = value;
        if (bytes[at] !== between && bytes[at] !== alsoBetween) break;
        at++;
      }
      if (bytes[at] === RETURN) at++;
      if (count >= least && bytes[at] === NEWLINE) {
        this.add(fields[places[0]], fields[places[1]], fields[places[2]], places[3] < count ? fields[places[3]] : 0);
      } else {
        at = bytes.indexOf(NEWLINE, start);
        if (at < 0) at = bytes.length;
        for (const text of this.decoder.decode(bytes.subarray(start, at)).split('\r')) this.readText(text);
      }
      start = at + 1;
    }
  }

  private readText(text: string): void {
    const { columns, file, line } = this;
    const fields = fieldsOf(withoutComment(text), columns.separator);
    if (fields.length === 0) return;
    const entry = entryOf(fields, columns);
    if (entry) this.add(entry[0], entry[1], entry[2], entry[3]);
    else if (line > columns.headerLine) this.faults.report(BAD_LINE, { file, line });
  }

  private add(source: number, target: number, bytes: number, messages: number): void {
    const rank = Math.max(source, target);
    if (rank >= LIMITS.lanes.most) {
      const limit = `Strobe's limit is ${LIMITS.lanes.most.toLocaleString('en')} ranks`;
      throw new Error(`Line ${this.line} of ${this.file} has rank ${rank}, read as "source target bytes". ${limit}.`);
    }
    this.ranks = Math.max(this.ranks, rank + 1);
    this.leastRank = Math.min(this.leastRank, source, target);
    if (bytes > 0 || messages > 0) this.tally.add(source, target, messages, bytes);
  }
}
