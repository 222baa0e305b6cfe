import { type ExcerptChoice, excerptOf, excerptWindow } from '../../model/cut/excerptOf';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { type DigestSize, makeDigest, type RunStudy, type Seen, studyRun } from './makeDigest';

export interface ExcerptRequest extends ExcerptChoice {
  /** By default loops are found afresh, without the user's overrides. */
  seen?: Seen;
  size?: DigestSize;
}

/** An excerpt with its digest. Whoever tries several ranges, lanes or sizes makes the `study` once and passes it. */
export function* makeExcerpt(trace: Trace, request: ExcerptRequest, study?: RunStudy): Task<Trace> {
  if (trace.timeAxis === 'none') return trace;
  const range = excerptWindow(trace, request.range);
  const known = study ?? (yield* stage(studyRun(trace, request.seen), 0, 0.8));
  const digest = yield* stage(makeDigest(trace, known, range, request.size), 0.8, 0.9);
  return yield* stage(excerptOf(trace, request, digest), 0.9, 1);
}
