import type { LaneSink, Sink } from '../../model/sink';
import { type EventClass, NONE } from '../../model/trace';
import { ByteTable } from '../linux/byteTable';
import type { RecordScanner } from './record';
import type { KnownText } from './vocabulary';

/** Programs log whole sentences as instants, so a class for each name could pass the limit on classes. */
const INSTANT: EventClass = {
  name: 'Instant',
  fields: [
    { name: 'label', type: 'text' },
    { name: 'args', type: 'text' },
  ],
};
const MOST_ARGUMENT_BYTES = 4096;

/** Makes instants events, which have a row of their own where no slice can hide them. */
export class InstantWriter {
  private reading?: number;
  private readonly labels = new Map<KnownText, number>();
  private readonly args: ByteTable;
  private readonly values = Float64Array.of(NONE, NONE);

  constructor(
    { bytes }: RecordScanner,
    private readonly sink: Sink,
  ) {
    const decoder = new TextDecoder();
    this.args = new ByteTable(bytes, (from, to) => sink.defineText(decoder.decode(bytes.subarray(from, to))));
  }

  /** The arguments lie from `from` to `to`, and are compact. */
  write(lane: LaneSink, ns: number, name: KnownText, from: number, to: number): void {
    const { sink, values, labels } = this;
    this.reading ??= sink.eventDetail === 'none' ? NONE : sink.defineReading({ event: INSTANT });
    if (sink.eventDetail === 'fields') {
      values[0] = labels.get(name) ?? sink.defineText(name.text);
      values[1] = to - from > 2 && to - from <= MOST_ARGUMENT_BYTES ? this.args.get(from, to) : NONE;
      labels.set(name, values[0]);
    }
    lane.read(ns, this.reading, values, values.length);
  }
}
