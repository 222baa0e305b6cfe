import type { Progress } from '../engine/api';

/** Text from a trace must not steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, '\ufffd');

/** Columns two spaces apart: the first `leftColumns` flush left, and the rest flush right. */
export function table(rows: string[][], leftColumns = 1): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column].length), 0),
  );
  const pad = (cell: string, column: number) =>
    column < leftColumns ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}

const CLEAR_LINE = '\r\x1b[K';

/** Shows on standard error, and only if that is a terminal. */
export const progressLine = {
  show({ stage, fraction }: Progress): void {
    progressLine.say(`${stage} ${Math.round(100 * fraction)}%`);
  },
  say(text: string): void {
    if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}${text}`);
  },
  clear(): void {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  },
};
