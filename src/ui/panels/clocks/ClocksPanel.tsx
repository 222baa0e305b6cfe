import type { ReactNode } from 'react';
import {
  type ClockPair,
  type ClockRepair,
  type Clocks,
  describeRepair,
  describeViolations,
  formatOffset,
  hasSeveralClocks,
  mayHavePairs,
  type TraceInfo,
} from '../../../engine/api';
import { counted, formatCount } from '../../../model/quantities';
import { formatInstant } from '../../../model/time';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Segmented } from '../../controls/Select';
import { SaveAsCsv } from '../../controls/Table';
import { type Sheet, sheetOf } from '../../figures/sheet';
import { chooseAligned } from '../../state/session';
import { currentView, TraceProvider, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import type { PanelSpec } from '../panel';
import { outOfOrder } from './AlignOffer';
import { DelayPlots } from './DelayPlots';
import { delayOf, goToPair, namePair } from './goToPair';
import { Offsets } from './Offsets';
import './clocks.css';

const KINDS = {
  message: 'Message',
  collective: 'Collective',
  segment: 'TCP segment',
  launch: 'Launch',
  sync: 'Wait for a GPU',
};

function PairButton({ pair }: { pair: ClockPair }): ReactNode {
  const delayNs = delayOf(pair.recorded);
  return (
    <button type="button" className="side-item" onClick={() => goToPair(pair)}>
      <span className="spread">
        <span className="clip">{namePair(useTrace().info, pair)}</span>
        <span className="cost">{formatOffset(delayNs, Math.max(1, Math.abs(delayNs) / 100))}</span>
      </span>
      <span className="muted">
        {KINDS[pair.kind]}, recorded at{' '}
        {formatInstant(pair.recorded.causeNs, Math.max(1, pair.recorded.causeNs / 1000))}
      </span>
    </button>
  );
}

const pairSheet = (info: TraceInfo, pairs: ClockPair[]): Sheet =>
  sheetOf(pairs, [
    ['Pair', (pair) => namePair(info, pair)],
    ['Kind', ({ kind }) => KINDS[kind]],
    ['Recorded at (ns)', ({ recorded }) => recorded.causeNs],
    ['Recorded delay (ns)', ({ recorded }) => delayOf(recorded)],
  ]);

function Verdict({ clocks, repair }: { clocks: Clocks; repair: ClockRepair }): ReactNode {
  const { info } = useTrace();
  const { outliers, outlierCount, delays, model } = repair;
  return (
    <div className="side left">
      <h3>
        {counted(repair.clocks.length, 'clock')}, {counted(clocks.pairs, 'pair')}
      </h3>
      <p className="muted">
        {clocks.violations > 0 ? `As recorded, ${describeViolations(clocks)}.` : 'No effect comes before its cause.'}
      </p>
      <p>{describeRepair(repair)}</p>
      {model !== 'none' && (
        <>
          <h3>Worst violation</h3>
          <PairButton pair={delays.recorded[0].example} />
        </>
      )}
      {outlierCount > 0 && (
        <>
          <SaveAsCsv label="Pairs left out" sheet={() => pairSheet(info, outliers)} />
          <h3>
            Left out{' '}
            <span className="muted">
              {outlierCount > outliers.length && `${outliers.length} of `}
              {formatCount(outlierCount)}
            </span>
          </h3>
          <ol aria-label="Outliers">
            {outliers.map((pair) => (
              <li key={`${pair.causeLane}/${pair.recorded.causeNs}/${pair.effectLane}/${pair.recorded.effectNs}`}>
                <PairButton pair={pair} />
              </li>
            ))}
          </ol>
        </>
      )}
    </div>
  );
}

function Repair(): ReactNode {
  return (
    <Awaited answer={useAnalysis('clocks', { repair: true })}>
      {(clocks) =>
        clocks.repair ? (
          <div className="clocks">
            <Verdict clocks={clocks} repair={clocks.repair} />
            <Offsets repair={clocks.repair} />
            <DelayPlots repair={clocks.repair} />
          </div>
        ) : (
          <Placeholder>
            No message, collective or TCP segment is seen on two clocks, so they cannot be compared.
          </Placeholder>
        )
      }
    </Awaited>
  );
}

/** Whichever times the timeline shows, this tab is about the recorded ones, and about the whole trace. */
function Body(): ReactNode {
  const trace = useTrace();
  return (
    <TraceProvider value={trace.recorded ?? trace}>
      <Repair />
    </TraceProvider>
  );
}

function Switch(): ReactNode {
  const isAligned = useView('aligned');
  if (!useAnalysis('clocks', { repair: false }).value?.violations) return null;
  return (
    <Segmented
      label="Times"
      value={isAligned ? 'aligned' : 'recorded'}
      options={[
        { value: 'recorded', label: 'As recorded' },
        { value: 'aligned', label: 'Aligned' },
      ]}
      onChange={(times) => chooseAligned(times === 'aligned')}
    />
  );
}

function Controls(): ReactNode {
  const trace = useTrace();
  return (
    <TraceProvider value={trace.recorded ?? trace}>
      <Switch />
    </TraceProvider>
  );
}

export const clocksPanel: PanelSpec = {
  id: 'clocks',
  title: 'Clocks',
  applies: (info) =>
    mayHavePairs(info) && (hasSeveralClocks(info) || outOfOrder.has(info) || currentView().tab === 'clocks'),
  Body,
  Controls,
};
