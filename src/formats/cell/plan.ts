/** Turns a recording into lanes, the table of runs, and parts for the workers. */
import { CELL_STATES, type CellRun, type CellTable } from '../../model/cell';
import type { Bounds } from '../../model/clocks/offsets';
import type { Place } from '../../model/diagnostics';
import type { PlannedLane } from '../../model/sink';
import { NONE } from '../../model/trace';
import type { Plan } from '../reader';
import type { Actor, Recording } from './recording';
import { type CellContext, nsOfTicks, type PlacedStay } from './rows';
import type { Stay } from './stays';
import { STAY } from './tape';

export const CELL_FORMAT = 'cell-pdt';

export type CellPlan = Plan<CellContext, null>;

/** What differs between a listing and a kernel's log. */
export interface Origin {
  title: string;
  creator?: string;
  /** The rate of the recording's ticks, and the stamp from which they count. */
  hz: number;
  baseTicks: bigint;
  /** The machine has at least this many. */
  spes: number;
  usedTags: number;
  /** By run. */
  bounds?: Bounds;
  facts: Omit<CellTable, 'runs'>;
  placeOf(stay: Stay): Place;
}

function planLanes(actors: Actor[], stays: Stay[], speCount: number) {
  const lanes: PlannedLane[] = [];
  const add = (lane: Omit<PlannedLane, 'clock' | 'rank' | 'job'>) =>
    lanes.push({ ...lane, clock: 0, rank: NONE, job: 0 }) - 1;
  const laneOfActor = actors.map(() => NONE);
  const ofKind = (...kinds: Actor['kind'][]) =>
    kinds.flatMap((kind) =>
      [...actors.entries()].filter(([, actor]) => actor.kind === kind).sort(([, a], [, b]) => a.id - b.id),
    );

  const onPpe = ofKind('thread', 'kernel');
  let parent = onPpe.length > 0 ? add({ key: 'ppe', name: 'PPE', kind: 'group', parent: NONE }) : NONE;
  for (const [actor, { kind, id }] of onPpe) {
    laneOfActor[actor] =
      kind === 'kernel'
        ? add({ key: 'kernel', name: 'Kernel', kind: 'stream', parent })
        : add({ key: `ppe${id}`, name: `PPE thread ${id}`, kind: 'thread', parent, rest: CELL_STATES.ppe });
  }

  const contexts = ofKind('context');
  if (contexts.length > 0) parent = add({ key: 'contexts', name: 'SPE contexts', kind: 'group', parent: NONE });
  for (const [actor, { id, label = id }] of contexts) {
    laneOfActor[actor] = add({ key: `ctx${id}`, name: `Context ${label}`, kind: 'context', id, parent });
  }

  // A machine's SPEs need not be numbered from 0, so those that never ran get the lowest numbers that are left.
  const spes = new Set(stays.map(({ spe }) => spe).filter((spe) => spe !== NONE));
  for (let spe = 0; spes.size < speCount; spe++) spes.add(spe);
  if (spes.size > 0) parent = add({ key: 'spes', name: 'Physical SPEs', kind: 'group', parent: NONE, repeats: true });
  const laneOfSpe = new Map<number, number>();
  for (const id of [...spes].sort((a, b) => a - b)) {
    laneOfSpe.set(id, add({ key: `spe${id}`, name: `SPE ${id}`, kind: 'spe', id, parent, repeats: true }));
  }
  return { lanes, laneOfActor, laneOfSpe };
}

export function planRecording(recording: Recording, origin: Origin): CellPlan {
  const { actors, stays, tape } = recording;
  const { hz, bounds } = origin;
  const order = stays.settle(recording.lastTicks, origin.placeOf);
  const { lanes, laneOfActor, laneOfSpe } = planLanes(actors, stays.all, origin.spes);
  const earliest = Math.min(recording.firstTicks, stays.all[order[0]]?.start ?? Infinity);
  const clock = { hz, firstTicks: Number.isFinite(earliest) ? earliest : 0 };

  const placed: PlacedStay[] = stays.all.map(({ actor, spe, next, start, end, offset }) => {
    const speLane = laneOfSpe.get(spe) ?? NONE;
    return { lane: laneOfActor[actor], speLane, next, waitStart: start, start, end, offset };
  });
  const leftAt = actors.map(({ readyTicks }) => readyTicks);
  const runs = order.map((number): CellRun => {
    const { actor, run, wraps, start, end } = stays.all[number];
    const { lane, speLane } = placed[number];
    placed[number].waitStart = Math.min(start, leftAt[actor] ?? start);
    leftAt[actor] = end;
    const at = tape.add(STAY, 1);
    tape.numbers[at] = number;
    const [lo, hi] = [bounds?.lo[number], bounds?.hi[number]];
    const known = { ...(Number.isFinite(lo) && { loTicks: lo }), ...(Number.isFinite(hi) && { hiTicks: hi }) };
    return { lane, speLane, run, startNs: nsOfTicks(clock, start), endNs: nsOfTicks(clock, end), wraps, ...known };
  });

  return {
    layout: {
      format: CELL_FORMAT,
      title: origin.title,
      creator: origin.creator,
      baseNs: ((origin.baseTicks + BigInt(clock.firstTicks)) * 1_000_000_000n) / BigInt(hz),
      cpuCount: 0,
      lanes,
      communicators: [],
      order: 'any',
      openSpansEnd: 'lane',
      cell: { ...origin.facts, runs },
    },
    context: {
      ...clock,
      hasCalls: origin.facts.timebaseHz !== undefined,
      usedTags: origin.usedTags,
      laneOfActor,
      laneNames: lanes.map(({ name }) => name),
      stays: placed,
      shapes: recording.shapes.used,
      texts: recording.texts,
    },
    storedBytes: tape.bytes,
    async *parts(partBytes) {
      for (const piece of tape.pieces(partBytes)) yield { piece, label: null };
    },
  };
}
