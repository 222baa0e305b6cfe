/** Listings typed by hand, in which a tick is a nanosecond and stamps are given as times. */
import type { Trace } from '../../model/trace';
import { readTrace } from '../openHere';
import { written } from '../writtenTraces';

export const HEADERS = '#cell-listing 1\n#timebase 1000000000\n';

/**
 * From lines whose second column is a decimal time. An SPE's becomes a decrementer that passes zero at time 100, so
 * the listing keeps only the differences.
 */
export function typedListing(lines: string[], headers = ''): string {
  const records = lines.map((line) => {
    const [lane, time, ...rest] = line.split(' ');
    const stamp = lane.startsWith('spe') ? (100 - Number(time)) >>> 0 : Number(time);
    return `${lane} ${stamp.toString(16)} ${rest.join(' ')}\n`;
  });
  return HEADERS + headers + records.join('');
}

export const readListing = (listing: string): Promise<Trace> => readTrace({ 'run.cell': listing });

/** Context 1 on SPE 0 from 0 to `end`, with its first record pinned to time 0 by a record on each side. */
export const inOneRun = (lines: string[], end = 1000): string[] => [
  'kernel 0 - switch_in ctx=1 spe=0',
  'spe:1 0 - spe_start',
  'ppe:7 0 - trace_start',
  ...lines,
  `kernel ${end} - switch_out ctx=1 spe=0`,
];

export const throughStrobe = (trace: Trace): Promise<Trace> => readTrace(written(trace, 'strobe'));
