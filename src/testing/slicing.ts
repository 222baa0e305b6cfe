/** Runs little programs through the slicer. */
import type { PredictionSettings, Refusal, SourceFile } from '../model/prediction';
import type { Program, ScalarType, Value } from '../slicer/ir/program';
import { SCALAR_BYTES } from '../slicer/ir/program';
import type { Routine } from '../slicer/ir/routine';
import { lowerSources } from '../slicer/languages';
import { MPI_CONSTANTS } from '../slicer/mpi/interface';
import { type Outcome, predict } from '../slicer/predict';
import { Refused } from '../slicer/refusal';
import { runProgram } from '../slicer/runProgram';

/** Or their texts by name. */
type Sources = SourceFile[] | Record<string, string>;

const DATATYPES: Record<ScalarType, string> = {
  i8: 'CHAR SIGNED_CHAR INT8_T INTEGER1',
  u8: 'BYTE UNSIGNED_CHAR UINT8_T CHARACTER',
  i16: 'SHORT INT16_T INTEGER2',
  u16: 'UNSIGNED_SHORT UINT16_T',
  i32: 'INT INT32_T INTEGER INTEGER4 LOGICAL',
  u32: 'UNSIGNED UINT32_T',
  i64: 'LONG LONG_LONG INT64_T INTEGER8',
  u64: 'UNSIGNED_LONG UNSIGNED_LONG_LONG UINT64_T',
  f32: 'FLOAT REAL REAL4',
  f64: 'DOUBLE DOUBLE_PRECISION REAL8',
  ptr: '',
};

function typeOf(datatype: number): ScalarType {
  const isNamed = (name: string): boolean => MPI_CONSTANTS.get(`MPI_${name}`) === datatype;
  const found = Object.entries(DATATYPES).find(([, names]) => names.split(' ').some(isNamed));
  if (!found) throw new TypeError(`sentValues cannot read datatype ${datatype}`);
  return found[0] as ScalarType;
}

function filesOf(sources: Sources): SourceFile[] {
  return Array.isArray(sources) ? sources : Object.entries(sources).map(([path, text]) => ({ path, text }));
}

export function settingsOf(settings: Partial<PredictionSettings> = {}): PredictionSettings {
  return { ranks: 1, args: [], defines: [], includeFolders: [], pins: [], maxMemoryBytes: 2 ** 26, ...settings };
}

function succeeded(outcome: Outcome): Exclude<Outcome, { refusal: Refusal }> {
  if (!('refusal' in outcome)) return outcome;
  const { kind, message, places } = outcome.refusal;
  throw new Refused(kind, message, places);
}

/** Throws `Refused` if it is. */
export function predicted(sources: Sources, settings?: Partial<PredictionSettings>): ReturnType<typeof succeeded> {
  return succeeded(predict(filesOf(sources), settingsOf(settings)));
}

export function refused(sources: Sources, settings?: Partial<PredictionSettings>): Refusal {
  const outcome = predict(filesOf(sources), settingsOf(settings));
  if ('refusal' in outcome) return outcome.refusal;
  throw new Error('the program was not refused');
}

function replaceSends(program: Program, run: Routine['run']): Program {
  const { procedures, withWhole } = program;
  for (const statement of procedures.flatMap(({ body }) => body)) {
    if (statement.kind !== 'library' || statement.routine.name !== 'MPI_Send') continue;
    const [buffer, ...envelope] = statement.routine.parameters;
    const parameters = [{ ...buffer, role: 'in' as const }, ...envelope];
    statement.routine = { name: 'MPI_Send', parameters, communicates: true, run };
  }
  return { ...program, withWhole: withWhole && ((block) => replaceSends(withWhole(block), run)) };
}

/** All that a program passes to `MPI_Send`, which goes nowhere. Throws `Refused` if it is. */
export function sentValues(sources: Sources, settings?: Partial<PredictionSettings>): Value[] {
  const lowered = lowerSources(filesOf(sources), settingsOf(settings));
  let values: Value[] = [];
  const program = replaceSends(lowered, ({ memory }, buffer: number, count: number, datatype: number) => {
    const type = typeOf(datatype);
    for (let index = 0; index < count; index++) values.push(memory.load(type, buffer + index * SCALAR_BYTES[type]));
    return undefined;
  });
  const startOver = ({ stage }: { stage: string; steps: number }): void => {
    if (stage === 'slicing') values = [];
  };
  succeeded(runProgram(program, filesOf(sources), settingsOf(settings), startOver));
  return values;
}
