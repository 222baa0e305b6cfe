/** Compiles what follows an event's header: its contexts and its payload. */
import { type EventField, NONE } from '../../../model/trace';
import type { EventType, IntegerType, StreamType, Whole } from '../schema';
import { Code, type Js, js, type Line } from './code';
import type { Header } from './headers';
import { type Integer, isWide } from './integers';
import { References } from './references';
import { type Decode, TOO_WIDE } from './runtime';
import { type Field, type Toolkit, Walker } from './walker';

/** With `wideAsText`, integers of over 53 bits are texts. */
export type FieldDetail = 'none' | 'fields' | 'wideAsText';

/** A field that every event of the class has. It is read only if one of its forms is sent to a register. */
export interface Offer {
  name: string;
  isContext: boolean;
  line: Line;
  /** As a number; one that `wraps` is negative from 2^63 on. */
  number?: Js;
  /** These two give rows of the `Texts`. */
  text?: Js;
  address?: Js;
}

export interface CompiledEvent<Chosen> {
  decode: Decode;
  /** If not `NONE`, the decoder only steps over so many bits, and need not be called. */
  skippedBits: number;
  /** The first is the event's position, which the decoder leaves to its caller. */
  fields: EventField[];
  chosen: Chosen;
}

const THREAD_CONTEXTS = ['tid', 'vtid'];

const wraps = ({ signed, bits }: IntegerType): boolean => !signed && bits === 64;

/** Labels for values as the field holds them: a range across 2^63 becomes two. */
function labelsOf(type: IntegerType): EventField['labels'] {
  const wrapped = (bound: Whole) => Number(BigInt(bound) - 2n ** 64n);
  const wrapsAt = (bound: Whole) => wraps(type) && BigInt(bound) >= 2n ** 63n;
  return type.labels?.flatMap(([least, most, label]): NonNullable<EventField['labels']> => {
    if (!wrapsAt(most)) return [[Number(least), Number(most), label]];
    if (wrapsAt(least)) return [[wrapped(least), wrapped(most), label]];
    return [
      [Number(least), 2 ** 63, label],
      [-(2 ** 63), wrapped(most), label],
    ];
  });
}

/** Gives the thread's field its role, and keeps contexts from hiding fields of the payload. */
function settleNames(fields: EventField[], contextCount: number): void {
  const [contexts, payload] = [fields.slice(1, contextCount), fields.slice(contextCount)];
  const numbered = (among: EventField[], name: string) => among.find((f) => f.name === name && f.type === 'number');
  const thread = THREAD_CONTEXTS.map((name) => numbered(contexts, name)).find(Boolean) ?? numbered(payload, 'perf_tid');
  if (thread) thread.role = 'thread';
  const taken = new Set(payload.map(({ name }) => name));
  for (const field of contexts) if (taken.has(field.name)) field.name = `context.${field.name}`;
}

/** `choose` adds to the lines of the offers that it wants. It throws a phrase if the class cannot be decoded. */
export function compileEvent<Chosen>(
  kit: Toolkit,
  stream: StreamType,
  header: Header,
  event: EventType,
  detail: FieldDetail,
  choose: (offers: Offer[]) => Chosen,
): CompiledEvent<Chosen> {
  const code = new Code(header.endAlign);
  const absences = code.emit();
  const fields: EventField[] = [{ name: 'offset', type: 'number', role: 'position' }];
  const offers: Offer[] = [];

  function keep({ name, mayBeAbsent }: Field, field: Omit<EventField, 'name'>, value: Js): void {
    if (detail === 'none') return;
    const slot = fields.push({ name, ...field }) - 1;
    const isText = field.type === 'text';
    if (mayBeAbsent) absences.push(js`f[${slot}]=${isText ? NONE : Number.NaN};`);
    code.emit(js`f[${slot}]=${isText ? js`t.field(${value})` : value};`);
  }

  function offer({ name, scope, mayBeAbsent }: Field, forms: Pick<Offer, 'number' | 'text' | 'address'>): void {
    if (!mayBeAbsent) offers.push({ name, isContext: scope !== 'payload', line: code.emit(), ...forms });
  }

  const spelled = ({ high, low }: Integer, { signed, base, labels }: Pick<IntegerType, 'signed' | 'base' | 'labels'>) =>
    js`t.single(${kit.tokens.numberOf({ kind: 'integer', signed, base, labels })},${high}|0,${low}|0)`;

  const walker = new Walker(kit, code, new References(header.references), {
    wantsArrays: detail !== 'none',
    integer(field, type, read) {
      const number = wraps(type) ? js`((${read.high}|0)*${2 ** 32}+${read.low})` : read.value;
      offer(field, { number, address: spelled(read, { signed: false, base: 16 }) });
      if (detail === 'none') return;
      if (isWide(type) && detail === 'wideAsText') return keep(field, { type: 'text' }, spelled(read, type));
      keep(field, { type: 'number', base: type.base, wraps: wraps(type) || undefined, labels: labelsOf(type) }, number);
      if (isWide(type)) code.emit(js`if(Math.abs(f[${fields.length - 1}])>=${2 ** 53})w[${TOO_WIDE}]=1;`);
    },
    float: (field, value) => keep(field, { type: 'number' }, value),
    text(field, type, row) {
      if (type.kind === 'string') offer(field, { text: row });
      keep(field, { type: 'text' }, row);
    },
  });
  walker.scope('commonContext', stream.commonContext);
  walker.scope('context', event.context);
  const contextCount = fields.length;
  walker.scope('payload', event.payload);
  settleNames(fields, contextCount);
  const chosen = choose(offers);
  const skippedBits = code.skippedBits ?? NONE;
  return { decode: kit.linker.link(code.finish()), skippedBits, fields, chosen };
}
