/** Finds what each pointer may point to, by inclusion and without regard to order, and grows the call tree with it. */
import { constantOf } from '../ir/expressions';
import { type Expression, SCALAR_BYTES, type ScalarType, type Statement, type Variable } from '../ir/program';
import type { Parameter, Role, Routine } from '../ir/routine';
import { MPI_ADDRESSES } from '../mpi/interface';
import type { CallTree, Context, Node } from './contexts';
import { copiedRegion, elementOf, fieldOf, overlap, type Region, regionAt, Storage, type Target } from './storage';

export type LibraryCall = Extract<Statement, { kind: 'library' }>;

type RangeStatement = Extract<Statement, { kind: 'copy' | 'fill' }>;

/** Programs keep pointers in long integers, and copy them byte by byte. */
const HOLDS_POINTERS = new Set<ScalarType>(['ptr', 'i64', 'u64', 'i8', 'u8']);

export const sends = (role: Role): boolean => role === 'send' || role === 'sendReceive';

export const receives = (role: Role): boolean => role === 'receive' || role === 'sendReceive';

export function parameterOf(routine: Routine, argument: number): Parameter {
  return routine.parameters[argument] ?? routine.rest ?? { role: 'unused', type: 'i32' };
}

export function numberOf(expression: Expression): number | undefined {
  const value = constantOf(expression);
  return value === undefined ? undefined : Number(value);
}

export class PointsTo {
  private readonly contents = new Map<Storage, Map<Region, Set<Target>>>();
  private readonly readers = new Map<Storage, Set<Node>>();
  private readonly named = new Map<unknown, Storage>();
  /** The pointers that travel in messages, and those that were made displacements. */
  private readonly wire = new Storage('library', '');
  private readonly exposed = new Storage('library', '');
  private readonly waiting = new Set<Node>();
  private current?: Node;

  /** The buffers of the statements that are `runningOn` do not end with the array member that they start in. */
  constructor(
    private readonly tree: CallTree,
    readonly runningOn: ReadonlySet<Statement>,
  ) {
    let seen = 0;
    const welcome = (): void => {
      for (; seen < tree.contexts.length; seen++) {
        const { flow, nodes } = tree.contexts[seen];
        for (const row of flow.order) this.waiting.add(nodes[row]);
      }
    };
    welcome();
    for (const node of this.waiting) {
      this.waiting.delete(node);
      this.current = node;
      this.apply(node);
      welcome();
    }
    this.current = undefined;
    tree.findRecursion();
  }

  targets(context: Context, expression: Expression): Target[] {
    if (!HOLDS_POINTERS.has(expression.type)) return [];
    const of = (operand: Expression): Target[] => this.targets(context, operand);
    const blurred = (operands: Expression[]): Target[] =>
      distinct(operands.flatMap(of).map(({ storage }) => storage.anywhereIn()));
    switch (expression.kind) {
      case 'constant':
        return expression.type === 'ptr' && expression.value !== 0 ? [this.fixed(Number(expression.value))] : [];
      case 'read':
        return this.held([this.tree.storageOf(context, expression.variable).whole]);
      case 'load':
        return this.held(this.regions(context, expression.address, SCALAR_BYTES[expression.type]));
      case 'address':
        return [this.tree.storageOf(context, expression.variable).target()];
      case 'procedure': {
        const storage = this.storage(expression.procedure, () => new Storage('procedure', ''));
        storage.procedure = expression.procedure;
        return [storage.target()];
      }
      case 'field':
        return of(expression.base).map((target) => fieldOf(target, expression.offset, expression.arrayBytes));
      case 'element':
        if (expression.base.kind === 'constant') return blurred([expression.index]);
        return distinct(of(expression.base).map((target) => elementOf(target, expression.stride)));
      case 'convert':
        return of(expression.operand);
      case 'select':
        return distinct([...of(expression.ifTrue), ...of(expression.ifFalse)]);
      case 'binary':
        return blurred([expression.left, expression.right]);
      case 'pure':
        return blurred(expression.operands);
      default:
        return [];
    }
  }

