import { codeBody } from '../../model/link/body';
import { dataBytesIn, MOST_LINK_CHARACTERS, seal } from '../../model/link/envelope';
import { BitWriter, Overflow } from '../../model/link/rangeCoder';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { storedHeader } from '../strobe/writeStrobe';

/**
 * The payload that holds all of `trace`, exactly; or nothing, as soon as it is sure to be longer than `mostCharacters`.
 * `oddNs` are the times that were not rounded with the others.
 */
export function* writeLink(
  trace: Trace,
  mostCharacters = MOST_LINK_CHARACTERS,
  oddNs: number[] = [],
): Task<string | undefined> {
  const { spanCounts: _, ...header } = storedHeader(trace);
  const bits = new BitWriter(dataBytesIn(Math.min(mostCharacters, MOST_LINK_CHARACTERS)));
  try {
    yield* codeBody(bits, { header: JSON.parse(JSON.stringify(header)), batches: trace.batches, oddNs });
    return seal(bits.finish());
  } catch (error) {
    if (error instanceof Overflow) return undefined;
    throw error;
  }
}
