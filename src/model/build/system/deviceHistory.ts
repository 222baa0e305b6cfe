/** A disk's requests, from its steps in time order. One that never completes is not drawn. */
import { checkLimit } from '../../limits';
import { RowBuffer, rowAt, SeriesBuffer } from './rowBuffer';

export class DeviceHistory {
  readonly rows: RowBuffer[] = [];
  readonly bytes = [new SeriesBuffer(), new SeriesBuffer()];
  /** In the order of issue, with the number of its operation for a name. */
  private readonly requests = new RowBuffer();
  private readonly sizes = new SeriesBuffer();
  private readonly requestOfSector = new Map<number, number>();

  constructor(private readonly names: number[]) {}

  /** Starts a request. `issue` follows at once. */
  size(ns: number, operation: number, bytes: number): void {
    this.requests.push(ns, Number.NaN, operation);
    this.sizes.push(ns, operation < this.bytes.length ? bytes : 0);
  }

  issue(sector: number): void {
    this.requestOfSector.set(sector, this.requests.length - 1);
  }

  complete(ns: number, sector: number): void {
    const request = this.requestOfSector.get(sector);
    if (request === undefined) return;
    this.requestOfSector.delete(sector);
    this.requests.endNs[request] = ns;
    if (this.sizes.value[request] > 0) this.bytes[this.requests.name[request]].push(ns, this.sizes.value[request]);
  }

  /** Puts each request in the first row that is free, and is ready for another disk. */
  finish(): void {
    const { startNs, endNs, name, length } = this.requests;
    const busyUntilNs: number[] = [];
    for (let request = 0; request < length; request++) {
      if (Number.isNaN(endNs[request])) continue;
      let depth = 0;
      while (depth < busyUntilNs.length && busyUntilNs[depth] > startNs[request]) depth++;
      checkLimit('nesting', depth + 1);
      busyUntilNs[depth] = endNs[request];
      rowAt(this.rows, depth).push(startNs[request], endNs[request], this.names[name[request]]);
    }
    this.requests.length = this.sizes.length = 0;
    this.requestOfSector.clear();
  }
}
