import { MOST_FIELDS, PACKET } from './packets';
import { BYTES, Wire } from './wire';

export const STATE_CLEARED = 1;
export const NEEDS_STATE = 2;

/** A packet's own fields, which mean the same whatever came before. The same object serves every packet. */
export class PacketHead {
  readonly wire = new Wire();
  /** Its content, but for what changes its sequence's state. Field 0 if it has none. */
  readonly payload = new Wire();
  start = 0;
  machine = 0;
  sequence = 0;
  flags = 0;
  hasState = false;
  isAfterLoss = false;
  hasTime = false;
  clock = 0;
  high = 0;
  low = 0;

  get isCompressed(): boolean {
    return this.payload.field === PACKET.zlibPackets || this.payload.field === PACKET.zstdPackets;
  }

  /** Says whether it is well formed. */
  read(bytes: Uint8Array, from: number, to: number): boolean {
    const { wire, payload } = this;
    this.start = from;
    this.machine = this.sequence = this.flags = this.clock = payload.field = 0;
    this.hasState = this.isAfterLoss = this.hasTime = false;
    wire.open(bytes, from, to);
    for (let count = 0; wire.at < to; count++) {
      if (count === MOST_FIELDS || !wire.tryNext()) return false;
      const { field, low } = wire;
      if (wire.type === BYTES) {
        if (field === PACKET.internedData || field === PACKET.defaults || field === PACKET.clockSnapshot)
          this.hasState = true;
        else payload.copyField(wire);
      } else if (field === PACKET.timestamp) {
        this.high = wire.high;
        this.low = low;
        this.hasTime = true;
      } else if (field === PACKET.sequence) this.sequence = low;
      else if (field === PACKET.sequenceFlags) this.flags |= low;
      else if (field === PACKET.clock) this.clock = low;
      else if (field === PACKET.machine) this.machine = low;
      else if (field === PACKET.stateCleared && low !== 0) this.flags |= STATE_CLEARED;
      else if (field === PACKET.previousDropped) this.isAfterLoss = low !== 0;
    }
    return true;
  }
}
