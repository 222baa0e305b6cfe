import { isFlow, MESSAGE_KINDS, NONE, ONE_SIDED, P2P, type Spans, type Trace } from '../../model/trace';
import { encode, type Records } from './records';
import type { LaneThreads } from './threads';

const STARTS = MESSAGE_KINDS.map((kind) => encode(`,\n{"ph":"s","cat":"${kind}","name":"${kind}","id":`));
const ENDS = MESSAGE_KINDS.map((kind) => encode(`,\n{"ph":"f","bp":"e","cat":"${kind}","name":"${kind}","id":`));

/** A viewer ties a flow to the slice that is open at its time, but a message often arrives just as its call ends. */
function within({ startNs, endNs }: Spans, span: number, ns: number): number {
  return span === NONE ? ns : Math.max(Math.round(startNs[span]), Math.min(ns, Math.round(endNs[span]) - 1));
}

/** Writes one message as a flow. Its arguments give its true times, from the flow's start. */
export function writeMessage(
  out: Records,
  trace: Trace,
  places: LaneThreads[],
  lane: number,
  row: number,
  id: number,
): void {
  const { sent, spans } = trace.batches[lane];
  const [peer, kind] = [sent.peer[row], sent.kind[row]];
  if (peer === NONE || Number.isNaN(sent.sendNs[row] + sent.receiveNs[row])) return;
  const other = trace.batches[peer].spans;
  const [sendNs, receiveNs] = [Math.round(sent.sendNs[row]), Math.round(sent.receiveNs[row])];
  const fromNs = within(spans, sent.sendSpan[row], sendNs);
  const toNs = Math.max(fromNs, within(other, sent.receiveSpan[row], receiveNs));
  out.add(STARTS[kind]).number(id).ascii(',"pid":').number(places[lane].pid);
  out.ascii(',"tid":').number(places[lane].threads[0].tid).ascii(',"ts":').time(fromNs);
  if (kind === P2P || kind === ONE_SIDED || (isFlow(kind) && (fromNs !== sendNs || toNs !== receiveNs))) {
    out.ascii(',"args":{"kind":"').ascii(MESSAGE_KINDS[kind]).ascii('","bytes":').number(sent.bytes[row]);
    out.ascii(',"tag":').number(sent.tag[row]).ascii(',"communicator":').number(sent.communicator[row]);
    out
      .ascii(',"sendNs":')
      .number(sendNs - fromNs)
      .ascii(',"receiveNs":')
      .number(receiveNs - fromNs);
    const post = sent.postSpan[row];
    if (post !== NONE) out.ascii(',"postNs":').number(Math.round(other.startNs[post]) - fromNs);
    out.ascii('}');
  }
  out.ascii('}').add(ENDS[kind]).number(id).ascii(',"pid":').number(places[peer].pid);
  out.ascii(',"tid":').number(places[peer].threads[0].tid).ascii(',"ts":').time(toNs).ascii('}');
}
