import { type ReactNode, useMemo } from 'react';
import { hasTraffic, rankGroups, type TrafficOverview, unsizedCalls } from '../../../engine/api';
import { counted } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import type { TrafficMeasure } from '../../../share/settings/traffic';
import { Key } from '../../charts/legends';
import { MatrixChart } from '../../charts/MatrixChart';
import type { SparseMatrix } from '../../charts/matrixCells';
import { Awaited, Placeholder } from '../../controls/Contained';
import { perTrace, setView, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { usePalette } from '../../theme/colours';
import type { PanelSpec } from '../panel';
import { PairList } from './PairList';
import { PairMessages } from './PairMessages';
import { TrafficControls } from './TrafficControls';
import { OverTimePlot, SizePlot } from './TrafficPlots';
import { type TrafficView, useTrafficView } from './useTrafficView';
import { describeVolume, kindColour, kindLabel, MEASURES } from './wording';
import './traffic.css';

/** The ranks at which another node starts. */
const nodeEdges = perTrace((info): number[][] => {
  const { groupOf = new Int32Array() } = rankGroups(info, 'node') ?? {};
  const edges = [...groupOf.keys()].filter((rank) => rank > 0 && groupOf[rank] !== groupOf[rank - 1]);
  return edges.length < info.rankCount / 2 ? [edges] : [];
});

function matrixOf(traffic: TrafficOverview, measure: TrafficMeasure): SparseMatrix {
  const { ranks: size, source, target, waits } = traffic;
  if (measure !== 'wait') return { size, source, target, value: traffic[measure] };
  // An earlier answer, which has no waits, is shown until they come.
  return waits
    ? { size, source: waits.source, target: waits.target, value: waits.ns }
    : { size, source: new Int32Array(), target: new Int32Array(), value: new Float64Array() };
}

function Totals({ traffic }: { traffic: TrafficOverview }): ReactNode {
  const { kinds, unmodelledCalls, waitsAreIncomplete } = traffic;
  const unsized = unsizedCalls(traffic);
  const palette = usePalette();
  return (
    <ul className="traffic-totals" aria-label="Totals">
      {kinds.map((kind) => (
        <li key={kind.kind}>
          <Key colour={kindColour(palette, kind.kind)}>{kindLabel(kind)}</Key>{' '}
          <span className="muted clip">{describeVolume(kind)}</span>
        </li>
      ))}
      {unmodelledCalls > 0 && (
        <li className="muted" title="The trace does not give their operation or their members">
          {counted(unmodelledCalls, 'collective call')} not modelled
        </li>
      )}
      {unsized > 0 && (
        <li className="muted" title="Their messages are counted, and add no bytes">
          {counted(unsized, 'collective call')} of unknown size
        </li>
      )}
      {waitsAreIncomplete && (
        <li>
          <button type="button" className="link" onClick={() => setView({ tab: 'waits' })}>
            The wait times are incomplete: see why
          </button>
        </li>
      )}
    </ul>
  );
}

function Views({ traffic, view }: { traffic: TrafficOverview; view: TrafficView }): ReactNode {
  const { info } = useTrace();
  const { measure, groups, nameOf, request } = view;
  const [isLog, zoom, wanted, order] = [
    useView('matrixLog'),
    useView('matrixZoom'),
    useView('pair'),
    useView('pairOrder'),
  ];
  const matrix = useMemo(() => matrixOf(traffic, measure), [traffic, measure]);
  const pair = wanted?.every((index) => index < traffic.ranks) ? wanted : undefined;
  const pairRequest = pair && { ...request, source: pair[0], target: pair[1], order };
  const detail = useAnalysis('trafficDetail', pairRequest);
  const pairName = pair?.map(nameOf).join(' → ');
  const ofPair = detail.value?.overTime && detail.value.kinds.length > 0 ? detail.value : undefined;
  const { kinds, overTime } = ofPair ?? traffic;
  const isWait = measure === 'wait';
  const waitNs =
    isWait && pair ? matrix.value.find((_, i) => matrix.source[i] === pair[0] && matrix.target[i] === pair[1]) : 0;
  const unit = groups ? 'node' : 'rank';
  return (
    <>
      <div className="traffic-matrix">
        <MatrixChart
          {...{ matrix, zoom, nameOf }}
          label="Communication matrix"
          axes={isWait ? [`Late ${unit}`, `Waiting ${unit}`] : [`Sending ${unit}`, `Receiving ${unit}`]}
          blocks={groups ? undefined : nodeEdges(info)}
          log={isLog}
          format={MEASURES[measure].format}
          describe={(entry) => [
            isWait
              ? `${nameOf(matrix.target[entry])} waits ${formatDuration(matrix.value[entry])}`
              : describeVolume({ messages: traffic.messages[entry], bytes: traffic.bytes[entry] }),
            !isWait && traffic.isModelled && 'Collectives are modelled',
          ]}
          onZoom={(matrixZoom) => setView({ matrixZoom })}
          chosen={pair}
          onChoose={(chosen) => setView({ pair: chosen })}
        />
      </div>
      <Totals traffic={traffic} />
      <div className="traffic-plots">
        <SizePlot kinds={kinds} of={ofPair && pairName} />
        {overTime && kinds.length > 0 && (
          <OverTimePlot
            {...{ overTime, kinds }}
            measure={isWait ? (view.measures[0] === 'messages' ? 'messages' : 'bytes') : measure}
            of={ofPair && pairName}
          />
        )}
        {kinds.length === 0 && <Placeholder>No such traffic in this window.</Placeholder>}
      </div>
      <div className="traffic-list">
        {pair && pairName && pairRequest ? (
          <PairMessages
            key={pairName}
            title={pairName}
            note={waitNs ? `${nameOf(pair[1])} waits ${formatDuration(waitNs)} for ${nameOf(pair[0])}.` : undefined}
            request={pairRequest}
            answer={detail}
          />
        ) : (
          <PairList {...{ matrix, view }} />
        )}
      </div>
    </>
  );
}

function Body(): ReactNode {
  const view = useTrafficView();
  return (
    <div className="traffic-room">
      <div className="traffic">
        <TrafficControls view={view} />
        <Awaited answer={view.answer}>{(traffic) => <Views {...{ traffic, view }} />}</Awaited>
      </div>
    </div>
  );
}

export const trafficPanel: PanelSpec = {
  id: 'traffic',
  title: 'Communication',
  applies: hasTraffic,
  Body,
};
