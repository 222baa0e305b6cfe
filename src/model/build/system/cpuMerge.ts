/**
 * The first merge, by CPU: the state in which one part leaves a CPU is the one in which the next part of that stream
 * finds it. It looks only at the parts' edges, unless a stream has to borrow its switches from another.
 */
import { pushTo } from '../../lists';
import { firstAbove, firstAtLeast, stableOrder } from '../../search';
import { HARD_IRQ } from '../../systemSink';
import { NONE } from '../../trace';
import type { NumberedChunk, SystemCensus } from './census';
import { type CpuEdges, KIND_BITS, KIND_MASK, type Records, type Segment, UNCHANGED, WAKE } from './chunk';

/** Who ran on a CPU: `threads[i]` up to `timeNs[i]`, and the last of them after all. */
export interface Switches {
  timeNs: Float64Array;
  threads: Int32Array;
  /** Whether a switch comes before another record of the same instant. */
  winsTies: boolean;
}

/** A CPU as a segment finds it, in the census's numbers. */
export interface CpuState {
  cpu: number;
  thread: number;
  interrupts: number[];
  /** For a stream that has no switches of its own, as when system calls have a channel to themselves. */
  borrowed?: Switches;
}

interface Visit {
  chunk: NumberedChunk;
  segment: Segment;
  edges: CpuEdges;
  state: CpuState;
  /** It has the segment's switches, if `mayBorrow`. */
  excerpt: Records;
}

const threadOf = ({ subjects }: NumberedChunk, thread: number): number => (thread < 0 ? thread : subjects[thread]);
const hasSwitch = ({ edges }: Visit): boolean => !Number.isNaN(edges.firstSwitchNs);

function carry(visits: Visit[], runNs: Float64Array): void {
  const opening = visits.find(hasSwitch);
  let thread = opening ? threadOf(opening.chunk, opening.edges.firstThread) : NONE;
  let sinceNs = Number.NaN;
  let interrupts = [NONE, NONE, NONE];
  for (const visit of visits) {
    const { chunk, edges, state } = visit;
    state.thread = thread;
    state.interrupts = interrupts;
    interrupts = edges.interrupts.map((open, level) =>
      open === UNCHANGED ? interrupts[level] : level === HARD_IRQ && open !== NONE ? chunk.labels[open] : open,
    );
    if (!hasSwitch(visit)) continue;
    if (thread >= 0 && !Number.isNaN(sinceNs)) runNs[thread] += edges.firstSwitchNs - sinceNs;
    thread = threadOf(chunk, edges.lastThread);
    sinceNs = edges.lastSwitchNs;
  }
}

function collectSwitches(visits: Visit[]): Omit<Switches, 'winsTies'> {
  const [times, previous, next]: number[][] = [[], [], []];
  for (const { chunk, edges, excerpt } of visits) {
    const { timeNs, head, actor, value } = excerpt;
    for (let row = 0; row < head.length; row++) {
      if ((head[row] & KIND_MASK) >= WAKE || head[row] >> KIND_BITS !== edges.cpu + 1) continue;
      times.push(timeNs[row]);
      previous.push(threadOf(chunk, actor[row]));
      next.push(threadOf(chunk, value[row]));
    }
  }
  const order = stableOrder(Float64Array.from(times));
  const threads = new Int32Array(order.length + 1);
  threads[0] = previous[order[0]];
  order.forEach((row, i) => {
    threads[i + 1] = next[row];
  });
  return { timeNs: Float64Array.from(order, (row) => times[row]), threads };
}

function lend(lenders: Visit[], borrowers: Visit[]): void {
  const all = collectSwitches(lenders);
  for (const { segment, state } of borrowers) {
    const [first, end] = [firstAtLeast(all.timeNs, segment.minNs), firstAbove(all.timeNs, segment.maxNs)];
    state.borrowed = {
      timeNs: all.timeNs.slice(first, end),
      threads: all.threads.slice(first, end + 1),
      winsTies: lenders[0].segment.stream < segment.stream,
    };
  }
}

/** Whether some CPU has several streams, and some record no thread. */
export function mayBorrow({ chunks }: SystemCensus): boolean {
  const streamOfCpu = new Map<number, number>();
  let [isShared, isNeeded] = [false, false];
  for (const { segments, subjects } of chunks) {
    for (const { stream, cpus, hasUnattributed } of segments) {
      isNeeded ||= hasUnattributed;
      for (const { cpu } of cpus) {
        isShared ||= (streamOfCpu.get(subjects[cpu]) ?? stream) !== stream;
        streamOfCpu.set(subjects[cpu], stream);
      }
    }
  }
  return isShared && isNeeded;
}

/** The states and the excerpts are by chunk, then by segment. It also completes the threads' `runNs`, up to `endNs`. */
export function mergeCpus(census: SystemCensus, excerpts: Records[][], endNs: number): CpuState[][][] {
  const visitsOfCpu = new Map<number, Visit[]>();
  const states = census.chunks.map((chunk, i) =>
    chunk.segments.map((segment, j) =>
      segment.cpus.map((edges) => {
        const state: CpuState = { cpu: chunk.subjects[edges.cpu], thread: NONE, interrupts: [] };
        pushTo(visitsOfCpu, state.cpu, { chunk, segment, edges, state, excerpt: excerpts[i]?.[j] });
        return state;
      }),
    ),
  );
  const { runNs } = census.subjects.columns;
  for (const visits of visitsOfCpu.values()) {
    const streams = new Map<number, Visit[]>();
    for (const visit of visits) pushTo(streams, visit.segment.stream, visit);
    for (const stream of streams.values()) carry(stream, runNs);
    const lenders = visits.filter(hasSwitch);
    if (lenders.length === 0) continue;
    // Each stream's last, and not its latest: where time steps back, that would depend on how the input was split.
    const ends = [...streams.values()].flatMap((stream) => stream.findLast(hasSwitch) ?? []);
    const last = ends.reduce((a, b) => (b.edges.lastSwitchNs >= a.edges.lastSwitchNs ? b : a));
    if (last.edges.lastThread >= 0)
      runNs[last.chunk.subjects[last.edges.lastThread]] += endNs - last.edges.lastSwitchNs;
    const borrowers = [...streams.values()]
      .filter((stream) => !stream.some(hasSwitch))
      .flatMap((stream) => stream.filter(({ segment }) => segment.hasUnattributed));
    if (borrowers.length > 0) lend(lenders, borrowers);
  }
  return states;
}
