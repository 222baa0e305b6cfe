/** Counters and events. Their times are mostly those of the lane's edges. Frozen. */
import { FLOAT64 } from '../columns';
import type { LaneBatch } from '../trace';
import { magnitude } from './coder';
import { codeInstant } from './instants';
import type { LaneTools } from './messages';
import { hash } from './predictor';

const NOTHING = new Float64Array(0);

function codeTimes({ coder, arena, edges }: LaneTools, given: Float64Array, lane: number, kind: number): Float64Array {
  const ticks = arena.column(FLOAT64, coder.count('samples', given.length, kind));
  for (let row = 0, tick = 0, gap = 0, gapBefore = 0; row < ticks.length; row++) {
    const contexts = [hash(hash(kind, magnitude(gap)), magnitude(gapBefore)), hash(kind, magnitude(gap)), kind];
    ticks[row] = codeInstant(coder, 'sample', given[row], tick, edges[lane], contexts);
    [gapBefore, gap, tick] = [gap, ticks[row] - tick, ticks[row]];
  }
  return ticks;
}

/** `beside` is the column before it, if that has the same times. */
function codeValues(
  { coder, arena }: LaneTools,
  given: Float64Array,
  ticks: Float64Array,
  beside: Float64Array,
  kind: number,
): Float64Array {
  coder.spend(ticks.length + 1);
  const values = arena.column(FLOAT64, ticks.length);
  for (let row = 0; row < values.length; row++) {
    const [last, other] = [values[row - 1] ?? 0, beside[row] ?? 0];
    values[row] = coder.next(
      'value',
      given[row],
      last,
      hash(hash(kind, last), other),
      hash(kind, last - (values[row - 2] ?? 0)),
      hash(kind, magnitude(other)),
      hash(kind, magnitude(ticks[row] - (ticks[row - 1] ?? 0))),
      kind,
    );
  }
  return values;
}

export function codeSeries(tools: LaneTools, given: LaneBatch, lane: number): Pick<LaneBatch, 'counters' | 'events'> {
  const { coder } = tools;
  const out: Pick<LaneBatch, 'counters' | 'events'> = { counters: [], events: [] };
  for (let i = 0, count = coder.count('counters', given.counters.length); i < count; i++) {
    const own = given.counters[i] ?? { counter: 0, timeNs: NOTHING, value: NOTHING };
    const last = out.counters.at(-1);
    const counter = coder.index('counter', own.counter, 2 ** 31, last?.counter ?? -1);
    const twin = given.counters.findIndex(({ timeNs }) => timeNs === own.timeNs);
    const back = coder.index('shared times', i - twin, i + 1, counter);
    const timeNs = back > 0 ? out.counters[i - back].timeNs : codeTimes(tools, own.timeNs, lane, ~counter);
    const beside = last?.timeNs === timeNs ? last.value : NOTHING;
    out.counters.push({ counter, timeNs, value: codeValues(tools, own.value, timeNs, beside, ~counter) });
  }
  for (let i = 0, count = coder.count('event classes', given.events.length); i < count; i++) {
    const own = given.events[i] ?? { eventClass: 0, timeNs: NOTHING, fields: [] };
    const eventClass = coder.index('event class', own.eventClass, 2 ** 31, out.events.at(-1)?.eventClass ?? -1);
    const timeNs = codeTimes(tools, own.timeNs, lane, eventClass);
    const fields: Float64Array[] = [];
    for (let field = 0, width = coder.count('fields', own.fields.length, eventClass); field < width; field++) {
      const kind = hash(eventClass, field);
      fields.push(codeValues(tools, own.fields[field] ?? NOTHING, timeNs, fields[field - 1] ?? NOTHING, kind));
    }
    out.events.push({ eventClass, timeNs, fields });
  }
  return out;
}
