import { type Bytes, ChunkedFile, type Encoding, UNDEFINED } from './chunks';

export const BARRIER = 0;
export const BCAST = 1;
export const ALLREDUCE = 11;

/** `peer` is a rank in the communicator. */
export interface Envelope {
  peer: number;
  communicator?: number;
  tag?: number;
  bytes?: number;
}

export interface CollectiveFacts {
  operation: number;
  communicator?: number;
  root?: number;
  sentBytes?: number;
  receivedBytes?: number;
}

/** `target` is a rank in the window's communicator. */
export interface Access {
  target: number;
  window?: number;
  bytes?: number;
  id?: number;
}

export type MetricValue = { uint64: number } | { int64: number } | { double: number };

/** Writes one location's events. Ids are local, and times are ticks since `originTicks` on the location's own clock. */
export class EventFile {
  private readonly file: ChunkedFile;

  constructor(
    encoding: Encoding = {},
    private readonly originTicks = 0n,
  ) {
    this.file = new ChunkedFile(encoding);
  }

  get count(): number {
    return this.file.count;
  }

  enter(time: number, region: number): void {
    this.bare(time, 12, region);
  }

  leave(time: number, region: number): void {
    this.bare(time, 13, region);
  }

  /** Enters and leaves a region, with whatever `inside` writes in between. */
  call(region: number, start: number, end: number, inside?: () => void): void {
    this.enter(start, region);
    inside?.();
    this.leave(end, region);
  }

  /** With a request, the call does not block. */
  send(time: number, envelope: Envelope, request?: number): void {
    this.message(time, request === undefined ? 14 : 15, envelope, request);
  }

  sendComplete(time: number, request: number): void {
    this.bare(time, 16, request);
  }

  post(time: number, request: number): void {
    this.bare(time, 17, request);
  }

  /** With a request, it completes the receive that was posted with it. */
  receive(time: number, envelope: Envelope, request?: number): void {
    this.message(time, request === undefined ? 18 : 19, envelope, request);
  }

  cancel(time: number, request: number): void {
    this.bare(time, 21, request);
  }

  collective(start: number, end: number, facts: CollectiveFacts): void {
    const { operation, communicator = 0, root = UNDEFINED, sentBytes = 0, receivedBytes = 0 } = facts;
    this.record(start, 22, () => {});
    this.record(end, 23, (fields) => fields.u8(operation).c(communicator, root, sentBytes, receivedBytes));
  }

  put(time: number, { target, window = 0, bytes = 8, id = 0 }: Access): void {
    this.record(time, 46, (fields) => fields.c(window, target, bytes, id));
  }

  get(time: number, { target, window = 0, bytes = 8, id = 0 }: Access): void {
    this.record(time, 47, (fields) => fields.c(window, target, bytes, id));
  }

  atomic(time: number, { target, window = 0, bytes = 8, id = 0 }: Access, fetchedBytes = 0): void {
    this.record(time, 48, (fields) => fields.c(window, target).u8(0).c(bytes, fetchedBytes, id));
  }

  completeAccess(time: number, id = 0, window = 0): void {
    this.record(time, 49, (fields) => fields.c(window, id));
  }

  metric(time: number, metric: number, values: MetricValue[]): void {
    this.record(time, 31, (fields) => {
      fields.c(metric).u8(values.length);
      for (const value of values) {
        if ('uint64' in value) fields.u8(4).c(value.uint64);
        else if ('int64' in value) fields.u8(8).c(BigInt(value.int64));
        else fields.u8(10).c(new BigUint64Array(Float64Array.of(value.double).buffer)[0]);
      }
    });
  }

  /** Any record that has a length. */
  record(time: number, id: number, write: (fields: Bytes) => unknown): void {
    const fields = this.file.fields();
    write(fields);
    this.file.record(id, fields, this.ticks(time));
  }

  finish(): Uint8Array {
    return this.file.finish();
  }

  private message(time: number, id: number, envelope: Envelope, request?: number): void {
    const { peer, communicator = 0, tag = 0, bytes = 8 } = envelope;
    const fields = this.file.fields().c(peer, communicator, tag, bytes);
    this.file.record(id, request === undefined ? fields : fields.c(request), this.ticks(time));
  }

  private bare(time: number, id: number, value: number): void {
    this.file.record(id, this.file.fields().c(value), this.ticks(time), false);
  }

  private ticks(time: number): number | bigint {
    return this.originTicks === 0n ? time : this.originTicks + BigInt(time);
  }
}
