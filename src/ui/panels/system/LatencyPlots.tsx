import type { ReactNode } from 'react';
import { type LatencyPlot, type LatencyPlotRequest, type NamedSpan, systemLaneLabel } from '../../../engine/api';
import { formatDuration, formatInstant } from '../../../model/time';
import { DurationHistogram, describeBar } from '../../charts/durations';
import { Awaited } from '../../controls/Contained';
import { SaveAsCsv } from '../../controls/Table';
import { spanOfSelection } from '../../state/lookups';
import { revealSpan } from '../../state/reveal';
import { setView, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { spanSheet } from '../spanSheet';
import { LatencyScatter } from './LatencyScatter';

function Slowest({ plot, bar }: { plot: LatencyPlot; bar?: number }): ReactNode {
  const { info } = useTrace();
  const selected = spanOfSelection(info, useView('selection'));
  const describe = ({ name, lane, startNs }: NamedSpan) =>
    `${info.names[name].text} on ${systemLaneLabel(info.lanes, lane)} at ${formatInstant(startNs, info.durationNs / 1e5)}`;
  return (
    <aside className="slowest" aria-label="Slowest">
      <SaveAsCsv label="Slowest" sheet={() => spanSheet(info, plot.slowest)} />
      <h3 className="clip">
        {bar === undefined || bar >= plot.counts.length ? 'Slowest' : describeBar(plot.edgesNs, bar)}
      </h3>
      <ol>
        {plot.slowest.map((span, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: spans of no length can be alike in everything else
          <li key={place}>
            <button
              type="button"
              className="side-item spread"
              title={describe(span)}
              aria-pressed={
                selected?.lane === span.lane && selected.startNs === span.startNs && selected.endNs === span.endNs
              }
              onClick={() => revealSpan(info, span)}
            >
              <span className="clip">
                {systemLaneLabel(info.lanes, span.lane)}{' '}
                <span className="muted">at {formatInstant(span.startNs, Math.max(1, span.startNs / 1e3))}</span>
              </span>
              <span>{formatDuration(span.endNs - span.startNs)}</span>
            </button>
          </li>
        ))}
      </ol>
    </aside>
  );
}

interface Props {
  request: LatencyPlotRequest;
  title: string;
  noun: string;
  colour: string;
}

/** The spans behind a row of the table: over time, by duration, and the slowest of them or of one bar. */
export function LatencyPlots({ request, title, noun, colour }: Props): ReactNode {
  const axis = `${request.floorNs}_${request.maxNs}`;
  const choice = useView('latencyBar');
  const bar = choice?.of === axis ? choice.bar : undefined;
  return (
    <Awaited answer={useAnalysis('latencyPlot', { ...request, bar })}>
      {(plot) => (
        <>
          <LatencyScatter {...{ plot, title, noun, colour }} />
          <div className="latency-details">
            <DurationHistogram
              edgesNs={plot.edgesNs}
              counts={plot.counts}
              {...{ noun, colour }}
              chosen={bar}
              onChoose={(chosen) =>
                setView({ latencyBar: chosen === undefined ? undefined : { of: axis, bar: chosen } })
              }
            />
            <Slowest {...{ plot, bar }} />
          </div>
        </>
      )}
    </Awaited>
  );
}
