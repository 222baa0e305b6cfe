/** Random programs in the slicer's intermediate form, with jumps, pointers, calls and exits, and a plain interpreter. */
import { randomLcg } from 'd3';
import { Builder } from '../slicer/ir/builder';
import * as make from '../slicer/ir/expressions';
import type { Expression, Procedure, Statement, Value, Variable } from '../slicer/ir/program';
import type { Routine } from '../slicer/ir/routine';
import { COMPARE, convertValue, operate } from '../slicer/run/arithmetic';
import { Memory } from '../slicer/run/memory';

const at = { file: 'random', line: 1, lastLine: 1 };
const int = (value: number): Expression => make.constant('i32', value);

/** Four records, each an integer, a pointer to an integer, and an array of four. */
const RECORD_BYTES = 32;
const TABLE_BYTES = 4 * RECORD_BYTES;

function variable(storage: Variable['storage'], type?: 'i32' | 'ptr'): Variable {
  return { name: 'x', at, storage, type, bytes: type ? { i32: 4, ptr: 8 }[type] : TABLE_BYTES };
}

const FINALIZE: Routine = { name: 'finalize', parameters: [], finalizes: true, run: () => undefined };

/** Every backward jump and every call spends from a budget, so that the program ends. `observe` takes an `i32`. */
export function randomProgram(seed: number, observe: Routine): Procedure {
  const random = randomLcg(seed);
  const below = (count: number): number => Math.floor(random() * count);
  const pick = <Item>(items: Item[]): Item => items[below(items.length)];
  const several = <Item>(count: number, one: () => Item): Item[] => Array.from({ length: count }, one);
  const budget = variable('static', 'i32');
  const globals = several(4, () => variable('static', 'i32'));
  const tables = several(2, () => variable('static'));
  const heaps = several(2, () => variable('static', 'ptr'));
  const procedures: Procedure[] = several(4, () => ({
    name: 'p',
    parameters: [variable('local', 'i32'), variable('local', 'ptr')],
    returns: 'i32',
    body: [],
  }));

  for (const procedure of procedures) {
    const builder = new Builder(procedure);
    builder.at = at;
    const [count, given] = procedure.parameters;
    const locals = [count, ...several(4, () => variable('local', 'i32'))];
    const scalars = [...locals, ...locals, ...globals];
    const index = (): Expression => make.binary('and', make.read(pick(scalars)), int(3));
    const table = (): Expression => (below(2) ? make.addressOf(pick(tables)) : make.read(pick(heaps)));
    const record = (): Expression => (below(3) ? make.element(table(), index(), RECORD_BYTES) : table());
    const lasting = (): Expression =>
      pick([
        () => make.addressOf(pick(globals)),
        () => make.field(record(), 0),
        () => make.element(make.field(record(), 16, 16), index(), 4),
        () => make.element(make.element(table(), index(), RECORD_BYTES), int(4 + below(4)), 4),
      ])();
    const stored = (): Expression => {
      const pointer = make.load('ptr', make.field(record(), 8));
      return make.select(pointer, pointer, make.addressOf(globals[0]));
    };
    const place = (): Expression => pick([lasting, stored, () => make.read(given), () => make.addressOf(locals[1])])();
    const operand = (): Expression =>
      pick([() => int(below(9)), () => make.read(pick(scalars)), () => make.load('i32', place())])();
    const value = (): Expression => make.binary(pick(['add', 'subtract', 'multiply', 'xor']), operand(), operand());
    const test = (): Expression => make.compare('==', make.binary('and', value(), int(1)), int(0));
    const onlyIf = (condition: Expression, action: () => void): void => {
      const [yes, no] = [builder.newLabel(), builder.newLabel()];
      builder.branch(condition, yes, no);
      builder.place(yes);
      action();
      builder.place(no);
    };
    const spending = (action: () => void): void =>
      onlyIf(make.compare('>', make.read(budget), int(0)), () => {
        builder.assign(budget, make.binary('subtract', make.read(budget), int(1)));
        action();
      });
    const call = (): void => {
      const result = builder.temporary('i32');
      const one = (): Expression => make.pointerTo(pick(procedures));
      const callee = below(4) ? one() : make.select(test(), one(), one());
      builder.add({ kind: 'call', callee, args: [value(), place()], result });
      builder.assign(pick(scalars), make.read(result));
    };
    const finish = (): void => {
      builder.add({ kind: 'library', routine: FINALIZE, args: [] });
      builder.add({ kind: 'end', fails: false });
    };
    const labels = several(6, () => builder.newLabel());
    labels.forEach((label, row) => {
      builder.place(label);
      const assign = (): void => builder.assign(pick(scalars), value());
      const store = (): void => builder.store(place(), value());
      const jump = (): void => {
        const to = below(labels.length);
        onlyIf(test(), () => (to > row ? builder.goto(labels[to]) : spending(() => builder.goto(labels[to]))));
      };
      const actions = [
        ...[assign, assign, assign, store, store, store, jump, jump, () => spending(call), () => spending(call)],
        () => builder.store(make.field(record(), 8), lasting()),
        () => builder.add({ kind: 'copy', to: record(), from: record(), bytes: int(RECORD_BYTES) }),
        () => builder.add({ kind: 'library', routine: observe, args: [operand()] }),
        () => onlyIf(test(), () => (below(4) ? builder.add({ kind: 'return', value: value() }) : finish())),
      ];
      for (let left = below(4); left >= 0; left--) pick(actions)();
    });
    builder.add({ kind: 'return', value: value() });
  }

  const builder = new Builder({ name: '', parameters: [], body: [] });
  builder.assign(budget, int(40));
  for (const global of globals) builder.assign(global, int(below(100)));
  for (const heap of heaps) {
    const result = builder.temporary('ptr');
    builder.add({ kind: 'allocate', result, bytes: int(TABLE_BYTES), name: 'heap' });
    builder.assign(heap, make.read(result));
  }
  for (const procedure of procedures) {
    builder.add({
      kind: 'call',
      callee: make.pointerTo(procedure),
      args: [int(below(9)), make.addressOf(pick(globals))],
    });
  }
  builder.add({ kind: 'library', routine: observe, args: [make.read(pick(globals))] });
  return builder.procedure;
}

