/** Turns types into the code that steps over their fields. What is kept of each is up to a `Visitor`. */
import { pushTo } from '../../../model/lists';
import {
  type ArrayType,
  type BlobType,
  type FieldType,
  type IntegerType,
  MOST_DEPTH,
  MOST_EVENT_FIELDS,
  MOST_HEADER_FIELDS,
  type Range,
  type Reference,
  type Schema,
  type Scope,
  type StringType,
  type StructType,
  type TypeId,
  type VariantType,
} from '../schema';
import { alignOf, type Code, type Js, js, type Linker } from './code';
import { fromHalves, type Integer, isWide, isWithin, takeInteger } from './integers';
import type { References, Referent } from './references';
import { BAD_NUMBER, NO_OPTION, PAST_END } from './runtime';
import { NAME_BYTES, unitOf } from './texts';
import type { Token, Tokens } from './tokens';

/** What all the decoders of a trace are compiled with. */
export interface Toolkit {
  schema: Schema;
  typeOf(id: TypeId): FieldType;
  tokens: Tokens;
  linker: Linker;
}

export interface Field {
  scope: Scope;
  /** As it is shown, with the names of the structures and options around it. */
  name: string;
  /** It is in a variant. */
  mayBeAbsent: boolean;
}

/** Hears of the fields that are not in arrays. What it emits runs once the field is known to be within the packet. */
export interface Visitor {
  /** Whether `text` is to hear of arrays too. */
  wantsArrays: boolean;
  /** `bits` is its size in the stream. */
  integer(field: Field, type: IntegerType, read: Integer, bits: Js): void;
  float?(field: Field, value: Js): void;
  /** `row` gives a row of the `Texts`, and `start` the field's first byte. */
  text?(field: Field, type: FieldType, row: Js, start: Js): void;
}

interface Place extends Field {
  path: string[];
  /** The paths of the structures around it. */
  enclosing: string[][];
  depth: number;
  inArray: boolean;
}

export class Walker {
  private items = 0;
  private mostItems = 0;

  constructor(
    private readonly kit: Toolkit,
    private readonly code: Code,
    private readonly references: References,
    private readonly visitor: Visitor,
  ) {}

  /** It throws a phrase if the type cannot be decoded. */
  scope(scope: Scope, id: TypeId | undefined): void {
    if (id === undefined) return;
    this.mostItems = scope === 'header' || scope.startsWith('packet') ? MOST_HEADER_FIELDS : MOST_EVENT_FIELDS;
    this.field(id, { scope, name: '', mayBeAbsent: false, path: [], enclosing: [], depth: 0, inArray: false });
  }

  private count(items: number): void {
    this.items += items;
    if (this.items > this.mostItems) throw new Error(`it has more than the limit of ${this.mostItems} fields`);
  }

  private field(id: TypeId, outer: Place): void {
    const { code, kit } = this;
    const place = { ...outer, depth: outer.depth + 1 };
    if (place.depth > MOST_DEPTH) throw new Error(`its fields are nested deeper than the limit of ${MOST_DEPTH}`);
    this.count(1);
    const type = kit.typeOf(id);
    code.align(type.align);
    if (type.kind === 'integer') this.integer(type, place);
    else if (type.kind === 'struct') this.struct(type, place);
    else if (type.kind === 'variant') this.variant(type, place);
    else if (type.kind === 'array') this.array(type, place);
    else if (type.kind !== 'float') this.bytes(type, place);
    else {
      const { high, low } = takeInteger(code, type, false, kit.schema.bigEndian);
      if (place.inArray) this.push(place, { kind: 'float', bits: type.bits }, high, low);
      else this.visitor.float?.(place, js`floatOf(${high},${low},${type.bits})`);
    }
  }

  private push({ inArray }: Place, token: Token, high = js`0`, low = js`0`): void {
    if (inArray && this.visitor.wantsArrays)
      this.code.emit(js`t.push(${this.kit.tokens.numberOf(token)},${high}|0,${low}|0);`);
  }

  private literal(place: Place, text: string): void {
    this.push(place, { kind: 'literal', text });
  }

  private shown(name: string): string {
    return this.kit.schema.version === 1 ? name.replace(/^_/, '') : name;
  }

  private nameIn({ name }: Place, member: string): string {
    return name && member ? `${name}.${this.shown(member)}` : name || this.shown(member);
  }

  /** Moves past a field whose end the call finds, and gives the variable that has its start. */
  private scan(call: Js): Js {
    const { code } = this;
    const start = code.variable();
    code.settle();
    code.emit(js`${start}=p;p=${call};if(p<0)return p;`);
    code.resume(8, 0);
    return start;
  }

  private integer(type: IntegerType, place: Place): void {
    const { signed, base, labels } = type;
    const start = type.variable ? this.scan(js`readLeb(v,p,e,${Number(signed)})`) : undefined;
    const read = start
      ? fromHalves(signed ? js`leb[0]` : js`(leb[0]>>>0)`, js`(leb[1]>>>0)`)
      : takeInteger(this.code, type, signed, this.kit.schema.bigEndian, place.scope === 'header');
    const { scope, path } = place;
    // An event's time is left out, to save a store for each.
    const isShared = scope === 'header' ? !type.roles?.includes('time') : scope.startsWith('packet');
    this.references.add(scope, path, type, this.code, read, isShared);
    if (place.inArray) this.push(place, { kind: 'integer', signed, base, labels }, read.high, read.low);
    else this.visitor.integer(place, type, read, start ? js`(p-${start})/8*7` : js`${type.bits}`);
  }

