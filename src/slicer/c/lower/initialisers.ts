import { constant } from '../../ir/expressions';
import { SCALAR_BYTES, type ScalarType, type Value } from '../../ir/program';
import { FIRST_ADDRESS, Memory } from '../../run/memory';
import type { Designator, Initialiser, InitialiserList, Node } from '../parse/syntax';
import type { Lowering } from './lowering';
import { pathTo } from './records';
import type { Location, Operand } from './scope';
import { arrayType, type CType, isIncomplete, isInteger } from './types';
import { byteCount, constantData, converted, elementAt, integer, memberAt, storeIn, stringAt } from './values';

/** From this many constants on, an array of numbers is copied from a table and not stored one by one. */
const LEAST_TABLE_LENGTH = 16;

/** A table with wider gaps would take more memory than its source suggests. */
const MOST_TABLE_BYTES_PER_ITEM = 256;

interface Part extends Location {
  offset: number;
}

/** A record or an array, and the row of it that is next. */
interface Position {
  whole: Part;
  row: number;
}

function lengthOf(type: CType): number {
  if (type.kind === 'array') return type.length ?? Number.POSITIVE_INFINITY;
  return type.kind === 'record' ? (type.members?.length ?? 0) : 0;
}

function partAt({ whole: { type, address, offset }, row }: Position): Part | undefined {
  if (row >= lengthOf(type)) return undefined;
  if (type.kind === 'array') return { ...elementAt(address, type, row), offset: offset + row * type.of.bytes };
  if (type.kind !== 'record' || !type.members) return undefined;
  return { ...memberAt(address, type, type.members[row]), offset: offset + type.members[row].offset };
}

function moveOn(position: Position): void {
  const { type } = position.whole;
  position.row = type.kind === 'record' && type.isUnion ? lengthOf(type) : position.row + 1;
}

const isAggregate = (type: CType): boolean => type.kind === 'array' || type.kind === 'record';

const isText = (type: CType, value: Initialiser): boolean =>
  value.kind === 'string' && type.kind === 'array' && isInteger(type.of);

function isArrayOfNumbers(type: CType): boolean {
  return type.kind === 'array' && (type.of.kind === 'number' || isArrayOfNumbers(type.of));
}

class Initialisation {
  /** Of the outermost array. */
  length = 0;
  /** All that was stored, as long as that is constants alone. */
  constants?: { offset: number; type: ScalarType; value: Value }[] = [];

  constructor(
    private readonly cx: Lowering,
    private readonly root: Part,
  ) {}

  set(part: Part, value: Initialiser): void {
    if (value.kind === 'list') this.setList(part, value);
    else if (value.kind === 'string' && isText(part.type, value)) {
      const text = stringAt(value.units, value.unitBytes);
      if (isIncomplete(part.type) && part !== this.root) throw this.cx.fault('A flexible array member is initialised.');
      const bytes = isIncomplete(part.type) ? text.type.bytes : Math.min(text.type.bytes, part.type.bytes);
      this.cx.add({ kind: 'copy', to: part.address, from: text.address, bytes: byteCount(bytes) });
      if (part === this.root) this.length = value.units.length + 1;
      this.constants = undefined;
    } else this.store(part, this.cx.value(value));
  }

  private store(part: Part, operand: Operand): void {
    const value = converted(this.cx, operand, part.type);
    storeIn(this.cx, part, { type: part.type, value });
    if (value.kind === 'constant') this.constants?.push({ offset: part.offset, type: value.type, value: value.value });
    else this.constants = undefined;
  }

  private setList(whole: Part, { items }: InitialiserList): void {
    const [first] = items;
    if (!isAggregate(whole.type) || (first?.designators.length === 0 && isText(whole.type, first.value))) {
      if (first) this.set(whole, first.value);
      else this.store(whole, integer(0));
      return;
    }
    const outermost: Position = { whole, row: 0 };
    let path = [outermost];
    for (const { designators, value } of items) {
      for (const rows of this.expandRanges(designators)) {
        if (rows.length > 0) path = this.designate(outermost, rows);
        if (!this.setNext(path, value)) continue;
        if (whole === this.root) this.length = Math.max(this.length, outermost.row + 1);
        else if (isIncomplete(whole.type)) throw this.cx.fault('A flexible array member is initialised.');
        moveOn(path[path.length - 1]);
      }
    }
  }

