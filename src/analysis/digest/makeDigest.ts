import type { Digest } from '../../model/excerpt';
import { type Scope, scopeLanes, scopeRanges, type TimeRange } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import { isSleeper } from '../../model/sleepers';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { Finding } from '../findings/finding';
import type { Structure } from '../loops/structure';
import { hull } from '../phases/ranges';
import { overview } from '../shares/overview';
import type { Shares } from '../shares/shares';
import { traceInfo } from '../summary/traceInfo';
import { countsEachRank } from '../traffic/collectiveSizes';
import { pathPieces } from '../waits/pathPieces';
import { packFinding } from './findings';
import { packLoop } from './loops';
import { packOverview } from './overview';
import { packRange } from './ranges';
import { runFindings } from './runFindings';
import { runStructure } from './runStructure';

/** The loops as the sender has them on screen, with the scope that they were looked for in. */
export interface Seen {
  scope: Scope;
  structure: Structure;
  /** If they are at hand. */
  findings?: Finding[];
}

/** All that a digest is made from. It is the slow part, and serves for any range and size. */
export interface RunStudy extends Required<Seen> {
  shares: Shares;
}

/** `full` is for a file, `link` suits a link of 8,000 characters, and `brief` one that is short of room. */
const SIZES = {
  full: { columns: 2048, steps: 100_000, findings: 200, withAdvice: 200 },
  link: { columns: 256, steps: 200, findings: 8, withAdvice: 8 },
  brief: { columns: 64, steps: 16, findings: 3, withAdvice: 1 },
};

export type DigestSize = keyof typeof SIZES;

export function* studyRun(trace: Trace, seen?: Seen): Task<RunStudy> {
  const scope = seen?.scope ?? {};
  const structure = seen?.structure ?? (yield* stage(runStructure(trace, { scope }), 0, 0.3));
  const found = seen?.findings ?? (yield* stage(runFindings(trace, { scope, structure }), 0.3, 0.9));
  const lanes = trace.cell && scopeLanes(trace, {}).filter((lane) => !isSleeper(trace, lane));
  return { scope, structure, findings: found, shares: yield* stage(overview(trace, { lanes }), 0.9, 1) };
}

function* pathLane(trace: Trace, ns: number): Task<number | undefined> {
  if (trace.rankCount < 2) return undefined;
  const { lane, endNs } = yield* pathPieces(trace);
  return lane[firstAtLeast(endNs, ns)];
}

/** The digest for an excerpt of `range`. That of an excerpt is again of the whole run. */
export function* makeDigest(trace: Trace, study: RunStudy, range: TimeRange, size: DigestSize = 'link'): Task<Digest> {
  const most = SIZES[size];
  const earlier = trace.excerpt?.digest;
  const { spans, messages, collectives, counterSamples, events } = traceInfo(trace, []).counts;
  const { loops, reason } = study.structure;
  const searched = study.scope.ranges ? scopeRanges(trace, study.scope) : [];
  const within = earlier ? earlier.within : searched.length > 0 ? packRange(hull(searched)) : undefined;
  // Findings come most costly first.
  const kept = study.findings.slice(0, most.findings);
  const more = (earlier?.more ?? 0) + study.findings.length - kept.length;
  const path = yield* pathLane(trace, range.endNs);
  const eachRank = earlier ? earlier.eachRank : collectives > 0 && countsEachRank(trace);
  return {
    v: 1,
    counts: earlier?.counts ?? [spans, messages, collectives, counterSamples, events],
    ...packOverview(study.shares, most.columns),
    loops: loops.map((loop) => packLoop(loop, range, Math.ceil(most.steps / loops.length))),
    ...(within && { within }),
    ...(reason && { reason }),
    findings: kept.map((finding, i) =>
      packFinding(i < most.withAdvice ? finding : { ...finding, advice: undefined }, range),
    ),
    ...(more > 0 && { more }),
    ...(path !== undefined && { path }),
    ...(eachRank && { eachRank }),
    ...(earlier?.streamed && { streamed: true }),
  };
}
