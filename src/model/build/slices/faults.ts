import type { Fault } from '../../diagnostics';

export const SLICES_OVERLAP: Fault = {
  code: 'slices-overlap',
  one: 'A slice overlaps another without lying inside it; it is kept whole, in another row',
  many: '# slices overlap others without lying inside them; they are kept whole, in other rows',
};

export const ASYNC_NEVER_BEGUN: Fault = {
  code: 'async-never-begun',
  one: 'An async slice ends but never began; that record was dropped',
  many: '# async slices end but never began; those records were dropped',
};

export const TIMES_FAR_APART: Fault = {
  code: 'times-far-apart',
  one: 'The records are over 104 days apart, so times are rounded. Some may be stamped 0, or not in microseconds',
};
