/** Tells a matrix from other text, and finds its columns. */

export interface Columns {
  /** A space stands for any blanks. */
  separator: ' ' | ',' | ';';
  /** The places of source, target, bytes and messages in a line. The last may be past its end. */
  places: number[];
  /** How many fields a line may have. */
  least: number;
  most: number;
  /** From 1; 0 if there is none. */
  headerLine: number;
}

const HEADINGS = [
  /^(source|src|from|sender)([ _-]?rank)?$/i,
  /^(target|dst|dest|destination|to|receiver)([ _-]?rank)?$/i,
  /^(bytes?|size|volume|weight)$/i,
  /^(messages|msgs|count)$/i,
];
const AMOUNT = /^\d+(\.\d*)?(e[+-]?\d+)?$/i;
/** Either a fraction of a byte or a thousands separator. */
const AMBIGUOUS = /^[1-9]\d{0,2}\.\d{3}$/;
/** Title rows may come before the names of the columns. */
const MOST_TITLE_LINES = 5;

export const withoutComment = (line: string): string => line.split('#', 1)[0].trim();

/** Spreadsheets quote fields, and pad lines with empty ones. */
export function fieldsOf(line: string, separator: Columns['separator']): string[] {
  const fields = line
    .split(separator === ' ' ? /\s+/ : separator)
    .map((field) => field.trim().replace(/^"(.*)"$/, '$1'));
  while (fields.at(-1) === '') fields.pop();
  return fields;
}

/** Source, target, bytes and messages. */
export function entryOf(fields: string[], { places, least, most }: Columns): number[] | undefined {
  if (fields.length < least || fields.length > most) return undefined;
  const texts = places.map((place) => fields[place] ?? '0');
  const entry = texts.map(Number);
  const isValid = (text: string, i: number) =>
    AMOUNT.test(text) && !AMBIGUOUS.test(text) && entry[i] < 2 ** 64 && (i >= 2 || Number.isInteger(entry[i]));
  return texts.every(isValid) ? entry : undefined;
}

function columnsOf(first: string, line: number): Columns | undefined {
  const separator = first.includes(';') ? ';' : first.includes(',') ? ',' : ' ';
  const fields = fieldsOf(first, separator);
  const { length } = fields;
  if (AMOUNT.test(fields[0])) {
    // Between commas, a line with one field more than the others may hold a number such as 1,024.
    const [least, most] = separator === ',' ? [Math.max(3, length), Math.min(4, length)] : [3, 4];
    return { separator, places: [0, 1, 2, 3], least, most, headerLine: 0 };
  }
  const places = HEADINGS.map((heading) => fields.findIndex((field) => heading.test(field)));
  if (places.slice(0, 3).includes(-1)) return undefined;
  if (places[3] < 0) places[3] = length;
  return { separator, places, least: Math.max(...places.slice(0, 3)) + 1, most: length, headerLine: line };
}

/** A full table of 3 or 4 ranks has the shape of a list of pairs. Its empty diagonal gives it away. */
function isSquareTable(rows: string[][]): boolean {
  return rows.length > 2 && rows.every((row, i) => row.length === rows.length && Number(row[i]) === 0);
}

const LEAST_SHARE_OF_ENTRIES = 0.9;

/** From the first lines of a file. `square` is a table with a row and a column for each rank. */
export function findColumns(lines: string[]): Columns | 'square' | undefined {
  const texts = lines.map(withoutComment);
  const candidates = [...texts.keys()]
    .filter((line) => /[^\s,;]/.test(texts[line]))
    .slice(0, MOST_TITLE_LINES + 1)
    .map((line) => columnsOf(texts[line], line + 1));
  const columns = candidates[0] ?? candidates.find((own) => own && own.headerLine > 0);
  if (!columns) return undefined;
  const rows = texts
    .slice(columns.headerLine)
    .map((text) => fieldsOf(text, columns.separator))
    .filter(({ length }) => length > 0);
  if (columns.headerLine === 0 && isSquareTable(rows)) return 'square';
  if (columns.headerLine > 0) return columns;
  const entries = rows.filter((row) => entryOf(row, columns)).length;
  const enough = entries >= LEAST_SHARE_OF_ENTRIES * rows.length || (entries > 1 && entries === rows.length - 1);
  return entries > 0 && enough ? columns : undefined;
}
