/** The pieces from which the run-time routines are declared. */
import { savedBytes } from '../../../model/sourceText';
import type { ScalarType } from '../../ir/program';
import type { Parameter, Routine } from '../../ir/routine';
import type { Rank } from '../../run/rank';

export const value = (type: ScalarType = 'i32'): Parameter => ({ role: 'value', type });

/** A string, as the parameter at `position` and its length after it. */
export function text(position: number, role: 'in' | 'out' | 'inOut' = 'in'): Parameter[] {
  return [{ role, type: 'ptr', bytes: (constants) => constants[position + 1] }, value()];
}

/** For a routine whose arguments are all plain numbers. */
export function routine(
  name: string,
  parameters: Parameter[],
  traits: Partial<Routine>,
  run: (rank: Rank, ...values: number[]) => ReturnType<Routine['run']>,
): Routine {
  return { name, parameters, ...traits, run };
}

/** One character for each byte, so that any bytes survive. */
export function fromBytes(bytes: Uint8Array): string {
  let result = '';
  for (let start = 0; start < bytes.length; start += 4096) {
    result += String.fromCharCode(...bytes.subarray(start, start + 4096));
  }
  return result;
}

export const asBytes = (unicode: string): string => fromBytes(savedBytes(unicode));

export const readText = (rank: Rank, address: number, length: number): string =>
  fromBytes(rank.memory.bytes(address, length));

/** Cut or padded with blanks to the length. An output that is not live has no address. */
export function writeText(rank: Rank, address: number, length: number, contents: string): void {
  if (address <= 0) return;
  const bytes = new Uint8Array(length).fill(32);
  for (let index = Math.min(length, contents.length) - 1; index >= 0; index--)
    bytes[index] = contents.charCodeAt(index);
  rank.memory.write(address, bytes);
}
