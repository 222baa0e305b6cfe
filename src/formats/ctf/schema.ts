/** What a trace's metadata says, in one form for CTF 1.8 and CTF 2. Sizes and alignments are in bits. */

/** A row of `Schema.types`. Types refer to each other so, and an alias is never expanded. */
export type TypeId = number;

/** In the order in which they are decoded. */
export const SCOPES = ['packetHeader', 'packetContext', 'header', 'commonContext', 'context', 'payload'] as const;

export type Scope = (typeof SCOPES)[number];

export type Role =
  | 'magic'
  | 'uuid'
  | 'streamClass'
  | 'streamId'
  | 'packetBits'
  | 'contentBits'
  | 'time'
  | 'endTime'
  | 'discarded'
  | 'sequence'
  | 'eventClass';

/** In decimal digits if a float64 would round it. */
export type Whole = number | string;

export type Range = [least: Whole, most: Whole];

export const wholeOf = (value: bigint): Whole => (Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`);

/** An earlier field. With neither `origin` nor `up`, it is sought from the innermost structure outwards. */
export interface Reference {
  path: string[];
  origin?: Scope | 'env';
  /** How many structures above the innermost one the path starts. */
  up?: number;
}

export interface Bits {
  align: number;
  bits: number;
  /** By default the trace's. */
  bigEndian?: boolean;
  /** The bits come in the other order than is usual for the byte order. */
  reversed?: boolean;
}

export interface IntegerType extends Bits {
  kind: 'integer';
  signed: boolean;
  /** LEB128, of at most `bits` bits. */
  variable?: boolean;
  base?: 2 | 8 | 16;
  labels?: [...Range, label: string][];
  roles?: Role[];
  /** TSDL only: an array of these is a text. */
  isCharacter?: boolean;
  /** TSDL only: the clock that it is a value of. */
  clock?: string;
}

export interface FloatType extends Bits {
  kind: 'float';
}

export const ENCODINGS = ['utf-8', 'utf-16le', 'utf-16be', 'utf-32le', 'utf-32be'] as const;

export interface StringType {
  kind: 'string';
  align: number;
  /** A row of `ENCODINGS`. */
  encoding: number;
  /** In bytes. Without it, the text ends with a NUL. */
  length?: number | Reference;
}

export interface BlobType {
  kind: 'blob';
  align: number;
  length: number | Reference;
  roles?: Role[];
}

export interface ArrayType {
  kind: 'array';
  align: number;
  element: TypeId;
  length: number | Reference;
}

export type Member = [name: string, type: TypeId];

export interface StructType {
  kind: 'struct';
  align: number;
  members: Member[];
}

export interface VariantType {
  kind: 'variant';
  align: 1;
  selector?: Reference;
  /** An option without ranges is chosen by the selector's label of the same name. */
  options: { name: string; type: TypeId; ranges?: Range[] }[];
  /** No option need be chosen. */
  optional?: boolean;
}

export type FieldType = IntegerType | FloatType | StringType | BlobType | ArrayType | StructType | VariantType;

export interface Clock {
  hertz: bigint;
  /** Cycles from the origin to the clock's zero. */
  offset: bigint;
  /** LTTng puts the id of the boot here. */
  uuid?: string;
}

export const PLAIN_CLOCK: Clock = { hertz: 1_000_000_000n, offset: 0n };

export interface EventType {
  id: number;
  name: string;
  context?: TypeId;
  payload?: TypeId;
}

export interface StreamType {
  id: number;
  clock: Clock;
  packetContext?: TypeId;
  header?: TypeId;
  commonContext?: TypeId;
  /** `EventType[]` as JSON. */
  events: string;
}

/** The two large tables are texts: those are posted to a worker at the speed of a copy, and most rows are never used. */
export interface Schema {
  version: 1 | 2;
  bigEndian: boolean;
  /** 32 hexadecimal digits. */
  uuid?: string;
  env: Map<string, string | number>;
  /** One `FieldType` a line, as JSON. */
  types: string;
  packetHeader?: TypeId;
  streams: StreamType[];
}

export const MOST_DEPTH = 64;
/** With aliases expanded, and with a variant's options and ranges. All headers are compiled, used or not. */
export const MOST_HEADER_FIELDS = 256;
export const MOST_EVENT_FIELDS = 4096;
export const MOST_ALIGN = 2 ** 20;

/** Looks types up, and parses each on its first use. */
export function typeReader({ types }: Schema): (id: TypeId) => FieldType {
  const lines = types.split('\n');
  const parsed = new Map<TypeId, FieldType>();
  return (id) => {
    if (!parsed.has(id)) parsed.set(id, JSON.parse(lines[id]));
    return parsed.get(id) as FieldType;
  };
}
