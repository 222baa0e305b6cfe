/** Names, and what they stand for. Nothing about a name is worked out before it is used. */
import type { Expression, Place, Procedure, Statement, Variable } from '../../ir/program';
import type { DataSet, Located, Term, TypeDefinition, TypeSpec, Unit, Use } from '../syntax/tree';
import type { Budget, Code } from '../values/code';
import type { Operand, RecordType, Type } from '../values/types';

export interface Entity {
  name: string;
  at: Place;
  scope: Scope;
  attributes: Set<string>;
  type?: TypeSpec;
  bounds?: Term[];
  initial?: Term;
  /** The name of its COMMON block. */
  common?: string;
  /** A contained procedure, or the interface body of an external or dummy one. */
  procedure?: Scope;
  /** The name of a procedure with the same interface. */
  like?: string;
  /** The dummy that a procedure component passes its record as. */
  passes?: string;
  specifics?: string[];
  statementFunction?: { dummies: string[]; value: Term };
  /** The built-in procedure that it is another name for. */
  builtIn?: string;
  definition?: TypeDefinition;
  record?: RecordType;
  /** The number that a built-in type such as `MPI_Comm` is. */
  handleType?: Type;
  namelist?: string[];
  value?: Operand;
  /** Why it has no value. */
  fault?: string;
  /** It was handed to MPI as a communicator or a request. */
  isHandle?: boolean;
}

/** What all scopes of a program share. */
export interface World {
  modules: Map<string, Scope>;
  /** By name. More than one is a fault, if it is called. */
  externals: Map<string, Scope[]>;
  /** Every unit but interface bodies. */
  units: Scope[];
  typeDefinitions: TypeDefinition[];
  /** The scope and the text of each derived type that is laid out so far. */
  definitions: Map<RecordType, Entity>;
  /** The address of each member of the COMMON blocks and EQUIVALENCE sets that are laid out so far. */
  shared: Map<Entity, Expression>;
  /** Sets the static variables. */
  startup: Code;
  budget: Budget;
  /** The COMMON blocks whose large arrays do not stand apart. */
  wholeBlocks: string[];
  /** The units, as the program writes them, whose output it may read back. */
  rereadUnits: Set<string>;
  /** How many declarations are being worked out, each for the sake of another. */
  depth: number;
  evaluate(scope: Scope, term: Term): Operand;
  bind(entity: Entity): Operand;
}

export interface Parameters {
  /** The address of a result that is not a plain number. */
  result?: Variable;
  dummies: Map<string, Variable>;
  lengths: Map<string, Variable>;
}

export class Scope {
  readonly entities = new Map<string, Entity>();
  readonly uses: Located<Use>[] = [];
  readonly implicitTypes = new Map<string, TypeSpec>();
  readonly isPublic = new Map<string, boolean>();
  readonly commons = new Map<string, Entity[]>();
  readonly equivalences: Term[][] = [];
  readonly data: Located<DataSet[]>[] = [];
  readonly contained: Scope[] = [];
  /** What runs on entering and on leaving it. Both grow as names are first used. */
  readonly prologue: Statement[] = [];
  readonly epilogue: Statement[] = [];
  /** Shared with the ENTRY points of the same unit. */
  statics = new Map<string, Variable>();
  /** The program unit that it is, or is a construct of. */
  readonly owner: Scope;
  isImplicitNone = false;
  isPublicByDefault = true;
  savesAll = false;
  isInterface = false;
  /** Why a name that is not found may yet be declared. */
  doubt?: string;
  /** The ENTRY statement at which it starts. */
  entry?: Place;
  parameters?: Parameters;
  private readonly imports = new Map<string, Entity[]>();

  constructor(
    readonly world: World,
    readonly unit: Unit,
    readonly code: Code,
    readonly host?: Scope,
  ) {
    this.owner = host?.unit === unit ? host.owner : this;
  }

  get procedure(): Procedure {
    return this.code.procedure;
  }

