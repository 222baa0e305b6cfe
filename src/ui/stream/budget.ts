import { withStorage } from '../state/storage';

const STORED_AS = 'strobe.memoryBytes';
/** Browsers tell of no more than 8 GB, and some of none. */
export const DEFAULT_BUDGET_BYTES = 1e9 * Math.min(8, (navigator as { deviceMemory?: number }).deviceMemory ?? 8);
export const LEAST_BUDGET_BYTES = 1e5;

let chosen: number | undefined;

export function memoryBudget(): number {
  const bytes = chosen ?? Number(withStorage((storage) => storage.getItem(STORED_AS)));
  return bytes >= LEAST_BUDGET_BYTES ? bytes : DEFAULT_BUDGET_BYTES;
}

export function setMemoryBudget(bytes: number): void {
  chosen = bytes;
  withStorage((storage) => storage.setItem(STORED_AS, String(bytes)));
}