  private struct({ members }: StructType, place: Place): void {
    const enclosing = [...place.enclosing, place.path];
    this.literal(place, '{');
    for (const [i, [name, id]] of members.entries()) {
      this.literal(place, `${i > 0 ? ', ' : ''}${this.shown(name)}=`);
      this.field(id, { ...place, name: this.nameIn(place, name), path: [...place.path, name], enclosing });
    }
    this.literal(place, '}');
  }

  private referent(reference: Reference | undefined, { scope, enclosing, name }: Place): Referent {
    const referent = reference && this.references.find(reference, scope, enclosing);
    if (!referent)
      throw new Error(`${name} depends on ${reference?.path.join('.') ?? 'a tag'}, which is no earlier integer`);
    return referent;
  }

  private length(length: number | Reference, place: Place): number | Js {
    if (typeof length === 'number') return length;
    const constant = length.origin === 'env' && this.kit.schema.env.get(length.path.join('.'));
    if (typeof constant === 'number' && constant >= 0 && constant < 2 ** 32) return Math.floor(constant);
    const referent = this.referent(length, place);
    const value = referent.hold('value', () => this.code.variable());
    if (referent.type.signed) this.code.emit(js`if(${value}<0)return ${BAD_NUMBER};`);
    return value;
  }

  /** Moves past `count` items of `bits`, each at a multiple of `stride`, and gives the first one's position. */
  private run(count: number | Js, bits: number, stride: number): Js {
    const { code } = this;
    if (typeof count === 'number') return js`(p+${code.take(count && count * stride - stride + bits)})`;
    const [start, size] = [code.variable(), js`${count}*${stride}-${stride - bits}`];
    code.settle();
    code.emit(js`${start}=p;if(${count}>0){if(${size}>e-p)return ${PAST_END};p=p+${size}|0;}`);
    code.resume(alignOf(bits, alignOf(stride, code.known)), 0);
    return start;
  }

  private bytes(type: StringType | BlobType, place: Place): void {
    const encoding = type.kind === 'string' ? type.encoding : undefined;
    const length = type.length === undefined ? undefined : this.length(type.length, place);
    const start =
      length === undefined ? this.scan(js`afterNul(v,p,e,${unitOf(encoding ?? 0)})`) : this.run(length, 8, 8);
    const extent = js`v,${start}>>3,${length ?? js`(p-${start})>>3`}`;
    let row = js`t.blob(${extent})`;
    if (encoding === 0) row = length === NAME_BYTES ? js`t.name(v,${start}>>3)` : js`t.utf8(${extent})`;
    else if (encoding !== undefined) row = js`t.wide(${extent},${encoding})`;
    if (place.inArray) this.push(place, { kind: type.kind }, js`0`, row);
    else this.visitor.text?.(place, type, row, js`${start}>>3`);
  }

  private array(type: ArrayType, outer: Place): void {
    const { code, visitor } = this;
    const count = this.length(type.length, outer);
    const element = this.kit.typeOf(type.element);
    if (!visitor.wantsArrays && (element.kind === 'float' || (element.kind === 'integer' && !element.variable))) {
      this.run(count, element.bits, Math.ceil(element.bits / element.align) * element.align);
      return;
    }
    const place = { ...outer, inArray: true };
    const isWanted = visitor.wantsArrays && !outer.inArray;
    const [i, before] = [code.variable(), code.variable()];
    code.settle();
    if (isWanted) code.emit(js`t.begin();`);
    this.literal(place, '[');
    code.emit(js`for(${i}=0;${i}<${count};${i}++){${before}=p;if(${i}>0){`);
    this.literal(place, ', ');
    code.emit(js`}`);
    const { known } = code;
    code.resume(1, 0);
    this.field(type.element, place);
    code.settle();
    // An element that takes no room leaves all as it was, so every later one would be the same.
    code.emit(js`if(p===${before}&&${i}+1<${count}){`);
    this.literal(place, ', …');
    code.emit(js`break;}}`);
    code.resume(Math.min(known, code.known), 0);
    this.literal(place, ']');
    if (isWanted) visitor.text?.(outer, type, js`t.end()`, js`0`);
  }

  private variant(type: VariantType, place: Place): void {
    const { code } = this;
    const selector = this.referent(type.selector, place);
    const { labels = [] } = selector.type;
    const { known, offset } = code;
    let joined = known;
    const branch = (test: Js, walk: () => void) => {
      code.emit(js`if(${test}){`);
      code.resume(known, offset);
      walk();
      code.settle();
      code.emit(js`}else `);
      joined = Math.min(joined, code.known);
    };
    const names = new Set(type.options.map(({ name }) => name));
    const optionOf = (label: string) => [label, `_${label}`, label.replace(/^_/, '')].find((name) => names.has(name));
    const labelled = new Map<string | undefined, Range[]>();
    for (const [least, most, label] of labels) pushTo(labelled, optionOf(label), [least, most]);
    for (const { name, type: id, ranges } of type.options) {
      const chosenBy = ranges ?? labelled.get(name) ?? [];
      this.count(chosenBy.length);
      const part = (which: keyof Integer) => selector.hold(which, () => code.variable());
      // TSDL's paths go through an option by its name, and CTF 2's through whichever was chosen.
      const path = ranges ? place.path : [...place.path, name];
      branch(isWithin(chosenBy, part, isWide(selector.type)), () =>
        this.field(id, { ...place, name: this.nameIn(place, name), mayBeAbsent: true, path }),
      );
    }
    if (type.optional) branch(js`true`, () => this.literal(place, 'none'));
    code.emit(js`return ${NO_OPTION};`);
    code.resume(joined, 0);
  }
}
