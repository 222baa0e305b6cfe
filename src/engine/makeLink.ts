import { makeDigest, type RunStudy, type Seen, studyRun } from '../analysis/digest/makeDigest';
import type { Task } from '../model/task';
import type { Trace } from '../model/trace';
import type { Link, LinkChoice } from '../writers/link/choices';
import { fitLink } from '../writers/link/fitLink';

export interface LinkRequest extends LinkChoice {
  /** By default loops and findings are looked for afresh, without the user's overrides. */
  seen?: Seen;
}

/** A finding about more lanes than this is about none in particular. */
const FEW_LANES = 4;

/** The study is the slow part, and a dialog asks again with every choice. */
const STUDIES = new WeakMap<Trace, { key: string; study: RunStudy }>();

function* studyOnce(trace: Trace, seen?: Seen): Task<RunStudy> {
  const key = JSON.stringify(seen ?? null);
  const known = STUDIES.get(trace);
  const study = known?.key === key ? known.study : yield* studyRun(trace, seen);
  STUDIES.set(trace, { key, study });
  return study;
}

/** Joins the writer of links to the analyses that make a digest. */
export function* makeLink(trace: Trace, request: LinkRequest): Task<Link> {
  const findings = trace.timeAxis === 'none' ? [] : (yield* studyOnce(trace, request.seen)).findings;
  return yield* fitLink(trace, request, {
    *of(range, isBrief) {
      return yield* makeDigest(trace, yield* studyOnce(trace, request.seen), range, isBrief ? 'brief' : 'link');
    },
    lanes: findings.flatMap(({ view: { lanes = [] } }) => (lanes.length <= FEW_LANES ? lanes : [])).slice(0, FEW_LANES),
  });
}
