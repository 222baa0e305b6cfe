import { type Arena, INT32, UINT8 } from '../columns';
import { copyBytes, MOST_ARGUMENT_BYTES, type SpanArguments } from '../spanArguments';
import { NONE } from '../trace';

const COMMA = 0x2c;

/** Collects one lane's arguments in any order, and lays them out by span. Those of one span are merged. */
export class ArgumentRows {
  private readonly texts: Uint8Array[] = [];
  private readonly span: Int32Array;
  private readonly text: Int32Array;
  private readonly from: Int32Array;
  private readonly length: Int32Array;
  private count = 0;
  private byteCount = 0;

  constructor(most: number) {
    [this.span, this.text, this.from, this.length] = Array.from({ length: 4 }, () => new Int32Array(most));
  }

  add(span: number, text: Uint8Array, from: number, length: number): void {
    if (span === NONE) return;
    const row = this.count++;
    if (this.texts[this.texts.length - 1] !== text) this.texts.push(text);
    this.span[row] = span;
    this.text[row] = this.texts.length - 1;
    this.from[row] = from;
    this.length[row] = length;
    this.byteCount += length;
  }

  finish(spanCount: number, arena: Arena): SpanArguments | undefined {
    const { count, span, text, from, length, texts } = this;
    if (count === 0) return undefined;
    if (this.byteCount > MOST_ARGUMENT_BYTES)
      throw new Error("A lane has more than 2 GiB of arguments, Strobe's limit.");
    const offsets = arena.column(INT32, spanCount + 1);
    // Where two objects join, a comma stands for two braces.
    for (let row = 0; row < count; row++) offsets[span[row] + 1] += length[row] - Math.sign(offsets[span[row] + 1]);
    for (let i = 0; i < spanCount; i++) offsets[i + 1] += offsets[i];
    const bytes = arena.column(UINT8, offsets[spanCount]);
    const filled = new Int32Array(spanCount);
    for (let row = 0; row < count; row++) {
      const done = filled[span[row]];
      const at = offsets[span[row]] + done;
      copyBytes(texts[text[row]], from[row], from[row] + length[row], bytes, at);
      if (done > 0) bytes[at] = COMMA;
      filled[span[row]] += length[row] - 1;
    }
    return { offsets, bytes };
  }
}
