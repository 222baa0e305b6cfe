import { Sweep } from '../../model/activity';
import { shownName } from '../../model/naming';
import { type Scope, scopeLanes, scopeRanges } from '../../model/scope';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { layerSurface } from '../lod/strips';
import { shares } from '../shares/shares';
import { durationIn, spanSlices } from './spanSlices';

export interface LaneTableRequest {
  scope: Scope;
  /** Without one, the lanes' whole activity. */
  track?: number;
}

/** Lanes down, names across. The three matrices go lane after lane. */
export interface LaneTable {
  lanes: number[];
  /** Those with most self time, most first. */
  names: number[];
  /** Time on top, so that a lane's row adds up to the time it was active. */
  selfNs: Float64Array;
  totalNs: Float64Array;
  count: Float64Array;
}

export function* laneTable(trace: Trace, { scope, track }: LaneTableRequest): Task<LaneTable> {
  const names = (yield* shares(trace, { scope, track })).topNames.map(({ name }) => name);
  const columns = new Map(names.map((name, column) => [name, column]));
  const columnOf = Int32Array.from(trace.names, (_, name) => columns.get(shownName(trace, name)) ?? NONE);
  const lanes = scopeLanes(trace, scope).filter((lane) => {
    const { stack, states, rest } = layerSurface(trace, lane, { track });
    return stack.length + states.length > 0 || rest.restName !== NONE;
  });
  const matrix = () => new Float64Array(lanes.length * names.length);
  const table = { lanes, names, selfNs: matrix(), totalNs: matrix(), count: matrix() };

  for (const [index, lane] of lanes.entries()) {
    const first = index * names.length;
    for (const slice of spanSlices(trace, { ...scope, lanes: [lane] }, track)) {
      for (let span = slice.first; span < slice.end; span++) {
        const column = columnOf[slice.spans.name[span]];
        if (column === NONE) continue;
        table.totalNs[first + column] += durationIn(slice, span);
        table.count[first + column]++;
      }
      yield index / lanes.length;
    }
    for (const { startNs, endNs } of scopeRanges(trace, scope)) {
      const sweep = new Sweep(layerSurface(trace, lane, { track }), startNs, endNs);
      for (let steps = 1; sweep.next(); steps++) {
        if (steps % SPANS_PER_SLICE === 0) yield index / lanes.length;
        const column = sweep.name === NONE ? NONE : columnOf[sweep.name];
        if (column === NONE) continue;
        table.selfNs[first + column] += sweep.endNs - sweep.startNs;
        if (sweep.span !== NONE) continue;
        // Time outside any span has no spans to count: each stretch of it counts as one.
        table.totalNs[first + column] += sweep.endNs - sweep.startNs;
        table.count[first + column]++;
      }
    }
  }
  return table;
}
