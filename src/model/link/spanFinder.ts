/** A reference to a span, as its name and how many of that name end between a known time and it. Frozen. */
import { pushTo } from '../lists';
import { firstAtLeast } from '../search';
import { NONE, type Spans } from '../trace';
import { type Coder, expect } from './coder';
import { hash } from './predictor';

interface Namesakes {
  /** By end. */
  spans: number[];
  ends: Float64Array;
}

export class SpanFinder {
  private readonly byName = new Map<number, Namesakes>();
  /** By span: its place among those of its name. */
  private readonly places: Int32Array;

  constructor(readonly spans: Spans) {
    const lists = new Map<number, number[]>();
    for (const [span, name] of spans.name.entries()) pushTo(lists, name, span);
    this.places = new Int32Array(spans.name.length);
    for (const [name, list] of lists) {
      list.sort((a, b) => spans.endNs[a] - spans.endNs[b] || a - b);
      for (const [place, span] of list.entries()) this.places[span] = place;
      this.byName.set(name, { spans: list, ends: Float64Array.from(list, (span) => spans.endNs[span]) });
    }
  }

  nameOf(span: number): number {
    return this.spans.name[span] ?? NONE;
  }

  /** `before` are contexts, the surest first. */
  code(coder: Coder, field: string, span: number, tick: number, ...before: number[]): number {
    const name = coder.integer(`${field} name`, this.nameOf(span), ...before);
    if (name === NONE) return NONE;
    const namesakes = this.byName.get(name);
    expect(namesakes !== undefined, 'it refers to a span that it lacks');
    const from = firstAtLeast(namesakes.ends, tick);
    const isOpen = Number(this.spans.startNs[namesakes.spans[from]] < tick);
    const own = 2 * name + isOpen;
    const place = from + coder.integer(field, this.places[span] - from, ...before.map((each) => hash(each, own)), own);
    expect(place >= 0 && place < namesakes.spans.length, 'it refers to a span that it lacks');
    return namesakes.spans[place];
  }
}
