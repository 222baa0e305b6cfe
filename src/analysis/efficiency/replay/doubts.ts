/** What the trace lacks for a replay. */
import { bareName } from '../../../model/mpi';
import { counted, formatCount, formatShare } from '../../../model/quantities';
import type { TimeRange } from '../../../model/scope';
import type { Name, Trace } from '../../../model/trace';
import type { Calls } from './calls';
import type { Graph } from './graph';

/** Any cut has a few records without their partner, and a few change little. */
const NOTABLE_RECORDS = 0.02;
/** As a share of the ranks' time: this much could move from transfer to serialisation. */
const NOTABLE_TIME = 0.01;
/** With more of the records, or of the time in MPI, in doubt, a split would be a guess. */
const HOPELESS = 0.5;

/** Whether a call waits for another rank whenever it takes long. A wait may only be completing a send. */
function needsRecord({ text, category }: Name, hasMessages: boolean): boolean {
  const bare = bareName(text);
  if (category === 'collective') return !bare.startsWith('i');
  return /^(m?recv|sendrecv|win_(fence|wait|start|lock))/.test(bare) || (!hasMessages && /^(wait|s?send$)/.test(bare));
}

/** What the doubts rest on, summed over the pieces of a replay. */
export class Evidence {
  readonly records: Graph['records'] = { all: 0, unmatched: 0, rootless: 0, onThreads: 0, reversed: 0 };
  broken = 0;
  /** By name, the time in calls that need a record and have none; and the time in all calls, and of all ranks. */
  readonly nameNs: Float64Array;
  mpiNs = 0;
  laneNs = 0;

  constructor(private readonly trace: Trace) {
    this.nameNs = new Float64Array(trace.names.length);
  }

  add(calls: Calls, graph: Graph, broken: number, range: TimeRange): void {
    const { trace, nameNs, records } = this;
    const hasMessages = calls.lanes.some((lane) => trace.batches[lane].sent.peer.length > 0);
    const needs = Uint8Array.from(trace.names, (name) => Number(needsRecord(name, hasMessages)));
    for (let call = 0; call < graph.callCount; call++) {
      const ns = Math.min(range.endNs, calls.endNs[call]) - Math.max(range.startNs, calls.startNs[call]);
      this.mpiNs += ns;
      // A call that the range or the trace cuts short holds nothing up within it.
      const isCut = calls.endNs[call] >= range.endNs;
      if (needs[calls.name[call]] === 1 && graph.isKnown[call] === 0 && !isCut) nameNs[calls.name[call]] += ns;
    }
    for (const key of Object.keys(records) as (keyof typeof records)[]) records[key] += graph.records[key];
    this.broken += broken;
    this.laneNs += (range.endNs - range.startNs) * calls.lanes.length;
  }
}

export function doubtsOf(trace: Trace, { records, broken, nameNs, mpiNs, laneNs }: Evidence) {
  const { all, unmatched, rootless, onThreads, reversed } = records;
  const doubts: string[] = [];
  const note = (count: number, what: string) => {
    if (count > NOTABLE_RECORDS * all)
      doubts.push(`${formatCount(count)} of ${formatCount(all)} messages and collective calls ${what}.`);
  };
  note(unmatched, 'lack a partner in the trace');
  note(rootless, 'are broadcasts or reduces that do not name their root');
  note(onThreads, 'belong to threads other than the main one, which are not replayed');
  if (broken > 0)
    doubts.push(`The records contradict each other: ${counted(broken, 'wait')} in a circle had to be left out.`);
  const unknownNs = nameNs.reduce((sum, ns) => sum + ns, 0);
  const isNotable = unknownNs > NOTABLE_TIME * laneNs;
  if (isNotable) {
    const worst = nameNs.reduce((best, ns, name) => (ns > nameNs[best] ? name : best), 0);
    const part = `${formatShare(unknownNs / mpiNs)} of the time in MPI, chiefly in ${trace.names[worst].text}`;
    doubts.push(`For ${part}, no record says whom the call waited for.`);
  }
  const lacksRecords = doubts.length > 0;
  note(reversed, 'end before their cause, so the clocks disagree: align them');
  return {
    doubts,
    lacksRecords,
    isHopeless: unmatched + rootless + onThreads > HOPELESS * all || (isNotable && unknownNs > HOPELESS * mpiNs),
  };
}
