import { CHROME_EXPORT_VERSION, type ExportedLane, type ExportHeader, type SliceKind } from '../../model/chromeExport';
import { NONE, type Trace } from '../../model/trace';

/** These mean something only with the tables of a system or a Cell processor, which the file does not hold. */
const SPECIAL_LANES = ['cpu', 'device', 'stream', 'context', 'spe'];

/** Gives each kind of slice a `cat` of its own: the tracer's category or else Strobe's, with more words if need be. */
export class SliceKinds {
  readonly kinds: SliceKind[] = [];
  /** By name. */
  readonly cats: string[] = [];
  private readonly byFacts = new Map<string, string>();
  private readonly taken = new Set<string>();

  constructor(private readonly trace: Trace) {}

  learn(name: number, trackNumber: number): void {
    const { category, group, role } = this.trace.names[name];
    const own = this.trace.tracks[trackNumber];
    const track = { name: own.name, kind: own.kind, ...(own.role === 'range' && { role: own.role }) };
    const facts = JSON.stringify([category, group, role, track]);
    if (!this.byFacts.has(facts)) {
      const first = group ?? category;
      const words = [first, group ? `${group},${role ?? category}` : `${category},${own.name}`];
      const cat = words.find((word) => !this.taken.has(word)) ?? `${first},${this.kinds.length}`;
      this.taken.add(cat);
      this.byFacts.set(facts, cat);
      this.kinds.push({ cat, category, group, role, track });
    }
    this.cats[name] = this.byFacts.get(facts) as string;
  }
}

/** Up to the bracket of `traceEvents`. */
export function headerOf(trace: Trace, { kinds }: SliceKinds): string {
  const lanes = trace.lanes.map(({ key, name, kind, parent, rank, id, repeats, clock, restName }): ExportedLane => {
    const { text, category } = trace.names[restName] ?? {};
    const rest = restName === NONE ? undefined : { text, category };
    return { key, name, kind: SPECIAL_LANES.includes(kind) ? 'process' : kind, parent, rank, id, repeats, clock, rest };
  });
  const { counters, communicators, lacksSizes, title, format, creator } = trace;
  const strobe: ExportHeader = { version: CHROME_EXPORT_VERSION, lanes, kinds, counters, communicators, lacksSizes };
  if (trace.timeAxis === 'logical') strobe.isLogical = true;
  const about = JSON.stringify({ displayTimeUnit: 'ns', otherData: { title, format, creator }, strobe }).slice(0, -1);
  return `${about},"baseTimeNanoseconds":${trace.originNs},"traceEvents":[`;
}
