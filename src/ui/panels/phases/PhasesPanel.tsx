import { greatest } from 'd3';
import type { ReactNode } from 'react';
import { availableSignals, type PhaseRegion, type Phases, SIGNAL_LABELS, type SignalKind } from '../../../engine/api';
import { formatDuration, formatInstant } from '../../../model/time';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Select } from '../../controls/Select';
import { showRange } from '../../state/navigation';
import { useScope } from '../../state/scope';
import { setView, useTrace, useView } from '../../state/store';
import { signalOf } from '../../state/structure';
import { useAnalysis } from '../../state/useAnalysis';
import { Overrides } from '../iterations/Detection';
import type { PanelSpec } from '../panel';
import { RegionPlots } from './RegionPlots';
import { ScalogramPlot, SignalPlot } from './TimePlots';
import './phases.css';

function Controls(): ReactNode {
  const options = availableSignals(useTrace().info).map((value) => ({
    value,
    label: SIGNAL_LABELS[value].label.toLowerCase(),
  }));
  return (
    <>
      <Overrides />
      <Select
        label="Signal"
        value={signalOf(useView('signal'))}
        options={options}
        onChange={(signal) => setView({ signal })}
      />
    </>
  );
}

function describePeriod({ period, startNs, endNs }: PhaseRegion): string {
  return period
    ? `${formatDuration(period.periodNs)}, ${((endNs - startNs) / period.periodNs).toFixed(1)} times`
    : 'No period';
}

function Plots({ phases, kind }: { phases: Phases; kind: SignalKind }): ReactNode {
  const { regions } = phases;
  const chosenNs = useView('regionAt');
  if (phases.signal.values.length === 0)
    return <Placeholder>The scope has nothing to make this signal from.</Placeholder>;
  const weight = ({ startNs, endNs, period }: PhaseRegion) => (endNs - startNs) * (period ? 1 : 1e-6);
  const region = regions.find(({ startNs }) => startNs === chosenNs) ?? greatest(regions, weight);
  const instant = (ns: number) => formatInstant(ns, (phases.signal.endNs - phases.signal.startNs) / 100);
  return (
    <div className="phases">
      <SignalPlot phases={phases} kind={kind} />
      <ScalogramPlot phases={phases} />
      <div className="phases-region">
        <section className="side" aria-label="Wavelet regions">
          <h3>Wavelet regions</h3>
          {regions.map((own) => (
            <button
              key={own.startNs}
              type="button"
              className="side-item"
              aria-pressed={own === region}
              title="Double click to show it"
              onClick={() => setView({ regionAt: own.startNs })}
              onDoubleClick={() => showRange(own)}
            >
              <span className="spread">
                <strong>{describePeriod(own)}</strong>
                <span className="muted">
                  {instant(own.startNs)} – {instant(own.endNs)}
                </span>
              </span>
            </button>
          ))}
          <p className="muted">{region?.verdict}</p>
        </section>
        {region && <RegionPlots region={region} />}
      </div>
    </div>
  );
}

function Body(): ReactNode {
  const signal = signalOf(useView('signal'));
  const answer = useAnalysis('phases', { scope: useScope(), signal });
  return <Awaited answer={answer}>{(phases) => <Plots phases={phases} kind={signal} />}</Awaited>;
}

export const phasesPanel: PanelSpec = {
  id: 'phases',
  title: 'Phases',
  applies: ({ counts, timeAxis }) => counts.spans > 0 && timeAxis !== 'logical',
  Body,
  Controls,
};
