import { type EventClass, type EventSeries, NONE, type Trace } from '../../model/trace';
import { instantType } from './extrae';
import type { DeclaredType, Labels } from './labels';
import { type Cursor, encodeFields, type Lines, timeAt } from './lines';

/** Paraver's own kind of event, which needs only one type. */
const isLabelledValue = ({ fields }: EventClass): boolean =>
  fields.map(({ name, type }) => `${name} ${type}`).join() === 'value number,label text';

/** The events of one class. Each field is a type, and an event without fields has the value 1. */
export class InstantCursor implements Cursor {
  ns: number;
  private row = 0;
  private readonly eventClass: EventClass;
  private readonly isLabelled: boolean;
  private readonly types: DeclaredType[];
  /** The last text that labelled each value. */
  private readonly labelled = new Map<number, number>();

  constructor(
    private readonly trace: Trace,
    private readonly series: EventSeries,
    labels: Labels,
  ) {
    this.eventClass = trace.eventClasses[series.eventClass];
    this.isLabelled = isLabelledValue(this.eventClass);
    const { name, fields } = this.eventClass;
    const names = this.isLabelled || fields.length < 2 ? [name] : fields.map((field) => `${name}: ${field.name}`);
    this.types = names.map((label, i) => labels.allot(`event ${series.eventClass} ${i}`, instantType(label), label));
    this.ns = timeAt(series.timeNs, 0);
  }

  write(out: Lines): void {
    const { series, types } = this;
    const row = this.row++;
    if (series.fields.length === 0) out.pair(types[0].type, 1);
    else if (this.isLabelled) this.writeLabelled(series.fields[0][row], series.fields[1][row], out);
    else for (let field = 0; field < types.length; field++) this.writeField(field, series.fields[field][row], out);
    out.end();
    this.ns = timeAt(series.timeNs, this.row);
  }

  private writeField(field: number, value: number, out: Lines): void {
    const declared = this.types[field];
    if (!Number.isFinite(value)) return;
    if (this.eventClass.fields[field].type === 'number') out.pair(declared.type, value);
    else out.pair(declared.type, value === NONE ? 0 : declared.numberOf(this.trace.texts[value], 1));
  }

  private writeLabelled(value: number, text: number, out: Lines): void {
    const [{ type, givenLabels }] = this.types;
    const label = text === NONE ? '' : this.trace.texts[text];
    // The label of a value that a float64 has rounded is its exact digits.
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER && /^-?\d{1,20}$/.test(label)) {
      out.event();
      out.append(encodeFields([type, label]));
      return;
    }
    this.writeField(0, value, out);
    if (text === NONE || !Number.isInteger(value) || this.labelled.get(value) === text) return;
    this.labelled.set(value, text);
    givenLabels.set(String(BigInt(value)), label);
  }
}
