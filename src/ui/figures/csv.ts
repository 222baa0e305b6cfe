/** Tables as CSV, after RFC 4180. */
import type { Sheet, SheetValue } from './sheet';

/** A spreadsheet would run a cell that starts so as a formula, even in quotes. */
const FORMULA = /^(?:\s*[=+\-@]|[\t\r])/;

export function csvCell(value: SheetValue): string {
  if (typeof value !== 'string') return Number.isFinite(value) ? String(value) : '';
  const text = FORMULA.test(value) ? `'${value}` : value;
  // Some locales split cells at a semicolon.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const csvLine = (values: SheetValue[]): string => `${values.map(csvCell).join(',')}\r\n`;

/** A blob for each page of rows, so that no string holds a whole table. */
export async function csvFile(
  { headers, rowCount, pages }: Sheet,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Blob> {
  const parts = [new Blob([csvLine(headers)])];
  let done = 0;
  for await (const rows of pages) {
    signal.throwIfAborted();
    parts.push(new Blob([rows.map(csvLine).join('')]));
    done += rows.length;
    onProgress(done / Math.max(1, rowCount));
  }
  return new Blob(parts);
}
