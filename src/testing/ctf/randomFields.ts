/** Random types of fields, and random values of them with the text that a reader should show. */
import type { BitWriter } from './bitWriter';
import { alignOf, type IntegerShape, type Shape } from './shapes';

export class Dice {
  constructor(private readonly random: () => number) {}

  below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  pick<T>(...items: T[]): T {
    return items[this.below(items.length)];
  }

  /** Small magnitudes and the extremes are as likely as any other. */
  integer(bits: number, signed: boolean): bigint {
    const wide = (BigInt(this.below(2 ** 32)) << 32n) | BigInt(this.below(2 ** 32));
    const value = this.pick(wide, wide >> BigInt(this.below(64)), -(wide >> 20n), -1n, 1n << BigInt(bits - 1));
    return signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
  }
}

function randomInteger(dice: Dice, version: number): IntegerShape {
  const bits = dice.pick(8, 16, 32, 64, 1 + dice.below(64), 1 + dice.below(8));
  const align = dice.pick(1, 1, 8, 8, 2 ** dice.below(8));
  // Two byte orders cannot share a byte.
  const bigEndian = bits % 8 === 0 && align >= 8 ? dice.pick(undefined, true, false) : undefined;
  const reversed = version === 2 && dice.below(5) === 0;
  return { kind: 'integer', bits, align, signed: dice.pick(true, false), bigEndian, reversed };
}

/** Lengths and tags are members whose names start with `n` and `t`. */
export function randomStruct(dice: Dice, version: number, prefix: string, depth = 0): Shape {
  const members: [string, Shape][] = [];
  function helper(letter: string, labels?: string[]): string {
    const name = `${letter}${prefix}${members.length}`;
    members.push([
      name,
      { kind: 'integer', bits: dice.pick(2, 8, 32, labels ? 53 : 64), align: dice.pick(1, 8), labels },
    ]);
    return name;
  }
  const length = () =>
    dice.pick(
      () => dice.below(4),
      () => helper('n') as number | string,
    )();
  function shape(level: number): Shape {
    const kinds = ['integer', 'integer', 'integer', 'float', 'string', 'text'];
    if (level < 3) kinds.push('array', 'struct', 'variant');
    if (version === 2) kinds.push('leb128', 'blob', level < 3 ? 'optional' : 'integer');
    const kind = dice.pick(...kinds);
    if (kind === 'float') return { kind, bits: dice.pick(32, 64), align: dice.pick(1, 8, 32) };
    if (kind === 'string') return { kind };
    if (kind === 'text') return { kind: 'string', length: dice.pick(16, 7, length()) };
    if (kind === 'leb128') return { kind, signed: dice.pick(true, false) };
    if (kind === 'blob') return { kind, length: length() };
    if (kind === 'array') return { kind, length: length(), element: shape(level + 1) };
    if (kind === 'struct') return randomStruct(dice, version, prefix, level + 1);
    if (kind === 'optional') return { kind, tag: helper('t', ['off', 'on']), element: shape(level + 1) };
    if (kind !== 'variant') return randomInteger(dice, version);
    const labels = ['one', 'two', 'three'].slice(dice.below(3));
    return { kind, tag: helper('t', labels), options: labels.map((label) => [label, shape(level + 1)]) };
  }
  for (let left = dice.below(depth === 0 ? 7 : 4); left > 0; left--) {
    const member = shape(depth);
    members.push([`f${prefix}${members.length}`, member]);
  }
  return { kind: 'struct', align: dice.pick(1, 1, 8, 64), members };
}

/** Writes random values. `fields` gets those that are not in arrays, by their dotted names. */
export class ValueWriter {
  readonly fields: Record<string, string> = {};

  constructor(
    private readonly dice: Dice,
    private readonly out: BitWriter,
  ) {}

  /** Gives the value as it reads within an array. `name` is undefined there. */
  write(shape: Shape, name: string | undefined, siblings = new Map<string, number>()): string {
    const { dice, out } = this;
    const count = (length: number | string) => (typeof length === 'number' ? length : (siblings.get(length) as number));
    const within = (member: string) => (name === undefined ? name : name ? `${name}.${member}` : member);
    out.align(alignOf(shape));
    switch (shape.kind) {
      case 'integer':
      case 'leb128': {
        const value = dice.integer(shape.kind === 'integer' ? shape.bits : 64, shape.signed ?? false);
        if (shape.kind === 'leb128') out.leb128(value, shape.signed);
        else out.integer(value, shape.bits, shape.bigEndian, shape.reversed);
        return this.keep(name, `${value}`);
      }
      case 'float': {
        const value = (dice.below(1 << 20) - 1000) / 64;
        const bits =
          shape.bits === 32
            ? new Uint32Array(Float32Array.of(value).buffer)
            : new BigUint64Array(Float64Array.of(value).buffer);
        out.integer(bits[0], shape.bits);
        return this.keep(name, `${value}`);
      }
      case 'string': {
        const size = shape.length === undefined ? undefined : count(shape.length);
        const fitting = ['', 'a', 'é', 'b"c', 'seven77', 'kworker/0:1', 'sixteen letters!'].filter(
          (text) => new TextEncoder().encode(text).length <= (size ?? 99),
        );
        const text = dice.pick(...fitting);
        out.text(text, size);
        return JSON.stringify(this.keep(name, text));
      }
      case 'blob': {
        const bytes = Array.from({ length: count(shape.length) }, () => dice.below(256));
        out.raw(bytes);
        return this.keep(name, bytes.map((byte) => byte.toString(16).padStart(2, '0')).join(' '));
      }
      case 'array': {
        const items: string[] = [];
        for (let left = count(shape.length); left > 0; left--) {
          const before = out.position;
          items.push(this.write(shape.element, undefined, siblings));
          if (out.position === before && left > 1) return this.keep(name, `[${items.join(', ')}, …]`);
        }
        return this.keep(name, `[${items.join(', ')}]`);
      }
      case 'variant': {
        const [option, inner] = shape.options[count(shape.tag)];
        return this.write(inner, within(option), siblings);
      }
      case 'optional':
        return count(shape.tag) === 1 ? this.write(shape.element, name, siblings) : 'none';
      case 'struct': {
        const own = new Map<string, number>();
        const items = shape.members.map(([member, inner]) => {
          if (member[0] === 'f' || inner.kind !== 'integer')
            return `${member}=${this.write(inner, within(member), own)}`;
          const value = dice.below(inner.labels?.length ?? 4);
          own.set(member, value);
          out.align(inner.align).integer(value, inner.bits);
          this.keep(within(member), `${value}`);
          return `${member}=${inner.labels ? `${inner.labels[value]} (${value})` : value}`;
        });
        return `{${items.join(', ')}}`;
      }
    }
  }

  private keep(name: string | undefined, text: string): string {
    if (name !== undefined) this.fields[name] = text;
    return text;
  }
}
