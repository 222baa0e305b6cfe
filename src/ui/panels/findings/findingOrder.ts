/** How findings are ordered and named, wherever they are listed. */
import type { Finding, TraceInfo } from '../../../engine/api';
import type { TimeRange } from '../../../model/scope';

/** How far the trace can be trusted, and what the run is made of, come before what is wrong with it. */
const LEADING = ['loop', 'start-up', 'lost-events'];

export const inOrder = (findings: Finding[]): Finding[] =>
  findings.toSorted((a, b) => LEADING.indexOf(b.id) - LEADING.indexOf(a.id));

/** As `View.finding` has it. */
export function nameOf(finding: Finding, findings: Finding[]): string {
  const place = findings.filter(({ id }) => id === finding.id).indexOf(finding) + 1;
  return place > 1 ? `${finding.id}.${place}` : finding.id;
}

/** What a cost is a share of. */
export const wholeOf = ({ excerpt, cutOf }: TraceInfo, detectIn: TimeRange | undefined): string =>
  (excerpt ? excerpt.digest.within : detectIn) ? 'window' : cutOf ? 'cut' : 'run';
