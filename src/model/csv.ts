/** Cells and lines of CSV, after RFC 4180. */

/** All but a text and a finite number leave a cell empty. */
type CsvValue = string | number | undefined;

/** A spreadsheet would run a cell that starts so as a formula, even in quotes. */
const FORMULA = /^(?:\s*[=+\-@]|[\t\r])/;

export function csvCell(value: CsvValue): string {
  if (typeof value !== 'string') return Number.isFinite(value) ? String(value) : '';
  const text = FORMULA.test(value) ? `'${value}` : value;
  // Some locales split cells at a semicolon.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const csvLine = (values: CsvValue[]): string => `${values.map(csvCell).join(',')}\r\n`;
