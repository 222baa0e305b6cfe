import { FaultLog } from '../../model/diagnostics';
import { codeBody } from '../../model/link/body';
import { damagedLink, unseal } from '../../model/link/envelope';
import { BitReader, Overflow } from '../../model/link/rangeCoder';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { Assembly } from '../strobe/assembly';
import { checkLane } from '../strobe/checkLane';
import { ensure } from '../strobe/section';
import { parseHeader } from '../strobe/shapes';

function* unpack(data: Uint8Array): Task<Trace> {
  const bits = new BitReader(data);
  const { header, batches } = yield* codeBody(bits);
  ensure(bits.isAtEnd, 'it has more data than it uses');
  const spanCounts = batches.map(({ spans }) => spans.name.length);
  const assembly = new Assembly(parseHeader({ ...Object(header), spanCounts }), 'The link');
  const { eventClasses } = assembly.header;
  for (const [lane, batch] of batches.entries()) {
    const hasFields = batch.events.every((own) => own.fields.length === eventClasses[own.eventClass]?.fields.length);
    ensure(hasFields, 'an event is not of its kind');
    checkLane(batch, lane, assembly.bounds);
  }
  assembly.add({ firstLane: 0, batches });
  return assembly.finish(new FaultLog());
}

/** The trace in a link's payload. It passes the same checks as that of a .strobe file, or is refused whole. */
export function* readLink(payload: string): Task<Trace> {
  const data = unseal(payload);
  try {
    return yield* unpack(data);
  } catch (error) {
    if (error instanceof Overflow) throw new Error(`This link is refused: ${error.message}, Strobe's limit.`);
    throw damagedLink((error as Error).message);
  }
}
