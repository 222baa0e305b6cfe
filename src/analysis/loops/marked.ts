/** Loops whose iterations start where the user says. */
import { fullLaneName } from '../../model/lanes';
import type { TimeRange } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { Found } from './found';
import { timingRhythms } from './rhythms';
import { spansIn } from './sequence';
import { inSlices } from './slices';
import { medianOf } from './statistics';
import type { LoopOverride } from './structure';

export type MarkOverride = Exclude<LoopOverride, { kind: 'period' }>;

interface Marks {
  timesNs: number[];
  /** Where the last marking span ends. */
  lastNs: number;
}

function* spanMarks(trace: Trace, lane: number, name: number, site: number | undefined, range: TimeRange): Task<Marks> {
  const batch = trace.batches[lane];
  const { spans } = batch;
  const marks: Marks = { timesNs: [], lastNs: range.startNs };
  for (const row of batch.rows) {
    const { from, to } = spansIn(batch, row, range);
    yield* inSlices(from, to, (first, end) => {
      for (let span = first; span < end; span++) {
        if (spans.name[span] !== name || (site !== undefined && spans.site[span] !== site)) continue;
        marks.timesNs.push(spans.startNs[span]);
        marks.lastNs = Math.max(marks.lastNs, spans.endNs[span]);
      }
    });
  }
  return marks;
}

function eventMarks(trace: Trace, lane: number, name: string, range: TimeRange): Marks {
  const timesNs = trace.batches[lane].events
    .filter(({ eventClass }) => trace.eventClasses[eventClass].name === name)
    .flatMap(({ timeNs }) => [
      ...timeNs.subarray(firstAtLeast(timeNs, range.startNs), firstAtLeast(timeNs, range.endNs)),
    ]);
  return { timesNs, lastNs: range.startNs };
}

export const markName = ({ names }: Trace, override: MarkOverride): string =>
  override.kind === 'event' ? override.name : (names[override.name]?.text ?? 'The chosen span');

/** Nothing marks the end of the last iteration, so it gets the usual length, or that of its span if that is more. */
export function* markedLoops(trace: Trace, override: MarkOverride, range: TimeRange): Task<Found[]> {
  const { lane } = override;
  if (!trace.batches[lane]) return [];
  const { timesNs, lastNs } =
    override.kind === 'span'
      ? yield* spanMarks(trace, lane, override.name, override.site, range)
      : eventMarks(trace, lane, override.name, range);
  const starts = Float64Array.from(timesNs)
    .sort()
    .filter((ns, i, all) => i === 0 || ns > all[i - 1]);
  if (starts.length < 2) return [];
  const usualNs = medianOf(1, starts.length, (i) => starts[i] - starts[i - 1]);
  const boundariesNs = new Float64Array(starts.length + 1);
  boundariesNs.set(starts);
  boundariesNs[starts.length] = Math.min(range.endNs, Math.max(lastNs, starts[starts.length - 1] + usualNs));
  const evidence = `Each ${markName(trace, override)} on ${fullLaneName(trace.lanes, lane)} starts an iteration, as you chose.`;
  return [{ boundariesNs, method: 'user', confidence: 1, evidence, rhythms: timingRhythms(boundariesNs) }];
}
