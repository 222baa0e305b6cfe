/** Each process decodes a stretch of the input, and then hands every record to the process that builds its lane. */
import { readerOf } from '../../formats/registry';
import { HEAD_BYTES, type ReadExtent } from '../../io/source';
import type { LaneRun } from '../../model/build/laneLog';
import { type PartRecords, TableSink } from '../../model/build/tableSink';
import type { TraceBuilder } from '../../model/build/traceBuilder';
import { ownerOf } from '../../model/lanes';
import { pushTo } from '../../model/lists';
import type { PlannedLane } from '../../model/sink';
import { LaneTotals } from './laneTotals';
import { packedRefusal, type SharedPlan } from './planShares';
import { type Team, takerOf } from './team';

/** Large, since every process hears what each part defines. */
const MOST_PART_BYTES = 1 << 25;
const LEAST_PARTS_PER_PROCESS = 4;

/** What all are told of one process's parts. */
interface Survey {
  /** Tells whether all were given the same input. */
  input: string;
  parts: Omit<PartRecords, 'runs'>[];
  /** Of each lane that it has records of: the lane, their weight, and their first and last time. */
  lanes: Float64Array;
}

const LANE_FACTS = 4;

async function readStretch({ plan, run }: SharedPlan, { index, size }: Team, read: ReadExtent): Promise<PartRecords[]> {
  const { layout, context, storedBytes: total } = plan;
  const [reader, sink] = [await readerOf(layout.format), new TableSink(layout.lanes.length)];
  await reader.prepare?.(context);
  const partBytes = Math.min(MOST_PART_BYTES, Math.ceil(total / (LEAST_PARTS_PER_PROCESS * size)));
  const parts: PartRecords[] = [];
  let [before, inSink] = [0, 0];
  for await (const { piece, label } of plan.parts(partBytes)) {
    const { content, offset, storedBytes } = piece;
    const isInMemory = content instanceof Uint8Array;
    if (isInMemory && offset + content.length > HEAD_BYTES) throw packedRefusal(`A file of ${run}`, 'gzip');
    const isOwn = takerOf(before, storedBytes, total, size) === index;
    before += storedBytes;
    if (!isOwn) continue;
    reader.read(context, label, isInMemory ? content : await read(content), sink);
    inSink += storedBytes;
    if (inSink < partBytes) continue;
    parts.push(sink.finishPart());
    inSink = 0;
  }
  return [...parts, sink.finishPart()];
}

function surveyOf({ plan }: SharedPlan, parts: PartRecords[]): Survey {
  const { title, lanes } = plan.layout;
  const own = new LaneTotals(lanes.length);
  for (const { runs } of parts) for (const run of runs) own.add(run.lane, run.numbers.length, run.minNs, run.maxNs);
  return {
    input: `${title}, ${plan.storedBytes} bytes`,
    parts: parts.map(({ runs, ...rest }) => rest),
    lanes: Float64Array.from(
      own.lanes().flatMap((lane) => [lane, own.weights[lane], own.minNs[lane], own.maxNs[lane]]),
    ),
  };
}

/** A rank keeps its threads, since its messages and collectives are numbered across them. */
function dealLanes(lanes: PlannedLane[], weights: Float64Array, size: number): Int32Array {
  const ofOwner = new Float64Array(lanes.length);
  for (const lane of lanes.keys()) ofOwner[ownerOf(lanes, lane)] += weights[lane];
  const total = ofOwner.reduce((sum, weight) => sum + weight, 0);
  const takers = new Int32Array(lanes.length);
  let before = 0;
  for (const lane of lanes.keys()) {
    const owner = ownerOf(lanes, lane);
    takers[lane] = owner === lane ? takerOf(before, ofOwner[lane], total, size) : takers[owner];
    before += ofOwner[lane];
  }
  return takers;
}

/** Gives the builder all definitions, every lane's extent, and the records of this process's lanes. Returns who has each lane. */
export async function readShare(
  shared: SharedPlan,
  builder: TraceBuilder,
  team: Team,
  read: ReadExtent,
): Promise<Int32Array> {
  const { lanes } = shared.plan.layout;
  const parts = await readStretch(shared, team, read);
  const surveys = await team.tellAll(surveyOf(shared, parts));
  const other = surveys.find(({ input }) => input !== surveys[0].input);
  if (other) {
    throw new Error(
      `The processes were given different traces (${surveys[0].input}; ${other.input}). Add --alone if each is to export its own.`,
    );
  }
  const all = new LaneTotals(lanes.length);
  for (const { lanes: facts } of surveys) {
    for (let at = 0; at < facts.length; at += LANE_FACTS)
      all.add(facts[at], facts[at + 1], facts[at + 2], facts[at + 3]);
  }
  const takers = dealLanes(lanes, all.weights, team.size);

  const outgoing = surveys.map((): { part: number; runs: LaneRun[] }[] => []);
  for (const [part, { runs }] of parts.entries()) {
    const byTaker = new Map<number, LaneRun[]>();
    for (const run of runs) pushTo(byTaker, takers[run.lane], run);
    for (const [taker, runs] of byTaker) outgoing[taker].push({ part, runs });
  }
  const incoming = await team.swap(outgoing);
  // All parts in the order of the input, so that names get the numbers that one process would give them.
  for (const [sender, survey] of surveys.entries()) {
    const runsOfPart = new Map(incoming[sender].map(({ part, runs }) => [part, runs]));
    for (const [part, rest] of survey.parts.entries()) builder.addPart({ ...rest, runs: runsOfPart.get(part) ?? [] });
  }
  builder.addPart(all.extentsWhere((lane) => takers[lane] !== team.index));
  return takers;
}
