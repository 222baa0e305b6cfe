/** Finds the earlier fields that lengths and selectors refer to. */
import { type IntegerType, type Reference, SCOPES, type Scope } from '../schema';
import { type Code, type Js, js, type Line } from './code';
import { type Integer, isWide } from './integers';
import { FIRST_SHARED } from './runtime';

type Part = keyof Integer;

/** An integer field, or in CTF 2 the fields of that name in all options of a variant. */
export class Referent {
  private readonly holders = new Map<Part, Js>();
  private readonly sites: { line: Line; read: Integer }[] = [];

  constructor(public type: IntegerType) {}

  addSite(type: IntegerType, line: Line, read: Integer): void {
    if (type.bits > this.type.bits) this.type = type;
    this.sites.push({ line, read });
    for (const [part, holder] of this.holders) line.push(js`${holder}=${read[part]};`);
  }

  /** Where a part of its value is. A field that nothing refers to is never read. */
  hold(part: Part, makeHolder: () => Js): Js {
    let holder = this.holders.get(part);
    if (!holder) {
      holder = makeHolder();
      this.holders.set(part, holder);
      for (const { line, read } of this.sites) line.push(js`${holder}=${read[part]};`);
    }
    return holder;
  }
}

const keyOf = (scope: Scope, path: string[]): string => `${scope}\0${path.join('\0')}`;

export class References {
  private readonly byKey = new Map<string, Referent>();
  /** The same fields, as the functions that are compiled later find them. */
  private readonly shared = new Map<string, Referent>();
  private registerCount: number;

  /** `outer` has the fields that other functions decode earlier. */
  constructor(private readonly outer?: References) {
    this.registerCount = outer?.registerCount ?? FIRST_SHARED;
  }

  /** A field that `isShared` is put in registers, since functions that are compiled later may need it. */
  add(scope: Scope, path: string[], type: IntegerType, code: Code, read: Integer, isShared: boolean): void {
    const key = keyOf(scope, path);
    const addTo = (referents: Map<string, Referent>): Referent => {
      const referent = referents.get(key) ?? new Referent(type);
      referents.set(key, referent);
      referent.addSite(type, code.emit(), read);
      return referent;
    };
    addTo(this.byKey);
    if (!isShared) return;
    const referent = addTo(this.shared);
    for (const part of isWide(referent.type) ? (['value', 'high', 'low'] as const) : (['value'] as const))
      referent.hold(part, () => js`r[${this.registerCount++}]`);
  }

  /** `enclosing` are the paths of the structures around the field that refers, outermost first. */
  find({ origin, up, path }: Reference, scope: Scope, enclosing: string[][]): Referent | undefined {
    if (origin === 'env') return undefined;
    const within = enclosing.toReversed().map((start): [Scope, string[]] => [scope, start]);
    const earlier = SCOPES.slice(0, SCOPES.indexOf(scope)).map((other): [Scope, string[]] => [other, []]);
    let starts = [...within, ...earlier.reverse()];
    if (origin) starts = [[origin, []]];
    else if (up !== undefined) starts = within.slice(up, up + 1);
    const spellings = [path, path.map((name) => `_${name}`), path.map((name) => name.replace(/^_/, ''))];
    for (const spelling of spellings) {
      for (const [where, start] of starts) {
        const key = keyOf(where, [...start, ...spelling]);
        const referent = this.byKey.get(key) ?? this.outer?.getShared(key);
        if (referent) return referent;
      }
    }
    return undefined;
  }

  private getShared(key: string): Referent | undefined {
    return this.shared.get(key) ?? this.outer?.getShared(key);
  }
}
