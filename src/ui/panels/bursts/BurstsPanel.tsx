import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Segmented, Select } from '../../controls/Select';
import { burstMeasures, chooseBurstMeasure, type MeasureChoice, useBurstMeasure, useBursts } from '../../state/bursts';
import { setView, useTrace, useView } from '../../state/store';
import type { PanelSpec } from '../panel';
import { BurstChoice } from './BurstChoice';
import { BurstOverlay } from './BurstOverlay';
import { BurstPlots } from './BurstPlots';
import './bursts.css';

function Controls(): ReactNode {
  const [choices, { value }] = [burstMeasures(useTrace().info), useBurstMeasure()];
  const [weight, zoom] = [useView('burstWeight'), useView('burstZoom')];
  return (
    <>
      {zoom && (
        <button type="button" className="chip" onClick={() => setView({ burstZoom: undefined })}>
          Zoomed <X size={12} aria-label="Show all values" />
        </button>
      )}
      <Select label="Value" value={value} options={choices} onChange={chooseBurstMeasure} />
      <Segmented
        label="Weight"
        value={weight}
        options={[
          { value: 'time', label: 'Time' },
          { value: 'count', label: 'Count' },
        ]}
        onChange={(burstWeight) => setView({ burstWeight })}
      />
    </>
  );
}

function Histogram({ choice }: { choice: MeasureChoice }): ReactNode {
  return (
    <Awaited answer={useBursts()}>
      {(bursts) => {
        if (bursts.all.count === 0) return <Placeholder>Nothing computes in this scope.</Placeholder>;
        if (bursts.unmeasured.count === bursts.all.count) {
          return <Placeholder>{choice.label} was not read during any burst of this scope.</Placeholder>;
        }
        return (
          <div className="bursts">
            <BurstPlots {...{ bursts, choice }} />
            <BurstChoice {...{ bursts, choice }} />
          </div>
        );
      }}
    </Awaited>
  );
}

function Body(): ReactNode {
  const choice = useBurstMeasure();
  return <Histogram key={choice.value} choice={choice} />;
}

export const burstsPanel: PanelSpec = {
  id: 'bursts',
  title: 'Bursts',
  applies: (info) => burstMeasures(info).length > 0,
  Body,
  Controls,
  OnTimeline: BurstOverlay,
};
