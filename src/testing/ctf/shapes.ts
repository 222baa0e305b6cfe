/** Types of fields, and how each of CTF's two languages spells them. */

export interface IntegerShape {
  kind: 'integer';
  bits: number;
  align: number;
  signed?: boolean;
  /** By default the trace's. */
  bigEndian?: boolean;
  /** Values 0, 1, 2 and so on have these labels. */
  labels?: string[];
  /** In CTF 2. With `default-clock-timestamp`, TSDL maps it to the clock. */
  role?: string;
  /** CTF 2 only. */
  reversed?: boolean;
}

/** A length is a number, or the name of an earlier member of the same structure, as is a tag. */
export type Shape =
  | IntegerShape
  | { kind: 'float'; bits: 32 | 64; align: number }
  | { kind: 'string'; length?: number | string }
  | { kind: 'array'; element: Shape; length: number | string }
  | { kind: 'struct'; align: number; members: [string, Shape][] }
  | { kind: 'variant'; tag: string; options: [string, Shape][] }
  // CTF 2 only:
  | { kind: 'leb128'; signed: boolean }
  | { kind: 'blob'; length: number | string }
  | { kind: 'optional'; tag: string; element: Shape };

export function alignOf(shape: Shape): number {
  if (shape.kind === 'struct') return Math.max(shape.align, ...shape.members.map(([, member]) => alignOf(member)));
  if (shape.kind === 'array') return alignOf(shape.element);
  if (shape.kind === 'variant' || shape.kind === 'optional') return 1;
  return 'align' in shape ? shape.align : 8;
}

function tsdlMember(name: string, shape: Shape): string {
  if (shape.kind === 'array') return tsdlMember(`${name}[${shape.length}]`, shape.element);
  if (shape.kind !== 'string' || shape.length === undefined) return `${tsdlOf(shape)} ${name};`;
  return `integer { size = 8; encoding = UTF8; } ${name}[${shape.length}];`;
}

export function tsdlOf(shape: Shape): string {
  const body = (members: [string, Shape][]) => `{\n${members.map((member) => tsdlMember(...member)).join('\n')}\n}`;
  switch (shape.kind) {
    case 'integer': {
      const { bits, align, signed = false, bigEndian, labels, role } = shape;
      const order = bigEndian === undefined ? '' : ` byte_order = ${bigEndian ? 'be' : 'le'};`;
      const map = role?.endsWith('clock-timestamp') ? ' map = clock.main.value;' : '';
      const integer = `integer { size = ${bits}; align = ${align}; signed = ${signed};${order}${map} }`;
      return labels ? `enum : ${integer} { ${labels.join(', ')} }` : integer;
    }
    case 'float':
      return `floating_point { ${shape.bits === 32 ? 'exp_dig = 8; mant_dig = 24' : 'exp_dig = 11; mant_dig = 53'}; align = ${shape.align}; }`;
    case 'string':
      return 'string';
    case 'struct':
      return `struct ${body(shape.members)} align(${shape.align})`;
    case 'variant':
      return `variant <${shape.tag}> ${body(shape.options)}`;
    default:
      throw new RangeError(`TSDL has no type for ${shape.kind}`);
  }
}

export function jsonOf(shape: Shape, traceIsBigEndian: boolean): object {
  const inner = (other: Shape) => jsonOf(other, traceIsBigEndian);
  const sized = (type: string, length: number | string) =>
    typeof length === 'number'
      ? { type: `static-length-${type}`, length }
      : { type: `dynamic-length-${type}`, 'length-field-location': { path: [length] } };
  const fixed = (type: string, length: number, alignment: number, bigEndian = traceIsBigEndian, reversed = false) => ({
    type: `fixed-length-${type}`,
    length,
    alignment,
    'byte-order': bigEndian ? 'big-endian' : 'little-endian',
    'bit-order': bigEndian === reversed ? 'first-to-last' : 'last-to-first',
  });
  switch (shape.kind) {
    case 'integer':
      return {
        ...fixed(`${shape.signed ? '' : 'un'}signed-integer`, shape.bits, shape.align, shape.bigEndian, shape.reversed),
        roles: shape.role && [shape.role],
        mappings: shape.labels && Object.fromEntries(shape.labels.map((label, i) => [label, [[i, i]]])),
      };
    case 'leb128':
      return { type: `variable-length-${shape.signed ? '' : 'un'}signed-integer` };
    case 'float':
      return fixed('floating-point-number', shape.bits, shape.align);
    case 'string':
      return shape.length === undefined ? { type: 'null-terminated-string' } : sized('string', shape.length);
    case 'blob':
      return sized('blob', shape.length);
    case 'array':
      return { ...sized('array', shape.length), 'element-field-class': inner(shape.element) };
    case 'struct': {
      const members = shape.members.map(([name, member]) => ({ name, 'field-class': inner(member) }));
      return { type: 'structure', 'minimum-alignment': shape.align, 'member-classes': members };
    }
    case 'variant': {
      const options = shape.options.map(([name, option], i) => ({
        name,
        'selector-field-ranges': [[i, i]],
        'field-class': inner(option),
      }));
      return { type: 'variant', 'selector-field-location': { path: [shape.tag] }, options };
    }
    case 'optional': {
      const selector = { 'selector-field-location': { path: [shape.tag] }, 'selector-field-ranges': [[1, 1]] };
      return { type: 'optional', ...selector, 'field-class': inner(shape.element) };
    }
  }
}

/** CTF 2's metadata, preamble included. A bigint is written with all its digits. */
export function jsonSequence(fragments: object[]): string {
  const marked = (_key: string, value: unknown) => (typeof value === 'bigint' ? `bigint:${value}` : value);
  return [{ type: 'preamble', version: 2 }, ...fragments]
    .map((fragment) => `\x1e${JSON.stringify(fragment, marked).replace(/"bigint:(-?\d+)"/g, '$1')}\n`)
    .join('');
}
