import type { ReactNode } from 'react';
import { hasEfficiency, type Loop } from '../../../engine/api';
import { Awaited, Placeholder } from '../../controls/Contained';
import { useHeldIterations } from '../../excerpt/iterations';
import { useScope } from '../../state/scope';
import { useLoop } from '../../state/structure';
import { useAnalysis } from '../../state/useAnalysis';
import type { PanelSpec } from '../panel';
import { FactorTree } from './FactorTree';
import { IterationFactors } from './IterationFactors';
import { UsefulByRank } from './UsefulByRank';
import './efficiency.css';

/** It asks apart from the tree, so that a change of the scope's time does not replay the loop again. */
function OfLoop({ loop, index }: { loop: Loop; index: number }): ReactNode {
  const [{ first, boundariesNs }, { lanes }] = [useHeldIterations(loop), useScope()];
  const request = boundariesNs && { scope: { ranges: [], lanes }, boundariesNs };
  const [answer, replay] = [
    useAnalysis('efficiency', request),
    useAnalysis('idealReplay', request && { ...request, scope: { ranges: [] } }),
  ];
  if (!request) return null;
  return (
    <Awaited answer={{ ...answer, pending: answer.pending || replay.pending }}>
      {({ iterations, threading }) =>
        iterations && (
          <IterationFactors times={iterations} idealNs={replay.value?.iterationsNs} {...{ threading, index, first }} />
        )
      }
    </Awaited>
  );
}

function Body(): ReactNode {
  const [scope, { loop, index }] = [useScope(), useLoop()];
  const [answer, replay] = [useAnalysis('efficiency', { scope }), useAnalysis('idealReplay', { scope })];
  const isSettled = !answer.pending && !replay.pending;
  const failed = replay.error === undefined ? undefined : { doubts: [replay.error], lacksRecords: true };
  return (
    <Awaited answer={{ ...answer, pending: !isSettled }}>
      {(times) =>
        times.ranks.lane.length === 0 || times.runNs === 0 ? (
          <Placeholder>The scope has no time of any rank.</Placeholder>
        ) : (
          <div className="efficiency">
            <FactorTree times={times} replay={isSettled ? (failed ?? replay.value) : undefined} />
            <div className="efficiency-plots">
              {loop && <OfLoop key={`${loop.startNs}/${loop.endNs}/${loop.iterations}`} {...{ loop, index }} />}
              <UsefulByRank times={times} />
            </div>
          </div>
        )
      }
    </Awaited>
  );
}

export const efficiencyPanel: PanelSpec = { id: 'efficiency', title: 'Efficiency', applies: hasEfficiency, Body };
