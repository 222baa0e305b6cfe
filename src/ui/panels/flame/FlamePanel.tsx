import { lazy, type ReactNode, Suspense } from 'react';
import { callTracks, hasNestedCalls } from '../../../engine/api';
import { Segmented, Select } from '../../controls/Select';
import { perTrace, setView, useTrace, useView } from '../../state/store';
import type { PanelSpec } from '../panel';

const FlameBody = lazy(() => import('./FlameBody'));

const tracksOf = perTrace(callTracks);

function useTrack(): number {
  const [{ info }, chosen] = [useTrace(), useView('flameTrack')];
  return tracksOf(info).find((track) => info.tracks[track].name === chosen) ?? tracksOf(info)[0];
}

function Controls(): ReactNode {
  const [{ info }, track] = [useTrace(), useTrack()];
  const options = tracksOf(info).map((own) => ({ value: info.tracks[own].name, label: info.tracks[own].name }));
  return (
    <>
      {options.length > 1 && (
        <Select
          label="Of"
          value={info.tracks[track].name}
          options={options}
          onChange={(flameTrack) => setView({ flameTrack, flamePath: [] })}
        />
      )}
      <Segmented
        label="Direction"
        value={useView('bottomUp') ? 'up' : 'down'}
        options={[
          { value: 'down', label: 'Top-down' },
          { value: 'up', label: 'Bottom-up' },
        ]}
        onChange={(way) => setView({ bottomUp: way === 'up', flamePath: [] })}
      />
      <Segmented
        label="Show as"
        value={useView('flameAs')}
        options={[
          { value: 'graph', label: 'Graph' },
          { value: 'tree', label: 'Tree' },
        ]}
        onChange={(flameAs) => setView({ flameAs })}
      />
    </>
  );
}

function Body(): ReactNode {
  return (
    <Suspense fallback={<div aria-busy />}>
      <FlameBody track={useTrack()} />
    </Suspense>
  );
}

export const flamePanel: PanelSpec = {
  id: 'flame',
  title: 'Flame graph',
  applies: perTrace(hasNestedCalls),
  Body,
  Controls,
};
