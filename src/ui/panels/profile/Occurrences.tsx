import { bisectRight } from 'd3';
import type { ReactNode } from 'react';
import type { ProfileRow } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { counted, formatQuantity } from '../../../model/quantities';
import type { Scope } from '../../../model/scope';
import { formatDuration, formatInstant } from '../../../model/time';
import { Plot } from '../../charts/Plot';
import { Awaited } from '../../controls/Contained';
import { SaveAsCsv } from '../../controls/Table';
import { TipText } from '../../controls/Tooltip';
import { spanOfSelection } from '../../state/lookups';
import { goToSpan } from '../../state/selection';
import { setView, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { spanSheet } from '../spanSheet';
import { useRowColour } from './useRowColour';

/** The spans behind a row of the profile: their durations, and the longest of them or of one bar. */
export function Occurrences({
  row,
  scope,
  argumentKey,
}: {
  row: ProfileRow;
  scope: Scope;
  argumentKey?: string;
}): ReactNode {
  const { info } = useTrace();
  const colour = useRowColour()(row);
  const selected = spanOfSelection(info, useView('selection'));
  const { name, track, value, caller, minNs, maxNs } = row;
  const [of, chosen] = [`${row.count}_${minNs}_${maxNs}`, useView('profileBar')];
  const bin = chosen?.of === of ? chosen.bar : undefined;
  const setBin = (bar?: number) => setView({ profileBar: bar === undefined ? undefined : { of, bar } });
  const argument = argumentKey === undefined ? undefined : { key: argumentKey, value: value ?? '' };
  const answer = useAnalysis('occurrences', { scope, name, track, caller, argument, minNs, maxNs, bin });
  return (
    <aside className="side right occurrences" aria-label="Spans of this row">
      <Awaited answer={answer}>
        {({ edgesNs, counts, longest }) => {
          const binAt = (ns: number) => Math.max(0, Math.min(counts.length - 1, bisectRight(edgesNs, ns) - 1));
          const between = (i: number) => `${formatDuration(edgesNs[i])} to ${formatDuration(edgesNs[i + 1])}`;
          return (
            <>
              <Plot
                title="Durations"
                note={<span className="on-screen">click a bar for its spans</span>}
                label="Histogram of the durations"
                left={34}
                x={{
                  domain: [edgesNs[0], edgesNs[counts.length]],
                  log: true,
                  title: 'Duration',
                  format: (ns) => formatInstant(ns, ns / 100),
                }}
                y={{
                  domain: [0, Math.max(1, ...counts)],
                  title: 'Spans',
                  format: (count) => (Number.isInteger(count) ? formatQuantity(count) : ''),
                }}
                draw={(context, { x, y, height }) => {
                  context.fillStyle = colour;
                  counts.forEach((count, i) => {
                    const tall = count === 0 ? 0 : Math.max(2, height - y(count));
                    context.globalAlpha = bin === undefined || bin === i ? 1 : 0.35;
                    context.fillRect(x(edgesNs[i]), height - tall, x(edgesNs[i + 1]) - x(edgesNs[i]) - 0.7, tall);
                  });
                }}
                tip={(ns) => <TipText title={counted(counts[binAt(ns)], 'span')} lines={[between(binAt(ns))]} />}
                onPick={(ns) => setBin(binAt(ns) === bin || counts[binAt(ns)] === 0 ? undefined : binAt(ns))}
              />
              <SaveAsCsv
                label="Longest spans"
                sheet={() =>
                  spanSheet(
                    info,
                    longest.map((span) => ({ ...span, name })),
                  )
                }
              />
              <h3>{bin === undefined || bin >= counts.length ? 'Longest spans' : `Spans of ${between(bin)}`}</h3>
              <ol>
                {longest.map((span, place) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: spans of no length can be alike in everything else
                  <li key={place}>
                    <button
                      type="button"
                      className="side-item spread"
                      aria-pressed={selected?.lane === span.lane && selected.startNs === span.startNs}
                      onClick={() => goToSpan(info, span, { openDetails: false })}
                    >
                      <span className="clip">
                        {fullLaneName(info.lanes, span.lane)}{' '}
                        <span className="muted">at {formatInstant(span.startNs, info.durationNs / 1e5)}</span>
                      </span>
                      <span>{formatDuration(span.endNs - span.startNs)}</span>
                    </button>
                  </li>
                ))}
              </ol>
            </>
          );
        }}
      </Awaited>
    </aside>
  );
}
