/** The `%EventDef` blocks, which give each kind of line its id and the order of its fields. */
import { NONE } from '../../model/trace';

const ON_ENTITY = ['time', 'type', 'container'] as const;
const WITH_VALUE = [...ON_ENTITY, 'value'] as const;

/** The fields that each kind cannot do without. */
const NEEDS = {
  DefineContainerType: ['name'],
  DefineStateType: ['name'],
  DefineEventType: ['name'],
  DefineVariableType: ['name'],
  DefineLinkType: ['name'],
  DefineEntityValue: ['name', 'type'],
  CreateContainer: ['time', 'name', 'type', 'container'],
  DestroyContainer: ['time', 'name'],
  SetState: WITH_VALUE,
  PushState: WITH_VALUE,
  PopState: ON_ENTITY,
  ResetState: ON_ENTITY,
  NewEvent: WITH_VALUE,
  SetVariable: WITH_VALUE,
  AddVariable: WITH_VALUE,
  SubVariable: WITH_VALUE,
  StartLink: [...ON_ENTITY, 'peer', 'key'],
  EndLink: [...ON_ENTITY, 'peer', 'key'],
} as const;

export type EventKind = keyof typeof NEEDS;

/** The literal, which unlike a copy posted to a worker is compared by its address. */
export const kindNamed = (name: string): EventKind | undefined =>
  (Object.keys(NEEDS) as EventKind[]).find((kind) => kind.toLowerCase() === name.toLowerCase());

const FIELD_NAMES = {
  time: /^time$/i,
  name: /^name$/i,
  alias: /^alias$/i,
  type: /^(container|entity)?type$/i,
  container: /^container$/i,
  value: /^value$/i,
  /** The container at this end of a link. */
  peer: /^(start|source|end|dest)container$/i,
  key: /^key$/i,
  size: /^size$/i,
  file: /^(fname|file(name)?)$/i,
  line: /^(line(number)?|lnumber)$/i,
};

type FieldName = keyof typeof FIELD_NAMES;

/** A field is its place in the line, from 1, or `NONE`. */
export interface EventDef extends Record<FieldName, number> {
  kind: EventKind;
  /** How many fields a line must have, with its id. */
  least: number;
  /** The fields that are not Pajé's own. */
  extras: { name: string; place: number; isNumber: boolean }[];
}

export interface DeclaredField {
  name: string;
  type: string;
}

export function eventDef(kindName: string, fields: DeclaredField[]): EventDef | undefined {
  const kind = kindNamed(kindName.replace(/^paje/i, ''));
  if (!kind) return undefined;
  const placeOf = (pattern: RegExp) => fields.findIndex(({ name }) => pattern.test(name)) + 1 || NONE;
  const entries = Object.entries(FIELD_NAMES).map(([field, pattern]) => [field, placeOf(pattern)]);
  const places: Record<FieldName, number> = Object.fromEntries(entries);
  const needed = NEEDS[kind].map((field) => places[field]);
  if (needed.includes(NONE)) return undefined;
  const extras = fields
    .map(({ name, type }, i) => ({ name, place: i + 1, isNumber: /^(int|double|date)$/i.test(type) }))
    .filter(({ place }) => !needed.includes(place));
  return { kind, least: Math.max(...needed) + 1, extras, ...places };
}
