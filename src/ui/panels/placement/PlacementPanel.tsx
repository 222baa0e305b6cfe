import { type ReactNode, useMemo } from 'react';
import { describeTopology, METHOD_LABELS, PLACEMENT_METHODS, recordedNodes } from '../../../engine/api';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Segmented, Select } from '../../controls/Select';
import { setView, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import type { PanelSpec } from '../panel';
import { useTrafficRequest } from '../traffic/useTrafficRequest';
import { Downloads } from './Downloads';
import { MachineTree } from './MachineTree';
import { Matrices } from './Matrices';
import { TopologyBar, TopologyForms } from './TopologyBar';
import { Verdict } from './Verdict';
import './placement.css';

function Body(): ReactNode {
  const { info } = useTrace();
  const [text, method, part] = [useView('topology'), useView('placeBy'), useView('placementPart')];
  const traffic = useTrafficRequest();
  const hasNodes = useMemo(() => recordedNodes(info).length > 0, [info]);
  const hasMachine = hasNodes || text !== '';
  const request = { traffic, topology: text || undefined, method, withPairs: true };
  const answer = useAnalysis('placement', hasMachine ? request : undefined);
  const placed = answer.pending ? undefined : answer.value;
  return (
    <div className="placement">
      <TopologyBar
        hasNodes={hasNodes}
        isBad={answer.error !== undefined}
        status={placed && describeTopology(placed.seating.topology)}
      >
        <Downloads placed={placed} />
      </TopologyBar>
      {hasMachine && !answer.error ? (
        <Awaited answer={answer}>
          {(shown) => (
            <div className="placement-parts">
              <Verdict placed={shown} />
              {part === 'machine' ? <MachineTree placed={shown} /> : <Matrices placed={shown} />}
            </div>
          )}
        </Awaited>
      ) : (
        <Placeholder>
          <p role="status" className={answer.error && 'bad'}>
            {answer.error ??
              'This input does not say which nodes its ranks ran on. Describe a machine to place them on.'}
          </p>
          <TopologyForms />
        </Placeholder>
      )}
    </div>
  );
}

function Controls(): ReactNode {
  return (
    <>
      <Segmented
        label="Show"
        value={useView('placementPart')}
        options={[
          { value: 'matrices', label: 'Matrices' },
          { value: 'machine', label: 'Machine' },
        ]}
        onChange={(placementPart) => setView({ placementPart })}
      />
      <Select
        label="Method"
        value={useView('placeBy')}
        options={PLACEMENT_METHODS.map((value) => ({ value, label: METHOD_LABELS[value] }))}
        onChange={(placeBy) => setView({ placeBy })}
      />
    </>
  );
}

export const placementPanel: PanelSpec = {
  id: 'placement',
  title: 'Placement',
  applies: ({ rankCount, counts, totals }) =>
    rankCount > 1 && (counts.messages + counts.collectives > (counts.flows ?? 0) || totals !== undefined),
  Body,
  Controls,
};
