import { type ExcerptRequest, makeExcerpt } from '../analysis/digest/makeExcerpt';
import { coveredRange } from '../model/excerpt';
import type { Trace } from '../model/trace';
import { type TablesRequest, writeTables } from '../writers/tables/writeTables';
import { type WriteRequest as FileRequest, writeFiles } from '../writers/writeFiles';
import type { Writing } from '../writers/writing';

interface TraceRequest extends FileRequest, Omit<ExcerptRequest, 'range'> {
  /** For a `.strobe` file: it holds an excerpt of `range` in place of a cut. */
  excerpt?: boolean;
  /** For a `.strobe` file: the view to store, in the file's times. By default the trace's own, but a cut has none. */
  view?: string;
}

export type WriteRequest = TraceRequest | TablesRequest;

/** A writer cannot make an excerpt, since the digest takes analyses. */
export function* writeTrace(trace: Trace, request: WriteRequest): Writing {
  if (request.format === 'tables') return yield* writeTables(trace, request);
  const { format, range, excerpt, size = 'full' } = request;
  const movesTimes = range && !excerpt && (range.startNs > 0 || range.endNs < trace.durationNs);
  const view = (request.view ?? (movesTimes ? undefined : trace.view)) || undefined;
  if (format === 'strobe' && excerpt && range) {
    const part = yield* makeExcerpt(trace, { ...request, range, size });
    yield* writeFiles({ ...part, view }, { ...request, range: undefined });
  } else if (format !== 'strobe' && trace.excerpt) {
    // No other format can say that the rest of the run is missing.
    yield* writeFiles(trace, { ...request, range: range ?? coveredRange(trace) });
  } else yield* writeFiles({ ...trace, view }, request);
}
