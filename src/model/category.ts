/** What time is spent on. The order is the legend's, and the stacking order of the overview. */
export const CATEGORIES = [
  'compute',
  'system',
  'p2p',
  'wait',
  'lock',
  'collective',
  'io',
  'dma',
  'overhead',
  'interrupt',
  'runnable',
  'blocked',
  'idle',
  'unknown',
] as const;

export type Category = (typeof CATEGORIES)[number];

/** The code of computation, as `categoryCodes` gives it. */
export const COMPUTE = CATEGORIES.indexOf('compute');

/** The categories up to this one say which code a lane is in, but not that it is on a CPU. */
export const SYSTEM = CATEGORIES.indexOf('system');

export const CATEGORY_LABELS: Record<Category, string> = {
  compute: 'Compute',
  system: 'System call',
  p2p: 'Point-to-point',
  wait: 'Wait',
  lock: 'Lock',
  collective: 'Collective',
  io: 'I/O',
  dma: 'Transfer',
  overhead: 'Overhead',
  interrupt: 'Interrupt',
  runnable: 'Runnable',
  blocked: 'Blocked',
  idle: 'Idle',
  unknown: 'Other',
};

const CELL_LABELS: Record<Category, string> = {
  ...CATEGORY_LABELS,
  system: 'Set-up',
  p2p: 'Mailbox',
  wait: 'DMA wait',
  io: 'DaCS',
  dma: 'DMA pending',
  runnable: 'Switched out',
};

/** A kernel's log, which has no timebase, does not say what a context does on its SPE. */
const SWITCH_LABELS = { ...CELL_LABELS, compute: 'On an SPE' };

/** In the words of the machine that a trace is of. */
export const categoryLabels = ({ cell }: { cell?: { timebaseHz?: number } }): Record<Category, string> =>
  !cell ? CATEGORY_LABELS : cell.timebaseHz ? CELL_LABELS : SWITCH_LABELS;

/** Each name's place in `CATEGORIES`, for hot loops. */
export function categoryCodes(names: readonly { category: Category }[]): Uint8Array {
  return Uint8Array.from(names, ({ category }) => CATEGORIES.indexOf(category));
}
