import { RECEIVE_NEVER_COMPLETES, RECEIVE_WITHOUT_SEND, SEND_WITHOUT_RECEIVE } from '../../model/build/faults';
import { Channels, IN_FLIGHT } from '../../model/build/stream/channels';
import type { FaultLog } from '../../model/diagnostics';
import { fullLaneName, ownerOf } from '../../model/lanes';
import type { PlannedLane } from '../../model/sink';
import { NONE } from '../../model/trace';

const BYTES_PER_POST = 32;
/** A send is cancelled soon after it is made. Each is remembered as its lane, request, peer, communicator and tag. */
const SENDS_REMEMBERED = 4096;
const SEND = 5;

/** Counts the sends and receives that have no partner, as matching them would. */
export class Partners {
  private readonly channels = new Channels();
  /** These three are by lane. */
  private readonly owners: number[];
  private readonly posted: (Set<number> | undefined)[];
  private readonly neverCompleted: Float64Array;
  private readonly recentSends = new Float64Array(SEND * SENDS_REMEMBERED);
  private sendCount = 0;
  private pending = 0;

  constructor(private readonly lanes: PlannedLane[]) {
    this.owners = lanes.map((_, lane) => ownerOf(lanes, lane));
    this.posted = lanes.map(() => undefined);
    this.neverCompleted = new Float64Array(lanes.length);
  }

  get bytes(): number {
    return this.channels.bytes + BYTES_PER_POST * this.pending;
  }

  send(lane: number, peer: number, communicator: number, tag: number, request: number): void {
    this.channels.add(this.owners[lane], peer, communicator, tag, IN_FLIGHT, 1);
    const { recentSends } = this;
    const at = SEND * (this.sendCount++ % SENDS_REMEMBERED);
    recentSends[at] = lane;
    recentSends[at + 1] = request;
    recentSends[at + 2] = peer;
    recentSends[at + 3] = communicator;
    recentSends[at + 4] = tag;
  }

  post(lane: number, request: number): void {
    this.posted[lane] ??= new Set();
    const { size } = this.posted[lane];
    this.pending += this.posted[lane].add(request).size - size;
    this.neverCompleted[lane]++;
  }

  receive(lane: number, peer: number, communicator: number, tag: number, request: number): void {
    if (!Number.isNaN(request)) this.completes(lane, request);
    if (peer !== NONE) this.channels.add(peer, this.owners[lane], communicator, tag, IN_FLIGHT, -1);
  }

  cancel(lane: number, request: number): void {
    if (this.completes(lane, request)) return;
    const { recentSends, sendCount } = this;
    for (let send = sendCount - 1; send >= Math.max(0, sendCount - SENDS_REMEMBERED); send--) {
      const at = SEND * (send % SENDS_REMEMBERED);
      if (recentSends[at] !== lane || recentSends[at + 1] !== request) continue;
      const [peer, communicator, tag] = recentSends.subarray(at + 2);
      if (peer !== NONE) this.channels.add(this.owners[lane], peer, communicator, tag, IN_FLIGHT, -1);
      recentSends[at + 2] = NONE;
      return;
    }
  }

  report(faults: FaultLog): void {
    const [sends, receives] = [new Float64Array(this.lanes.length), new Float64Array(this.lanes.length)];
    for (const { sender, receiver, inFlight } of this.channels.uneven()) {
      if (inFlight > 0) sends[sender] += inFlight;
      else receives[receiver] -= inFlight;
    }
    for (const lane of this.lanes.keys()) {
      const place = { lane: fullLaneName(this.lanes, lane) };
      faults.report(SEND_WITHOUT_RECEIVE, place, sends[lane]);
      faults.report(RECEIVE_WITHOUT_SEND, place, receives[lane]);
      faults.report(RECEIVE_NEVER_COMPLETES, place, this.neverCompleted[lane]);
    }
  }

  private completes(lane: number, request: number): boolean {
    if (!this.posted[lane]?.delete(request)) return false;
    this.pending--;
    this.neverCompleted[lane]--;
    return true;
  }
}
