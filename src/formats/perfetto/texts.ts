/** Numbers the texts of events, whether a packet spells them out or its sequence has interned them. */
import { describeFrame, NONE } from '../../model/trace';
import { ByteTable } from '../linux/byteTable';
import { decode } from '../linux/scan';
import { fieldsOf, textOf, type Wire } from './wire';

/** The fields of `InternedData`. */
export const INTERNED = { category: 1, name: 2, argumentName: 3, place: 4, logMessage: 20, argumentValue: 29 } as const;

const KINDS: number[] = Object.values(INTERNED);

export interface Interned {
  texts: string[];
  /** By `Sequence.generation`, by kind and by id: a row of `texts`. */
  tables: Map<number, Map<number, number>[]>;
}

export class Texts {
  private readonly own: string[] = [];
  private readonly numbers = new Map<string, number>();
  private spelled?: { bytes: Uint8Array; table: ByteTable };
  private generation = Number.NaN;
  private tables?: Map<number, number>[];

  constructor(private readonly known: Interned = { texts: [], tables: new Map() }) {}

  /** All that it has met, for other `Texts` to start from. */
  get all(): Interned {
    return { texts: this.known.texts.concat(this.own), tables: this.known.tables };
  }

  text(number: number): string {
    const { texts } = this.known;
    return number < texts.length ? texts[number] : this.own[number - texts.length];
  }

  add(text: string): number {
    let number = this.numbers.get(text);
    if (number === undefined) {
      number = this.known.texts.length + this.own.push(text) - 1;
      this.numbers.set(text, number);
    }
    return number;
  }

  at(bytes: Uint8Array, from: number, to: number): number {
    if (this.spelled?.bytes !== bytes) {
      this.spelled = { bytes, table: new ByteTable(bytes, (start, end) => this.add(decode(bytes, start, end))) };
    }
    return this.spelled.table.get(from, to);
  }

  interned(generation: number, kind: number, id: number): number {
    if (generation !== this.generation) {
      this.generation = generation;
      this.tables = this.known.tables.get(generation);
    }
    return this.tables?.[kind]?.get(id) ?? NONE;
  }

  /** An id keeps its first meaning until the state is cleared, as in Perfetto. */
  intern(generation: number, data: Wire): void {
    const tables = this.known.tables.get(generation) ?? [];
    this.known.tables.set(generation, tables);
    this.generation = Number.NaN;
    for (const entry of fieldsOf(data)) {
      const kind = entry.field;
      if (!KINDS.includes(kind)) continue;
      let [id, text] = [0, ''];
      for (const wire of fieldsOf(entry)) {
        if (wire.field === 1) id = wire.unsigned;
        else if (wire.field === 2) text = textOf(wire);
      }
      tables[kind] ??= new Map();
      if (!tables[kind].has(id)) tables[kind].set(id, this.add(kind === INTERNED.place ? placeOf(entry) : text));
    }
  }
}

/** A `SourceLocation`. */
export function placeOf(outer: Wire): string {
  const frame: { file?: string; function?: string; line?: number } = {};
  for (const wire of fieldsOf(outer)) {
    if (wire.field === 2) frame.file = textOf(wire) || undefined;
    else if (wire.field === 3) frame.function = textOf(wire) || undefined;
    else if (wire.field === 4) frame.line = wire.low;
  }
  return describeFrame(frame);
}
