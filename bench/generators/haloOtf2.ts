/** A stencil code as Score-P records it: start-up, a loop of halo exchanges and reductions, and output. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { otf2Files } from '../../src/testing/otf2/archive';
import type { ArchiveSpec } from '../../src/testing/otf2/definitions';
import { ALLREDUCE, BARRIER, BCAST, type CollectiveFacts, type EventFile } from '../../src/testing/otf2/eventFile';
import { jittered, seededRandom } from '../../src/testing/random';
import { DIRECTIONS, neighbour, nodeName } from './grid';

const FUNCTIONS = [
  'main',
  'read_input',
  'build_mesh',
  'timestep',
  'compute_fluxes',
  'reconstruct',
  'riemann_solve',
  'exchange_halo',
  'update_cells',
  'write_output',
] as const;
const MPI_CALLS = [
  'MPI_Init',
  'MPI_Bcast',
  'MPI_Barrier',
  'MPI_Irecv',
  'MPI_Isend',
  'MPI_Waitall',
  'MPI_Allreduce',
  'MPI_File_write',
  'MPI_Finalize',
] as const;
type RegionName = (typeof FUNCTIONS)[number] | (typeof MPI_CALLS)[number];
const REGION = Object.fromEntries([...FUNCTIONS, ...MPI_CALLS].map((name, id) => [name, id])) as Record<
  RegionName,
  number
>;

/** Of one rank. */
export const SPANS_PER_ITERATION = 18;
export const EVENTS_PER_ITERATION = 54;

const SEED = 1;
const KERNELS = [REGION.reconstruct, REGION.riemann_solve, REGION.reconstruct, REGION.riemann_solve];
const HALO_BYTES = 32_768;
/** In nanoseconds. Every non-blocking call gets a `slot`, of which it uses about `call`. */
const TIME = { fluxes: 1_400_000, update: 300_000, slot: 3000, call: 2000, latency: 15_000, gap: 200 };
const POSTING_NS = 2 * DIRECTIONS.length * TIME.slot;

/** The moments at which ranks depend on each other, by rank, from the start of one iteration. */
interface Iteration {
  startNs: number;
  fluxesEnd: Int32Array;
  waitEnd: Int32Array;
  updateEnd: Int32Array;
  lengthNs: number;
}

function schedule(ranks: number, count: number, firstNs: number): Iteration[] {
  const random = seededRandom(SEED);
  const loads = Array.from({ length: ranks }, () => jittered(random, TIME.fluxes, 0.15));
  let startNs = firstNs;
  return Array.from({ length: count }, () => {
    const pace = jittered(random, 1000, 0.04) / 1000;
    const fluxesEnd = Int32Array.from(loads, (load) => jittered(random, load * pace, 0.05));
    const waitEnd = fluxesEnd.map((own, rank) => {
      const last = Math.max(own, ...DIRECTIONS.map((direction) => fluxesEnd[neighbour(ranks, rank, direction)]));
      return last + POSTING_NS + jittered(random, TIME.latency);
    });
    const updateEnd = waitEnd.map((end) => end + jittered(random, TIME.update));
    const lengthNs = Math.max(...updateEnd) + 2 * TIME.latency;
    startNs += lengthNs;
    return { startNs: startNs - lengthNs, fluxesEnd, waitEnd, updateEnd, lengthNs };
  });
}

class RankWriter {
  private readonly random: () => number;
  private requests = 0;

  constructor(
    private readonly events: EventFile,
    private readonly rank: number,
    private readonly ranks: number,
  ) {
    this.random = seededRandom(SEED, rank);
  }

  /** Start-up and output each last `phaseNs`. */
  run(iterations: Iteration[], phaseNs: number): void {
    const { events, random, rank } = this;
    const share = (part: number) => Math.round(part * phaseNs);
    const { startNs, lengthNs } = iterations[iterations.length - 1];
    const loopEnd = startNs + lengthNs;
    events.call(REGION.main, jittered(random, share(0.01)), loopEnd + phaseNs, () => {
      events.call(REGION.MPI_Init, share(0.02), share(0.3));
      const read = rank === 0 ? share(0.5) : share(0.31);
      events.call(REGION.read_input, share(0.3), read);
      this.collective(REGION.MPI_Bcast, read, share(0.51), { operation: BCAST, root: 0, receivedBytes: 4096 });
      const built = jittered(random, share(0.88));
      events.call(REGION.build_mesh, share(0.51), built);
      this.collective(REGION.MPI_Barrier, built, phaseNs, { operation: BARRIER });
      for (const iteration of iterations) this.iterate(iteration);
      const written = loopEnd + jittered(random, share(0.7), 0.3);
      events.call(REGION.write_output, loopEnd, written, () =>
        events.call(REGION.MPI_File_write, loopEnd + share(0.1), written - TIME.gap),
      );
      events.call(REGION.MPI_Finalize, written, loopEnd + share(0.99));
    });
  }

