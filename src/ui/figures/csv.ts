import { csvLine } from '../../model/csv';
import type { Sheet } from './sheet';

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
