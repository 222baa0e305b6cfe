/**
 * Any JSON value. Each number, string and set of keys is predicted from the earlier ones at the same path, so a table
 * of like records costs little more than its first. The coder knows no key, and so outlives changes to them. Frozen.
 */
import { type Coder, expect, magnitude } from './coder';
import { hash } from './predictor';
import type { TextCoder } from './text';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

const [NULL, FALSE, TRUE, NUMBER, STRING, LIST, RECORD] = [0, 1, 2, 3, 4, 5, 6];
const MOST_DEPTH = 32;

function kindOf(value: Json | undefined): number {
  if (value === null || value === undefined) return NULL;
  if (typeof value === 'boolean') return value ? TRUE : FALSE;
  if (typeof value === 'object') return Array.isArray(value) ? LIST : RECORD;
  return typeof value === 'number' ? NUMBER : STRING;
}

/** What was last seen at one path. All the items of a list have the same path. */
class Path {
  value = 0;
  valueBefore = 0;
  step = 0;
  stepBefore = 0;
  /** A hash of its last three patterns or sets of keys. */
  choices = 0;
  private readonly children = new Map<string | undefined, Path>();

  constructor(readonly id: number) {}

  child(key?: string): Path {
    let child = this.children.get(key);
    if (!child) {
      child = new Path(hash(this.id, this.children.size + 1));
      this.children.set(key, child);
    }
    return child;
  }

  choose(choice: number): void {
    this.choices = (this.choices << 11) ^ choice;
  }
}

export class JsonCoder {
  private readonly keySets: string[][] = [];
  private readonly keySetNumbers = new Map<string, number>();
  /** Stands for the value just coded: the fields of a record say much about each other. */
  private neighbour = 0;

  constructor(
    private readonly coder: Coder,
    private readonly text: TextCoder,
  ) {}

  value(given: Json | undefined, path = new Path(0), depth = 0): Json {
    expect(depth <= MOST_DEPTH, 'its tables are nested too deeply');
    const kind = this.coder.index('kind', kindOf(given), RECORD + 1, hash(path.id, this.neighbour), path.id);
    if (kind === NUMBER) return this.number(typeof given === 'number' ? given : 0, path);
    if (kind === LIST) return this.list(Array.isArray(given) ? given : [], path, depth);
    if (kind === RECORD) return this.record((given ?? {}) as Record<string, Json>, path, depth);
    if (kind !== STRING) {
      this.neighbour = kind;
      return kind === NULL ? null : kind === TRUE;
    }
    const coded = this.text.string(typeof given === 'string' ? given : '', path.id, path.choices);
    path.choose(this.text.pattern);
    this.neighbour = this.text.pattern;
    return coded;
  }

  private number(given: number, path: Path): number {
    const { id, value, valueBefore, step, stepBefore } = path;
    const coded = this.coder.next(
      'json',
      given,
      value,
      hash(hash(id, step), stepBefore),
      hash(id, this.neighbour),
      hash(id, valueBefore),
      hash(id, magnitude(value)),
      id,
    );
    expect(Number.isFinite(coded), 'a number is not finite');
    [path.value, path.valueBefore, path.step, path.stepBefore] = [coded, value, coded - value, step];
    this.neighbour = coded - value;
    return coded;
  }

  private list(given: Json[], path: Path, depth: number): Json[] {
    const length = this.coder.count('items', given.length, path.id);
    const items = path.child();
    return Array.from({ length }, (_, i) => this.value(given[i], items, depth + 1));
  }

  private record(given: Record<string, Json>, path: Path, depth: number): Json {
    const { coder, keySets } = this;
    const keys = Object.keys(given);
    const known = this.keySetNumbers.get(JSON.stringify(keys)) ?? -1;
    let set = coder.index('keys', known + 1, keySets.length + 1, hash(path.id, path.choices), path.id) - 1;
    if (set < 0) {
      const length = coder.count('key count', keys.length);
      set = keySets.push(Array.from({ length }, (_, i) => this.text.string(keys[i] ?? '', 0, 0))) - 1;
      this.keySetNumbers.set(JSON.stringify(keySets[set]), set);
    }
    path.choose(set);
    this.neighbour = set;
    return Object.fromEntries(
      keySets[set].map((key) => {
        coder.spend(key.length >> 5);
        return [key, this.value(Object.hasOwn(given, key) ? given[key] : undefined, path.child(key), depth + 1)];
      }),
    );
  }
}
