import { lacksLanes } from '../../model/excerptLimits';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { Finding } from '../findings/finding';
import { type FindingsRequest, findings } from '../findings/findings';
import { unpackFinding } from './findings';

/** An excerpt answers from its digest, so its edges can give rise to no finding. Missing lanes would, too. */
export function* runFindings(trace: Trace, request: FindingsRequest): Task<Finding[]> {
  if (!trace.excerpt) return lacksLanes(trace) ? [] : yield* findings(trace, request);
  return trace.excerpt.digest.findings.map((finding) => unpackFinding(finding, trace.durationNs));
}
