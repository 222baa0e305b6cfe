/** Writes an event's debug annotations and source places as the JSON that a span's arguments are. */
import { grown } from '../../model/columns';
import { copyBytes } from '../../model/spanArguments';
import { NONE } from '../../model/trace';
import { code } from '../linux/scan';
import { INTERNED, placeOf, type Texts } from './texts';
import { EVENT } from './trackEvent';
import { exactly, textOf, Wire } from './wire';

const ANNOTATION = {
  nameId: 1,
  bool: 2,
  unsigned: 3,
  signed: 4,
  double: 5,
  text: 6,
  pointer: 7,
  json: 9,
  name: 10,
  entries: 11,
  items: 12,
  textId: 17,
} as const;

const [QUOTE, BACKSLASH, COMMA, COLON, SPACE, ZERO, OPEN] = [...'"\\,: 0{'].map(code);
/** What lies deeper is `null`. */
export const MOST_DEPTH = 32;

const encoder = new TextEncoder();

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export class Annotations {
  /** What `write` last wrote. */
  bytes = new Uint8Array(1024);
  length = 0;
  private generation = 0;
  private readonly quoted = new Map<number, Uint8Array>();
  private readonly event = new Wire();
  private readonly wires = Array.from({ length: MOST_DEPTH + 1 }, () => new Wire());

  constructor(private readonly texts: Texts) {}

  /** Says whether the event has any. */
  write(event: Wire, generation: number): boolean {
    this.generation = generation;
    this.length = 0;
    this.byte(OPEN);
    for (const wire = this.event.enter(event); wire.next(); ) {
      if (wire.field === EVENT.annotations) this.entry(wire, 0);
      else if (wire.field === EVENT.taskExecution) this.internedField('"posted_from":', wire, 1, INTERNED.place);
      else if (wire.field === EVENT.logMessage) this.internedField('"message":', wire, 2, INTERNED.logMessage);
      else if (wire.field === EVENT.placeId) this.internedEntry('"source":', INTERNED.place, wire.unsigned);
      else if (wire.field === EVENT.place) this.entryOf('"source":', this.texts.add(placeOf(wire)));
    }
    this.close('}');
    return this.length > 2;
  }

  /** For a legacy counter, whose values are its annotations. */
  eachNumber(event: Wire, generation: number, take: (name: number, value: number) => void): void {
    this.generation = generation;
    for (const outer = this.event.enter(event); outer.next(); ) {
      if (outer.field !== EVENT.annotations) continue;
      const name = this.nameOf(outer, 0);
      for (const wire = this.wires[0].enter(outer); wire.next(); ) {
        if (wire.field === ANNOTATION.unsigned) take(name, wire.unsigned);
        else if (wire.field === ANNOTATION.signed) take(name, wire.signed);
        else if (wire.field === ANNOTATION.double) take(name, wire.double);
      }
    }
  }

  private nameOf(outer: Wire, depth: number): number {
    const { texts } = this;
    for (const wire = this.wires[depth].enter(outer); wire.next(); ) {
      if (wire.field === ANNOTATION.name) return texts.at(wire.bytes, wire.from, wire.to);
      if (wire.field !== ANNOTATION.nameId) continue;
      const name = texts.interned(this.generation, INTERNED.argumentName, wire.unsigned);
      if (name !== NONE) return name;
    }
    return texts.add('unnamed');
  }

  private entry(outer: Wire, depth: number): void {
    this.knownText(this.nameOf(outer, depth));
    this.byte(COLON);
    this.value(outer, depth);
    this.byte(COMMA);
  }

  private internedField(key: string, outer: Wire, field: number, kind: number): void {
    for (const wire = this.wires[0].enter(outer); wire.next(); ) {
      if (wire.field === field) this.internedEntry(key, kind, wire.unsigned);
    }
  }

  private internedEntry(key: string, kind: number, id: number): void {
    this.entryOf(key, this.texts.interned(this.generation, kind, id));
  }

  private entryOf(key: string, text: number): void {
    if (text === NONE) return;
    this.ascii(key);
    this.knownText(text);
    this.byte(COMMA);
  }

  private value(outer: Wire, depth: number): void {
    let container = 0;
    for (const wire = this.wires[depth].enter(outer); depth < MOST_DEPTH && wire.next(); ) {
      const { field } = wire;
      if (field !== ANNOTATION.entries && field !== ANNOTATION.items) {
        if (container === 0 && this.scalar(wire)) return;
        continue;
      }
      if (container === 0) this.ascii(field === ANNOTATION.entries ? '{' : '[');
      container ||= field;
      if (field !== container) continue;
      if (field === ANNOTATION.entries) this.entry(wire, depth + 1);
      else {
        this.value(wire, depth + 1);
        this.byte(COMMA);
      }
    }
    if (container === 0) this.ascii('null');
    else this.close(container === ANNOTATION.entries ? '}' : ']');
  }

  private scalar(wire: Wire): boolean {
    switch (wire.field) {
      case ANNOTATION.bool:
        this.ascii(wire.low !== 0 ? 'true' : 'false');
        return true;
      case ANNOTATION.unsigned:
      case ANNOTATION.signed:
        if (wire.high >>> 21 === 0) this.digits(wire.unsigned);
        else this.ascii(String(wire.field === ANNOTATION.signed ? BigInt.asIntN(64, exactly(wire)) : exactly(wire)));
        return true;
      case ANNOTATION.double:
        this.ascii(Number.isFinite(wire.double) ? String(wire.double) : `"${wire.double}"`);
        return true;
      case ANNOTATION.pointer:
        this.ascii(`"0x${exactly(wire).toString(16)}"`);
        return true;
      case ANNOTATION.text:
        this.text(wire);
        return true;
      case ANNOTATION.json:
        if (isJson(textOf(wire))) this.json(wire);
        else this.text(wire);
        return true;
      case ANNOTATION.textId: {
        const text = this.texts.interned(this.generation, INTERNED.argumentValue, wire.unsigned);
        if (text !== NONE) this.knownText(text);
        return text !== NONE;
      }
      default:
        return false;
    }
  }

  private digits(number: number): void {
    let count = 1;
    for (let limit = 10; number >= limit; limit *= 10) count++;
    this.makeRoom(count);
    for (let at = this.length + count - 1, rest = number; at >= this.length; at--) {
      // Not `%`, which is a call into C for a float.
      const tens = Math.floor(rest / 10);
      this.bytes[at] = ZERO + (rest - 10 * tens);
      rest = tens;
    }
    this.length += count;
  }

  private knownText(text: number): void {
    let quoted = this.quoted.get(text);
    if (!quoted) {
      quoted = encoder.encode(JSON.stringify(this.texts.text(text)));
      this.quoted.set(text, quoted);
    }
    this.append(quoted);
  }

  /** Plain ASCII, which nearly all is, goes as it stands. */
  private text(wire: Wire): void {
    const { bytes: source, from, to } = wire;
    this.makeRoom(to - from + 2);
    const { bytes } = this;
    let { length } = this;
    bytes[length++] = QUOTE;
    for (let at = from; at < to; at++) {
      const byte = source[at];
      if (byte < SPACE || byte > 0x7f || byte === QUOTE || byte === BACKSLASH) {
        this.append(encoder.encode(JSON.stringify(textOf(wire))));
        return;
      }
      bytes[length++] = byte;
    }
    bytes[length++] = QUOTE;
    this.length = length;
  }

  /** Less its white space. Parsing it and writing it again would round long numbers. */
  private json(wire: Wire): void {
    const source = encoder.encode(textOf(wire));
    for (let at = 0, isInText = false; at < source.length; at++) {
      const byte = source[at];
      if (isInText || byte > SPACE) this.byte(byte);
      if (byte === BACKSLASH) this.byte(source[++at]);
      else if (byte === QUOTE) isInText = !isInText;
    }
  }

  private close(bracket: string): void {
    if (this.bytes[this.length - 1] === COMMA) this.length--;
    this.ascii(bracket);
  }

  private append(bytes: Uint8Array): void {
    this.makeRoom(bytes.length);
    copyBytes(bytes, 0, bytes.length, this.bytes, this.length);
    this.length += bytes.length;
  }

  private ascii(text: string): void {
    for (let at = 0; at < text.length; at++) this.byte(text.charCodeAt(at));
  }

  private byte(byte: number): void {
    this.makeRoom(1);
    this.bytes[this.length++] = byte;
  }

  private makeRoom(size: number): void {
    if (this.length + size > this.bytes.length) this.bytes = grown(this.bytes, this.length + size);
  }
}
