import { argumentText } from '../../model/spanArguments';
import { FLOW, type Trace } from '../../model/trace';

/** `lane | track depth | name start-end arguments` of every span, in times from `baseNs`. */
export function listSpans({ batches, lanes, tracks, names, originNs }: Trace, baseNs = 0): string[] {
  const shiftNs = Number(originNs - BigInt(baseNs));
  return batches.flatMap(({ rows, spans }, lane) =>
    rows.flatMap(({ track, depth, first, end }) =>
      Array.from({ length: end - first }, (_, i) => {
        const span = first + i;
        const times = `${spans.startNs[span] + shiftNs}-${spans.endNs[span] + shiftNs}`;
        const own = `${names[spans.name[span]].text} ${times} ${argumentText(spans, span)}`;
        return `${lanes[lane].name} | ${tracks[track].name} ${depth} | ${own.trimEnd()}`;
      }),
    ),
  );
}

/** `source > target`, by the names of their spans. */
export function listFlows({ batches, names }: Trace): string[] {
  const nameOf = (lane: number, span: number) => names[batches[lane].spans.name[span]].text;
  return batches.flatMap(({ sent }, lane) =>
    [...sent.kind.keys()]
      .filter((row) => sent.kind[row] === FLOW)
      .map((row) => `${nameOf(lane, sent.sendSpan[row])} > ${nameOf(sent.peer[row], sent.receiveSpan[row])}`),
  );
}

/** `lane | counter | values`. */
export const listCounters = ({ batches, lanes, counters }: Trace): string[] =>
  batches.flatMap((batch, lane) =>
    batch.counters.map(({ counter, value }) => `${lanes[lane].name} | ${counters[counter].name} | ${value.join(' ')}`),
  );