  /** For a construct with names of its own. */
  child(values: Iterable<[string, Operand]> = []): Scope {
    const child = new Scope(this.world, this.unit, this.code, this);
    for (const [name, value] of values) child.declare(name, this.code.at).value = value;
    return child;
  }

  declare(name: string, at: Place): Entity {
    const entity = this.entities.get(name) ?? { name, at, scope: this, attributes: new Set() };
    this.entities.set(name, entity);
    return entity;
  }

  find(name: string): Entity | undefined {
    return this.own(name)[0] ?? this.host?.find(name);
  }

  /** A generic name may stand for several interfaces at once. */
  findAll(name: string): Entity[] {
    return [...this.own(name), ...(this.host?.findAll(name) ?? [])];
  }

  /** Declares the name implicitly if it must. */
  lookUp(name: string): Entity {
    const found = this.find(name);
    if (found) return found;
    const entity = this.owner.declare(name, this.code.at);
    entity.fault = this.findDoubt();
    return entity;
  }

  evaluate(term: Term): Operand {
    return this.world.evaluate(this, term);
  }

  fold(term: Term): Operand {
    return this.code.folding(() => this.evaluate(term));
  }

  findDoubt(seen = new Set<Scope>()): string | undefined {
    if (this.doubt || seen.has(this)) return this.doubt;
    seen.add(this);
    for (const { statement } of this.uses) {
      if (statement.only) continue;
      const module = this.world.modules.get(statement.module);
      const doubt = module ? module.findDoubt(seen) : missingModule(statement.module);
      if (doubt) return doubt;
    }
    return this.host?.findDoubt(seen);
  }

  private own(name: string): Entity[] {
    const entity = this.entities.get(name);
    if (!entity) return this.imported(name);
    return entity.specifics ? [entity, ...this.imported(name)] : [entity];
  }

  private exported(name: string): Entity[] {
    return (this.isPublic.get(name) ?? this.isPublicByDefault) ? this.own(name) : [];
  }

  private imported(name: string): Entity[] {
    const known = this.uses.length === 0 ? [] : this.imports.get(name);
    if (known) return known;
    // Modules that use each other then find nothing, and do not recurse for ever.
    this.imports.set(name, []);
    const found = new Set<Entity>();
    for (const { statement, at } of this.uses) {
      const module = this.world.modules.get(statement.module);
      const listed = statement.names.find(({ local }) => local === name)?.remote;
      if (listed === undefined && (statement.only || this.renames(statement.module, name))) continue;
      const exported = module?.exported(listed ?? name) ?? [];
      for (const entity of exported) found.add(entity);
      if (listed === undefined || exported.length > 0) continue;
      const fault = module
        ? (module.findDoubt() ?? `The module ${statement.module} has no ${listed}.`)
        : missingModule(statement.module);
      found.add({ name: listed, at, scope: this, attributes: new Set(), fault, builtIn: listed });
    }
    this.imports.set(name, [...found]);
    return [...found];
  }

  private renames(module: string, name: string): boolean {
    return this.uses.some(
      ({ statement }) =>
        statement.module === module && statement.names.some(({ local, remote }) => remote === name && local !== name),
    );
  }
}

const missingModule = (name: string): string => `The module ${name} is not among the files.`;

export const isDummy = ({ name, scope }: Entity): boolean => scope === scope.owner && scope.unit.dummies.includes(name);

export const resultName = ({ unit }: Scope): string | undefined =>
  unit.kind === 'function' ? (unit.result ?? unit.name) : undefined;

export const isIndirect = ({ attributes }: Entity): boolean =>
  attributes.has('allocatable') || attributes.has('pointer');

export const isProcedure = (entity: Entity): boolean =>
  entity.procedure !== undefined || entity.attributes.has('external') || entity.attributes.has('intrinsic');

export function isAssumedShape(entity: Entity): boolean {
  const [first] = entity.bounds ?? [];
  return first?.kind === 'range' && !first.to && !isIndirect(entity);
}
