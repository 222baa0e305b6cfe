import { INQUIRIES } from './inquiries';
import { NUMBER_FUNCTIONS } from './numbers';
import { REARRANGEMENTS } from './rearrangements';
import { REDUCTIONS } from './reductions';
import { STRING_FUNCTIONS } from './strings';
import { SUBROUTINES, SYSTEM_FUNCTIONS } from './system';

export const INTRINSIC_FUNCTIONS = new Map([
  ...NUMBER_FUNCTIONS,
  ...INQUIRIES,
  ...REDUCTIONS,
  ...REARRANGEMENTS,
  ...STRING_FUNCTIONS,
  ...SYSTEM_FUNCTIONS,
]);

export const INTRINSIC_SUBROUTINES = new Map(SUBROUTINES);
