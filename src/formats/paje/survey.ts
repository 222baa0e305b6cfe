/**
 * The first pass over a file. Types, values and containers may be defined on any line, so all must be known before the
 * parts can be read apart. Of other lines it looks only at the id.
 */
import type { Source } from '../../io/source';
import { wholeLines } from '../../io/wholeLines';
import type { Fault, FaultLog } from '../../model/diagnostics';
import { checkLimit } from '../../model/limits';
import { NONE } from '../../model/trace';
import { ByteTable } from '../linux/byteTable';
import { type DeclaredField, type EventDef, type EventKind, eventDef } from './eventDefs';
import { BAD_EVENT_DEF, BAD_LINE, REDEFINED, UNDEFINED_NAME, UNDEFINED_PARENT } from './faults';
import { Line } from './line';

/** Things that lines refer to by alias or, failing that, by name. */
export interface Names {
  byAlias: Map<string, number>;
  byName: Map<string, number>;
}

export const lookUp = ({ byAlias, byName }: Names, text: string): number =>
  byAlias.get(text) ?? byName.get(text) ?? NONE;

export type TypeKind = 'container' | 'state' | 'event' | 'variable' | 'link';

export interface PajeType {
  kind: TypeKind;
  name: string;
  /** The type of the containers that have it. */
  owner: number;
  /** The names of its values, by alias and by name. */
  values: Map<string, string>;
  /** Of a state type: its states replace one another, and do not only nest. */
  isSet: boolean;
}

export interface Container {
  name: string;
  type: number;
  parent: number;
  isDestroyed: boolean;
}

/** Type 0 and container 0, which are never declared. */
export const ROOT = 0;

const TYPE_KINDS: Partial<Record<EventKind, TypeKind>> = {
  DefineContainerType: 'container',
  DefineStateType: 'state',
  DefineEventType: 'event',
  DefineVariableType: 'variable',
  DefineLinkType: 'link',
};

/** A type that is set at all is set early, and StarPU's traces hold little else. */
const SETS_SAMPLED = 100_000;
const MOST_DECLARED_FIELDS = 200;
const OF_NO_INTEREST = -2;

const rootNames = (): Names => ({ byAlias: new Map(), byName: new Map(['0', '/'].map((name) => [name, ROOT])) });

export class Survey {
  readonly defs: EventDef[] = [];
  readonly defOfId = new Map<string, number>();
  readonly types: PajeType[] = [{ kind: 'container', name: '0', owner: NONE, values: new Map(), isSet: false }];
  readonly typeNames = rootNames();
  readonly containers: Container[] = [{ name: 'Root', type: ROOT, parent: NONE, isDestroyed: false }];
  readonly containerNames = rootNames();
  /** Those before the first definition. */
  readonly comments: string[] = [];
  /** When the first container is created, in the file's unit. */
  firstTime = Number.NaN;
  private open?: { kind: string; id: string; line: number; fields: DeclaredField[] };
  private sets = 0;
  private linesBefore = 0;

  constructor(
    private readonly file: string,
    private readonly faults: FaultLog,
  ) {}

  async read(source: Source): Promise<void> {
    for await (const bytes of wholeLines(source)) this.readStretch(new Line(bytes));
    this.endEventDef();
  }

  private readStretch(line: Line): void {
    const ids = new ByteTable(line.bytes, (from, to) => {
      const def = this.defOfId.get(line.decode(from, to)) ?? NONE;
      return def === NONE || /^(Define|Create|Destroy|SetState)/.test(this.defs[def].kind) ? def : OF_NO_INTEREST;
    });
    while (line.next()) {
      if (line.isHeader) this.readHeader(line);
      else if (line.isComment) {
        if (this.defs.length === 0) this.comments.push(line.whole());
      } else {
        if (this.open) this.endEventDef();
        const def = ids.get(line.from[0], line.to[0]);
        if (def >= 0) this.readDefinition(line, this.defs[def]);
      }
    }
    this.linesBefore += line.number;
  }

  private report(fault: Fault, line: Line, detail?: string): void {
    this.faults.report(fault, { file: this.file, line: this.linesBefore + line.number, detail });
  }

  private readHeader(line: Line): void {
    const [word = '', second = '', third = ''] = line.whole().slice(1).replaceAll('"', '').trim().split(/\s+/, 3);
    if (/^(End)?EventDef$/i.test(word)) this.endEventDef();
    if (/^EventDef$/i.test(word))
      this.open = { kind: second, id: third, line: this.linesBefore + line.number, fields: [] };
    else if (this.open && word && this.open.fields.length < MOST_DECLARED_FIELDS)
      this.open.fields.push({ name: word, type: second });
  }

  private endEventDef(): void {
    if (!this.open) return;
    const { kind, id, line, fields } = this.open;
    this.open = undefined;
    const def = eventDef(kind, fields);
    const known = this.defs[this.defOfId.get(id) ?? NONE];
    if (def && !known) this.defOfId.set(id, this.defs.push(def) - 1);
    else if (!def || JSON.stringify(def) !== JSON.stringify(known)) {
      this.faults.report(BAD_EVENT_DEF, { file: this.file, line, detail: kind });
    }
  }

  /** The second pass reports what is wrong with a line that has a time. */
  private readDefinition(line: Line, def: EventDef): void {
    if (def.kind === 'SetState' && this.sets++ >= SETS_SAMPLED) return;
    line.split();
    if (line.count < def.least) {
      if (def.kind.startsWith('Define')) this.report(BAD_LINE, line);
      return;
    }
    const type = lookUp(this.typeNames, line.text(def.type));
    if (def.kind === 'SetState') {
      if (type !== NONE) this.types[type].isSet = true;
      return;
    }
    const name = line.text(def.name);
    const kind = TYPE_KINDS[def.kind];
    if (kind)
      this.define(line, def, this.typeNames, this.types, { kind, name, owner: type, values: new Map(), isSet: false });
    else if (def.kind === 'CreateContainer') this.create(line, def, name, type);
    else if (def.kind === 'DestroyContainer') {
      const container = lookUp(this.containerNames, name);
      if (container !== NONE) this.containers[container].isDestroyed = true;
    } else if (type === NONE) this.report(UNDEFINED_NAME, line, line.text(def.type));
    else {
      const { values } = this.types[type];
      const alias = line.text(def.alias);
      if (alias) values.set(alias, name);
      if (!values.has(name)) values.set(name, name);
      checkLimit('names', values.size / 2);
    }
  }

  private create(line: Line, def: EventDef, name: string, type: number): void {
    const parent = lookUp(this.containerNames, line.text(def.container));
    if (parent === NONE) this.report(UNDEFINED_PARENT, line, line.text(def.container));
    if (Number.isNaN(this.firstTime)) this.firstTime = line.value(def.time);
    const container = { name, type, parent: parent === NONE ? ROOT : parent, isDestroyed: false };
    this.define(line, def, this.containerNames, this.containers, container);
    checkLimit('lanes', this.containers.length);
  }

  /** What is defined again under its alias, as a container that comes back may be, is the same thing. */
  private define<T extends { name: string }>(line: Line, def: EventDef, names: Names, items: T[], item: T): void {
    const alias = line.text(def.alias) || item.name;
    const known = names.byAlias.get(alias);
    if (known === undefined) {
      names.byAlias.set(alias, items.length);
      if (!names.byName.has(item.name)) names.byName.set(item.name, items.length);
      items.push(item);
    } else if (items[known].name !== item.name) this.report(REDEFINED, line, alias);
  }
}
