/** A chunk's records stay with the worker that read them. The store asks for a few kinds of them, and only seldom. */
import { KIND_MASK, type Records, type Segment } from './chunk';

/** Which of a worker's chunks, and how it is divided. */
export interface KeptChunk {
  kept: number;
  segments: Pick<Segment, 'first' | 'end'>[];
}

/** By segment: its records of some kinds, given as bits. */
export function excerpt({ timeNs, head, actor, value }: Records, { segments }: KeptChunk, kinds: number): Records[] {
  return segments.map(({ first, end }) => {
    const rows: number[] = [];
    for (let row = first; row < end; row++) if (kinds & (1 << (head[row] & KIND_MASK))) rows.push(row);
    const picked = <T extends Int32Array | Float64Array>(column: T, into: T): T => {
      for (let i = 0; i < rows.length; i++) into[i] = column[rows[i]];
      return into;
    };
    return {
      timeNs: picked(timeNs, new Float64Array(rows.length)),
      head: picked(head, new Int32Array(rows.length)),
      actor: picked(actor, new Int32Array(rows.length)),
      value: picked(value, new Float64Array(rows.length)),
    };
  });
}