  /** What an access of so many bytes may touch. */
  regions(context: Context, address: Expression, bytes?: number): Region[] {
    return distinct(
      this.targets(context, address).flatMap((target) => (isMemory(target) ? [regionAt(target, bytes)] : [])),
    );
  }

  /** What a copy or a fill may touch at one of its ends. */
  rangeRegions(context: Context, statement: RangeStatement, address: Expression): Region[] {
    const regions = this.regions(context, address, numberOf(statement.bytes));
    return this.runningOn.has(statement) ? regions.map(({ storage }) => storage.whole) : regions;
  }

  /** What a routine may touch through one argument. A datatype made of addresses reaches from any of them to all. */
  argumentRegions(context: Context, call: LibraryCall, argument: number): Region[] {
    const { routine, args } = call;
    const { role, bytes: reach } = parameterOf(routine, argument);
    const bytes = reach?.(args.map(numberOf));
    const own = this.regions(context, args[argument], bytes);
    if (!(sends(role) || receives(role))) return own;
    const regions = this.runningOn.has(call) ? own.map(({ storage }) => storage.whole) : own;
    if (bytes !== undefined) return regions;
    const exposed = this.held([this.exposed.whole]).map(({ storage }) => storage);
    const isBottom = this.mayBe(context, args[argument], 'MPI_BOTTOM') || constantOf(args[argument]) === 0;
    if (!isBottom && !regions.some(({ storage }) => exposed.includes(storage))) return regions;
    return distinct([...regions, ...exposed.map(({ whole }) => whole)]);
  }

  mayBe(context: Context, pointer: Expression, name: 'MPI_BOTTOM' | 'MPI_IN_PLACE'): boolean {
    const value = MPI_ADDRESSES.get(name);
    return this.targets(context, pointer).some(({ storage }) => storage.value === value);
  }

  /** All that these pointers lead to, directly or not. */
  reachable(context: Context, pointers: Expression[]): Storage[] {
    const direct = pointers.flatMap((pointer) => this.targets(context, pointer));
    const found = new Set(direct.filter(isMemory).map(({ storage }) => storage));
    for (const { whole } of found) for (const { storage } of this.held([whole]).filter(isMemory)) found.add(storage);
    return [...found];
  }

  heapOf(node: Node): Storage {
    return this.storage(node, () => new Storage('heap', node.statement.kind === 'allocate' ? node.statement.name : ''));
  }

  /** The memory that a routine hands out, or the hidden state of that name. */
  libraryStorage(key: Routine | string): Storage {
    return this.storage(key, () => new Storage('library', ''));
  }

  private storage(key: unknown, make: () => Storage): Storage {
    const storage = this.named.get(key) ?? make();
    this.named.set(key, storage);
    return storage;
  }

  private fixed(value: number): Target {
    const storage = this.storage(value, () => new Storage('address', ''));
    storage.value = value;
    return storage.anywhereIn();
  }

  private resultOf(context: Context): Region {
    return this.storage(context, () => new Storage('library', '')).whole;
  }

  private entries(storage: Storage): Iterable<[Region, Set<Target>]> {
    if (this.current) this.readers.set(storage, (this.readers.get(storage) ?? new Set<Node>()).add(this.current));
    return this.contents.get(storage) ?? [];
  }

  private held(regions: Region[]): Target[] {
    const found = new Set<Target>();
    for (const region of regions) {
      for (const [other, targets] of this.entries(region.storage)) {
        if (overlap(region, other)) for (const target of targets) found.add(target);
      }
    }
    return [...found];
  }

  private put(region: Region, targets: Target[]): void {
    if (targets.length === 0) return;
    const entries = this.contents.get(region.storage) ?? new Map<Region, Set<Target>>();
    const held = entries.get(region) ?? new Set();
    this.contents.set(region.storage, entries.set(region, held));
    const before = held.size;
    for (const target of targets) held.add(target);
    if (held.size > before) for (const reader of this.readers.get(region.storage) ?? []) this.waiting.add(reader);
  }