  private iterate({ startNs, fluxesEnd, waitEnd, updateEnd, lengthNs }: Iteration): void {
    const { events, random, rank } = this;
    const [computed, exchanged, updated] = [fluxesEnd, waitEnd, updateEnd].map((ends) => startNs + ends[rank]);
    const endNs = startNs + lengthNs - jittered(random, TIME.slot, 0.5);
    events.call(REGION.timestep, startNs + TIME.gap, endNs + TIME.gap, () => {
      events.call(REGION.compute_fluxes, startNs + 2 * TIME.gap, computed - TIME.gap, () => {
        const slotNs = Math.floor(fluxesEnd[rank] / KERNELS.length);
        for (const [i, kernel] of KERNELS.entries()) {
          const from = startNs + i * slotNs + TIME.slot;
          events.call(kernel, from, from + jittered(random, 0.9 * slotNs, 0.08));
        }
      });
      events.call(REGION.exchange_halo, computed, exchanged + TIME.gap, () => this.exchange(computed, exchanged));
      events.call(REGION.update_cells, exchanged + 2 * TIME.gap, updated);
      const facts = { operation: ALLREDUCE, sentBytes: 8, receivedBytes: 8 };
      this.collective(REGION.MPI_Allreduce, updated + TIME.gap, endNs, facts);
    });
  }

  private exchange(startNs: number, endNs: number): void {
    const { events, random, rank, ranks } = this;
    const [receives, sends] = [this.requests, this.requests + DIRECTIONS.length];
    this.requests += 2 * DIRECTIONS.length;
    const envelope = (direction: number, tag: number) => ({
      peer: neighbour(ranks, rank, direction),
      tag,
      bytes: HALO_BYTES,
    });
    const inSlot = (slot: number, region: number, inside: (ns: number) => void) => {
      const from = startNs + slot * TIME.slot + TIME.gap;
      events.call(region, from, from + jittered(random, TIME.call, 0.3), () => inside(from + TIME.gap));
    };
    for (const d of DIRECTIONS) inSlot(d, REGION.MPI_Irecv, (ns) => events.post(ns, receives + d));
    for (const d of DIRECTIONS)
      inSlot(DIRECTIONS.length + d, REGION.MPI_Isend, (ns) => events.send(ns, envelope(d, d), sends + d));
    events.call(REGION.MPI_Waitall, startNs + POSTING_NS, endNs, () => {
      for (const d of DIRECTIONS) events.receive(endNs - (8 - d) * TIME.gap, envelope(d, d ^ 1), receives + d);
      for (const d of DIRECTIONS) events.sendComplete(endNs - (4 - d) * TIME.gap, sends + d);
    });
  }

  private collective(region: number, startNs: number, endNs: number, facts: CollectiveFacts): void {
    this.events.call(region, startNs, endNs, () => this.events.collective(startNs + TIME.gap, endNs - TIME.gap, facts));
  }
}

/** Writes `traces.otf2` and what goes with it. `ranks` must be a square. */
export function writeHaloOtf2(folder: string, ranks: number, iterationCount: number): void {
  const phaseNs = Math.round(0.1 * iterationCount * TIME.fluxes);
  const iterations = schedule(ranks, iterationCount, phaseNs);
  const spec: ArchiveSpec = {
    creator: "Strobe's benchmark",
    locations: Array.from({ length: ranks }, (_, rank) => ({ node: nodeName(rank), mappings: { communicators: [0] } })),
    regions: [...FUNCTIONS.map((name, i) => ({ name, file: 'stencil.c', line: 20 + 45 * i })), ...MPI_CALLS],
  };
  mkdirSync(join(folder, 'traces'));
  const files = otf2Files(spec, (events, rank) => new RankWriter(events, rank, ranks).run(iterations, phaseNs));
  for (const [path, bytes] of files) writeFileSync(join(folder, path), bytes);
}
