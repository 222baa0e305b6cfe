import type { ReactNode } from 'react';
import { IPC, type IterationMeasure, type Loop, type Structure, type TraceInfo } from '../../../engine/api';
import { formatQuantity } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Select } from '../../controls/Select';
import { NO_WHOLE_ITERATION, useAveragedOver, useHeldIterations } from '../../excerpt/iterations';
import { counterChoices } from '../../state/lookups';
import { useScope } from '../../state/scope';
import { setView, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import type { PanelSpec } from '../panel';
import { MethodSelect, Overrides, WithLoop } from './Detection';
import { DurationPlot, HeatMap } from './IterationPlots';
import { Representative } from './Representative';
import { StructureTree } from './StructureTree';
import { UnusualList } from './UnusualList';
import './iterations.css';

interface MeasureChoice {
  value: string;
  label: string;
  measure: IterationMeasure;
  format(value: number): string;
}

function useMeasure(info: TraceInfo): { chosen: MeasureChoice; choices: MeasureChoice[] } {
  const choices: MeasureChoice[] = [
    { value: 'compute', label: 'Compute time', measure: 'compute', format: formatDuration },
    { value: 'mpi', label: 'MPI time', measure: 'mpi', format: formatDuration },
    ...counterChoices(info).map(({ name, counter }) => {
      return {
        value: name,
        label: name,
        measure: { counter },
        format: counter === IPC ? (ipc: number) => ipc.toFixed(2) : formatQuantity,
      };
    }),
  ];
  const word = useView('measure');
  return { chosen: choices.find(({ value }) => value === word) ?? choices[0], choices };
}

function Controls(): ReactNode {
  const { info } = useTrace();
  const { chosen, choices } = useMeasure(info);
  return (
    <>
      <Overrides />
      <MethodSelect />
      {info.timeAxis === 'real' && (
        <Select label="Map" value={chosen.value} options={choices} onChange={(measure) => setView({ measure })} />
      )}
    </>
  );
}

interface OfLoop {
  loop: Loop;
  index: number;
  structure: Structure;
}

/** On a logical time axis no lane is slow, and an iteration is longer only if it has more calls in a row. */
function UntimedIterations({ loop, index, structure }: OfLoop): ReactNode {
  return (
    <div className="iterations">
      <div className="side left">
        <StructureTree structure={structure} shown={index} />
        <Representative part={loop.representative} />
      </div>
      <div className="iteration-plots">
        <DurationPlot {...{ loop, index }} unusual={[]} />
      </div>
    </div>
  );
}

function Iterations({ loop, index, structure }: OfLoop): ReactNode {
  const { measure, label, format } = useMeasure(useTrace().info).chosen;
  const request = { boundariesNs: loop.boundariesNs, lanes: useScope().lanes };
  const [{ first, boundariesNs }, isAveraged] = [useHeldIterations(loop), useAveragedOver(index) > 1];
  const map = useAnalysis('iterationMap', boundariesNs && { ...request, boundariesNs, measure });
  const unusual = useAnalysis('unusualIterations', isAveraged ? undefined : request);
  const title = `${label} by lane${boundariesNs === loop.boundariesNs ? '' : ', in this excerpt'}`;
  return (
    <div className="iterations">
      <div className="side left">
        <StructureTree structure={structure} shown={index} />
        <Representative part={loop.representative} />
      </div>
      <div className="iteration-plots">
        <DurationPlot {...{ loop, index }} unusual={unusual.value?.listed.map(({ iteration }) => iteration) ?? []} />
        {boundariesNs ? (
          <Awaited answer={map}>{(value) => <HeatMap {...{ index, first, format, title }} map={value} />}</Awaited>
        ) : (
          <Placeholder>{NO_WHOLE_ITERATION}</Placeholder>
        )}
      </div>
      <div className="side right">
        {isAveraged ? (
          <Placeholder>The excerpt has only mean durations, so it cannot list unusual iterations.</Placeholder>
        ) : (
          <Awaited answer={unusual}>{(value) => <UnusualList unusual={value} loop={index} />}</Awaited>
        )}
      </div>
    </div>
  );
}

function Body(): ReactNode {
  const Shown = useTrace().info.timeAxis === 'logical' ? UntimedIterations : Iterations;
  return (
    <WithLoop>
      {(loop, index, structure) => <Shown key={`${loop.startNs}/${loop.iterations}`} {...{ loop, index, structure }} />}
    </WithLoop>
  );
}

export const iterationsPanel: PanelSpec = {
  id: 'iterations',
  title: 'Iterations',
  applies: ({ counts }) => counts.spans + counts.events > 0,
  Body,
  Controls,
};
