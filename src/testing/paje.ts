/** Writes Pajé, with SimGrid's ids and order of fields unless told otherwise. */

const ON_ENTITY = ['Time', 'Type', 'Container'];

const FIELDS = {
  DefineContainerType: ['Alias', 'Type', 'Name'],
  DefineVariableType: ['Alias', 'Type', 'Name'],
  DefineStateType: ['Alias', 'Type', 'Name'],
  DefineEventType: ['Alias', 'Type', 'Name'],
  DefineLinkType: ['Alias', 'Type', 'StartContainerType', 'EndContainerType', 'Name'],
  DefineEntityValue: ['Alias', 'Type', 'Name', 'Color'],
  CreateContainer: ['Time', 'Alias', 'Type', 'Container', 'Name'],
  DestroyContainer: ['Time', 'Type', 'Name'],
  SetVariable: [...ON_ENTITY, 'Value'],
  AddVariable: [...ON_ENTITY, 'Value'],
  SubVariable: [...ON_ENTITY, 'Value'],
  SetState: [...ON_ENTITY, 'Value'],
  PushState: [...ON_ENTITY, 'Value'],
  PopState: ON_ENTITY,
  ResetState: ON_ENTITY,
  StartLink: [...ON_ENTITY, 'Value', 'StartContainer', 'Key', 'Size'],
  EndLink: [...ON_ENTITY, 'Value', 'EndContainer', 'Key'],
  NewEvent: [...ON_ENTITY, 'Value'],
};

export type PajeKind = keyof typeof FIELDS;

const KINDS = Object.keys(FIELDS) as PajeKind[];
const TYPES: Record<string, string> = { Time: 'date', Size: 'int', Color: 'color' };

export interface PajeStyle {
  /** Writes each kind's fields last to first, under other ids. */
  reversed?: boolean;
  separator?: string;
}

/** Seconds, with nine decimals. */
export const pajeTime = (ns: number): string => `${Math.floor(ns / 1e9)}.${String(ns % 1e9).padStart(9, '0')}`;

export class PajeWriter {
  constructor(private readonly style: PajeStyle = {}) {}

  header(): string[] {
    return KINDS.flatMap((kind) => [
      `%EventDef Paje${kind} ${this.idOf(kind)}`,
      ...this.inOrder(FIELDS[kind]).map((field) => {
        return `%       ${field} ${TYPES[field] ?? (field === 'Value' && kind.endsWith('Variable') ? 'double' : 'string')}`;
      }),
      '%EndEventDef',
    ]);
  }

  /** The fields are in SimGrid's order, and a time is in nanoseconds. */
  line(kind: PajeKind, ...fields: (string | number)[]): string {
    const texts = fields.map((field, i) => {
      if (typeof field === 'number') return i === 0 && FIELDS[kind][0] === 'Time' ? pajeTime(field) : field;
      return /^\S+$/.test(field) ? field : `"${field}"`;
    });
    return [this.idOf(kind), ...this.inOrder(texts)].join(this.style.separator ?? ' ');
  }

  /** As SMPI starts: ranks `p0`, `p1`, … of type `MPI`, with states `S` and links `L`. */
  smpiPreamble(ranks: number): string[] {
    return [
      '#This file was generated using SimGrid-3.32.0',
      ...this.header(),
      this.line('DefineContainerType', 'MPI', '0', 'MPI'),
      this.line('DefineStateType', 'S', 'MPI', 'MPI_STATE'),
      this.line('DefineLinkType', 'L', '0', 'MPI', 'MPI', 'MPI_LINK'),
      ...Array.from({ length: ranks }, (_, rank) =>
        this.line('CreateContainer', 0, `p${rank}`, 'MPI', '0', `rank-${rank}`),
      ),
    ];
  }

  private idOf(kind: PajeKind): number {
    return this.style.reversed ? 100 - KINDS.indexOf(kind) : KINDS.indexOf(kind);
  }

  private inOrder<T>(fields: T[]): T[] {
    return this.style.reversed ? fields.toReversed() : fields;
  }
}