  /** GNU's `[first ... last]` stands for a designator of each index. */
  private *expandRanges(designators: Designator[], chosen: (string | number)[] = []): Generator<(string | number)[]> {
    const designator = designators[chosen.length];
    const index = (node: Node): number => this.cx.integerConstant(node, 'The index of an initialiser').whole;
    if (!designator) yield chosen;
    else if ('member' in designator) yield* this.expandRanges(designators, [...chosen, designator.member]);
    else {
      const last = index(designator.lastIndex ?? designator.index);
      for (let row = index(designator.index); row <= last; row++) {
        this.cx.linker.budget.spend(1, this.cx.at);
        yield* this.expandRanges(designators, [...chosen, row]);
      }
    }
  }

  private designate(outermost: Position, steps: (string | number)[]): Position[] {
    const path: Position[] = [];
    let whole = outermost.whole;
    for (const step of steps) {
      for (const row of typeof step === 'string' ? pathTo(this.cx, whole.type, step) : [step]) {
        const position = path.length > 0 ? { whole, row } : Object.assign(outermost, { row });
        const part = row >= 0 && partAt(position);
        if (!part) throw this.cx.fault('An initialiser lies outside its array.');
        path.push(position);
        whole = part;
      }
    }
    return path;
  }

  /** Enters the parts whose braces are left out. Gives false for a value too many, which gcc ignores. */
  private setNext(path: Position[], value: Initialiser): boolean {
    let operand: Operand | undefined;
    for (;;) {
      const part = partAt(path[path.length - 1]);
      if (!part) {
        if (path.length === 1) return false;
        if (lengthOf(path.pop()?.whole.type ?? this.root.type) === 0) return true;
        moveOn(path[path.length - 1]);
        continue;
      }
      if (value.kind === 'list' || isText(part.type, value)) {
        this.set(part, value);
        return true;
      }
      operand ??= this.cx.value(value);
      if (!isAggregate(part.type) || part.type === operand.type) {
        this.store(part, operand);
        return true;
      }
      if (isIncomplete(part.type)) throw this.cx.fault('A flexible array member is initialised.');
      path.push({ whole: part, row: 0 });
    }
  }
}

function tableOf(constants: NonNullable<Initialisation['constants']>): Uint8Array | undefined {
  const bytes = constants.reduce((end, { offset, type }) => Math.max(end, offset + SCALAR_BYTES[type]), 0);
  if (constants.length < LEAST_TABLE_LENGTH || bytes > constants.length * MOST_TABLE_BYTES_PER_ITEM) return undefined;
  const memory = new Memory(bytes);
  for (const { offset, type, value } of constants) memory.store(type, FIRST_ADDRESS + offset, value);
  return new Uint8Array(memory.view.buffer);
}

/** Gives the target's type, with the length of an array that had none. A target that `isZero` is not cleared first. */
export function initialise(cx: Lowering, target: Location, value: Initialiser, isZero: boolean): CType {
  const root = { ...target, offset: 0 };
  const initialisation = new Initialisation(cx, root);
  const { statements } = cx.apart(() => initialisation.set(root, value));
  const type =
    target.type.kind === 'array' && isIncomplete(target.type)
      ? arrayType(target.type.of, initialisation.length)
      : target.type;
  if (!isZero && isAggregate(type) && (value.kind === 'list' || type.kind === 'array')) {
    cx.add({ kind: 'fill', to: target.address, byte: constant('i32', 0), bytes: byteCount(type.bytes) });
  }
  const { constants } = initialisation;
  const table = constants?.length === statements.length && isArrayOfNumbers(type) && tableOf(constants);
  if (table) cx.add({ kind: 'copy', to: target.address, from: constantData(table), bytes: byteCount(table.length) });
  else cx.append(statements);
  return type;
}