  private assign(context: Context, variable: Variable | undefined, targets: Target[]): void {
    if (variable && targets.length > 0) this.put(this.tree.storageOf(context, variable).whole, targets);
  }

  private apply(node: Node): void {
    const { context, statement } = node;
    switch (statement.kind) {
      case 'assign':
        this.assign(context, statement.variable, this.targets(context, statement.value));
        break;
      case 'store': {
        const targets = this.targets(context, statement.value);
        if (targets.length === 0) break;
        const regions = this.regions(context, statement.address, SCALAR_BYTES[statement.value.type]);
        for (const region of regions) this.put(region, targets);
        break;
      }
      case 'copy':
        this.applyCopy(context, statement);
        break;
      case 'allocate': {
        // A resized block keeps standing for the old one too, whose contents it has.
        const old = statement.resizes ? this.targets(context, statement.resizes) : [];
        this.assign(context, statement.result, [this.heapOf(node).target(), ...old]);
        break;
      }
      case 'call':
        this.applyCall(node, statement);
        break;
      case 'library':
        this.applyRoutine(context, statement);
        break;
      case 'return':
        if (statement.value) this.put(this.resultOf(context), this.targets(context, statement.value));
        break;
      case 'unsupported':
        if (statement.result?.type === 'ptr') {
          const storages = [this.heapOf(node), ...this.reachable(context, statement.changes)];
          const targets = storages.map((storage) => storage.anywhereIn());
          this.assign(context, statement.result, targets);
        }
        break;
    }
  }

  private applyCopy(context: Context, statement: Extract<Statement, { kind: 'copy' }>): void {
    const bytes = numberOf(statement.bytes);
    const ends = (address: Expression): Target[] =>
      this.targets(context, address).map((end) => (this.runningOn.has(statement) ? end.storage.anywhereIn() : end));
    const destinations = ends(statement.to).filter(isMemory);
    for (const from of ends(statement.from)) {
      const source = regionAt(from, bytes);
      for (const [region, targets] of [...this.entries(from.storage)]) {
        if (!overlap(region, source)) continue;
        for (const to of destinations) this.put(copiedRegion(region, from, to) ?? regionAt(to, bytes), [...targets]);
      }
    }
  }

  private applyCall(node: Node, { callee, args, result }: Extract<Statement, { kind: 'call' }>): void {
    const { context } = node;
    for (const { storage } of this.targets(context, callee)) {
      if (!storage.procedure) continue;
      const entered = this.tree.enter(node, storage.procedure);
      storage.procedure.parameters.slice(0, args.length).forEach((parameter, argument) => {
        this.assign(entered, parameter, this.targets(context, args[argument]));
      });
      if (result) this.assign(context, result, this.held([this.resultOf(entered)]));
    }
  }

  private applyRoutine(context: Context, call: LibraryCall): void {
    const { routine, args } = call;
    if (routine.returns === 'ptr') {
      const storage = this.libraryStorage(routine);
      this.put(storage.whole, [storage.anywhereIn()]);
      this.assign(context, call.result, [storage.anywhereIn()]);
    }
    args.forEach((pointer, argument) => {
      const { role } = parameterOf(routine, argument);
      if (role === 'address') this.put(this.exposed.whole, this.targets(context, pointer).filter(isMemory));
      if (sends(role)) this.put(this.wire.whole, this.held(this.argumentRegions(context, call, argument)));
      if (!receives(role)) return;
      const arriving = this.held([this.wire.whole]);
      for (const region of this.argumentRegions(context, call, argument)) this.put(region, arriving);
    });
  }
}

function isMemory({ storage }: Target): boolean {
  return storage.kind !== 'procedure' && storage.kind !== 'address';
}

function distinct<Item>(items: Item[]): Item[] {
  return items.length > 1 ? [...new Set(items)] : items;
}