/** Runs every statement of a random program, and gives what it observes. */
export function interpret(entry: Procedure, observe: Routine): Value[] {
  const memory = new Memory(2 ** 20);
  const statics = new Map<Variable, number>();
  const procedures: Procedure[] = [];
  const observed: Value[] = [];
  let hasEnded = false;

  const run = ({ parameters, body }: Procedure, args: Value[]): Value => {
    const locals = new Map<Variable, number>();
    const addressOf = (each: Variable): number => {
      const known = each.storage === 'local' ? locals : statics;
      if (!known.has(each)) known.set(each, memory.allocate(each.bytes));
      return known.get(each) as number;
    };
    const set = (each: Variable, value: Value): void => memory.store(each.type ?? 'i32', addressOf(each), value);
    const pointer = (expression: Expression): number => Number(evaluate(expression));
    const evaluate = (it: Expression): Value => {
      if (it.kind === 'constant') return it.value;
      if (it.kind === 'read') return memory.load(it.type, addressOf(it.variable));
      if (it.kind === 'load') return memory.load(it.type, pointer(it.address));
      if (it.kind === 'address') return addressOf(it.variable);
      if (it.kind === 'procedure') return procedures.push(it.procedure) - 1;
      if (it.kind === 'field') return pointer(it.base) + it.offset;
      if (it.kind === 'element') return pointer(it.base) + pointer(it.index) * it.stride;
      if (it.kind === 'binary') return operate(it.operator, it.type, evaluate(it.left), evaluate(it.right));
      if (it.kind === 'compare') return Number(COMPARE[it.operator](evaluate(it.left), evaluate(it.right)));
      if (it.kind === 'convert') return convertValue(it.operand.type, it.type, evaluate(it.operand));
      if (it.kind === 'select') return evaluate(evaluate(it.condition) !== 0 ? it.ifTrue : it.ifFalse);
      throw new TypeError(`random programs have no ${it.kind}`);
    };
    const rowOf = (label: number): number => body.findIndex((it) => it.kind === 'label' && it.label === label);
    for (const [index, parameter] of parameters.entries()) set(parameter, args[index]);
    for (let row = 0; row < body.length && !hasEnded; row++) {
      const it: Statement = body[row];
      if (it.kind === 'return') return it.value ? evaluate(it.value) : 0;
      if (it.kind === 'assign') set(it.variable, evaluate(it.value));
      if (it.kind === 'store') memory.store(it.value.type, pointer(it.address), evaluate(it.value));
      if (it.kind === 'copy') memory.copy(pointer(it.to), pointer(it.from), pointer(it.bytes));
      if (it.kind === 'allocate') set(it.result, memory.allocate(pointer(it.bytes)));
      if (it.kind === 'library' && it.routine === observe) observed.push(evaluate(it.args[0]));
      if (it.kind === 'goto') row = rowOf(it.label);
      if (it.kind === 'branch') row = rowOf(evaluate(it.condition) !== 0 ? it.ifTrue : it.ifFalse);
      if (it.kind === 'end') hasEnded = true;
      if (it.kind !== 'call') continue;
      const result = run(procedures[pointer(it.callee)], it.args.map(evaluate));
      if (it.result) set(it.result, result);
    }
    return 0;
  };
  run(entry, []);
  return observed;
}
