import { type PartRecords, TableSink } from '../../model/build/tableSink';
import { mpiCategory } from '../../model/mpi';
import { NONE, type Track } from '../../model/trace';
import type { CallSite } from '../run/rank';
import type { Budget } from './limits';
import type { Process } from './process';
import type { Message } from './request';

const CALLS: Track = { name: 'MPI calls', kind: 'stack' };

/** A sink's logs grow by doubling, and a finished part has no slack. */
const CALLS_IN_A_PART = 500_000;

/** Tells a sink what the ranks do, as the reader of a file would. A rank's lane has the rank's number. */
export class Recorder {
  private readonly parts: PartRecords[] = [];
  private sink: TableSink;
  /** By call site, the numbers that this part has for its name and its frames. */
  private regions: number[] = [];
  private frames: number[] = [];
  private callsInPart = 0;

  constructor(
    private readonly rankCount: number,
    private readonly sites: CallSite[],
    private readonly budget: Budget,
  ) {
    this.sink = new TableSink(rankCount);
  }

  enter({ index, clockNs, rank: { site } }: Process): void {
    this.budget.take(1);
    if (++this.callsInPart > CALLS_IN_A_PART) this.finishPart();
    const lane = this.sink.lane(index);
    lane.enter(clockNs, this.regionOf(site));
    this.frames[site] ??= this.sink.defineSite(this.sites[site].frames);
    lane.site(clockNs, this.frames[site]);
  }

  leave({ index, clockNs, rank: { site } }: Process): void {
    this.sink.lane(index).leave(clockNs, this.regionOf(site));
  }

  send({ owner, sendNs, communicator, tag, bytes }: Message, worldTarget: number): void {
    this.budget.take(1);
    this.sink.lane(owner.index).send(sendNs, worldTarget, communicator.row, tag, bytes, Number.NaN);
  }

  post({ index, clockNs }: Process, id: number): void {
    this.sink.lane(index).post(clockNs, id);
  }

  receive({ index, clockNs }: Process, { owner, communicator, tag, bytes }: Message, id: number): void {
    this.sink.lane(index).receive(clockNs, owner.index, communicator.row, tag, bytes, id);
  }

  cancel({ index, clockNs }: Process, id: number): void {
    this.sink.lane(index).cancel(clockNs, id);
  }

  collective(
    { index, clockNs }: Process,
    operation: number,
    communicator: number,
    worldRoot: number | undefined,
    sentBytes: number,
    receivedBytes: number,
  ): void {
    const lane = this.sink.lane(index);
    lane.collective(clockNs, operation);
    lane.describeCollective(clockNs, communicator, worldRoot ?? NONE, sentBytes, receivedBytes);
  }

  finish(): PartRecords[] {
    this.finishPart();
    return this.parts;
  }

  private regionOf(site: number): number {
    if (this.regions[site] === undefined) {
      const text = this.sites[site].routine;
      this.regions[site] = this.sink.defineRegion({ name: { text, category: mpiCategory(text) }, track: CALLS });
    }
    return this.regions[site];
  }

  private finishPart(): void {
    this.parts.push(this.sink.finishPart());
    this.sink = new TableSink(this.rankCount);
    [this.regions, this.frames, this.callsInPart] = [[], [], 0];
  }
}
