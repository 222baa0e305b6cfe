import { type ExcerptRequest, makeExcerpt } from '../analysis/digest/makeExcerpt';
import { coveredRange } from '../model/excerpt';
import type { Trace } from '../model/trace';
import { type WriteRequest as FileRequest, writeFiles } from '../writers/writeFiles';
import type { Writing } from '../writers/writing';

export interface WriteRequest extends FileRequest, Omit<ExcerptRequest, 'range'> {
  /** For a `.strobe` file: it holds an excerpt of `range` in place of a cut. */
  excerpt?: boolean;
}

/** A writer cannot make an excerpt, since the digest takes analyses. */
export function* writeTrace(trace: Trace, request: WriteRequest): Writing {
  const { format, range, excerpt, size = 'full' } = request;
  if (format === 'strobe' && excerpt && range) {
    const part = yield* makeExcerpt(trace, { ...request, range, size });
    yield* writeFiles(part, { ...request, range: undefined });
  } else if (format !== 'strobe' && trace.excerpt) {
    // No other format can say that the rest of the run is missing.
    yield* writeFiles(trace, { ...request, range: range ?? coveredRange(trace) });
  } else yield* writeFiles(trace, request);
}
