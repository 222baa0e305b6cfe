import { csvLine } from '../../model/csv';
import type { TableChoice, TableName } from '../../model/tables/schema';
import type { Trace } from '../../model/trace';
import { cellGroups, columnsOf } from './cells';

const GROUP_ROWS = 1 << 12;
const CHUNK_CHARACTERS = 1 << 20;

/** A later `part` goes on in the same file, so it has no header. */
export function* csvTable(trace: Trace, table: TableName, choice: TableChoice, part: number): Generator<Uint8Array> {
  const encoder = new TextEncoder();
  let text = part > 0 ? '' : csvLine(columnsOf(table).map(({ name }) => name));
  for (const group of cellGroups(trace, table, choice, GROUP_ROWS)) {
    for (let row = 0; row < group[0].length; row++) {
      text += csvLine(group.map((cells) => cells[row]));
      if (text.length < CHUNK_CHARACTERS) continue;
      yield encoder.encode(text);
      text = '';
    }
  }
  yield encoder.encode(text);
}
