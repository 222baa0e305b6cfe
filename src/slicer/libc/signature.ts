import type { ScalarType } from '../ir/program';
import type { Parameter, Routine } from '../ir/routine';

export const value = (type: ScalarType): Parameter => ({ role: 'value', type });

export const INT = value('i32');
export const LONG = value('i64');
export const SIZE = value('u64');
export const TEXT: Parameter = { role: 'in', type: 'ptr' };

/** It may be filled only in part. */
export const BUFFER: Parameter = { role: 'out', type: 'ptr' };

export const pointer = (role: Parameter['role'], bytes: number): Parameter => ({
  role,
  type: 'ptr',
  bytes: () => bytes,
});

export function routine(
  name: string,
  returns: ScalarType | undefined,
  parameters: Parameter[],
  run: Routine['run'],
  traits: Partial<Routine> = {},
): Routine {
  return { name, returns, parameters, run, ...traits };
}
