/** What is lit, and the ways to choose it without a pointer. */
import type { ReactNode } from 'react';
import { BURST_BINS, type BurstBrush, type Bursts } from '../../../engine/api';
import { counted, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { brushBursts, clearBrush, type MeasureChoice, useBrush } from '../../state/bursts';
import { showRange } from '../../state/navigation';
import { pointOut } from '../../state/pointOut';
import { setView, useTrace, useView } from '../../state/store';
import { usePalette } from '../../theme/colours';
import { type Bins, binsOfValues, binTotals, peaksOf, valuesOfBins } from './bins';

interface Props {
  bursts: Bursts;
  choice: MeasureChoice;
}

function Lit({ bursts: { lit, all }, choice, brush }: Props & { brush: BurstBrush }): ReactNode {
  const { info } = useTrace();
  const longest = lit?.longest;
  const showLongest = () => {
    if (!longest) return;
    pointOut(info, longest.lane, longest);
    showRange(longest, 1);
  };
  return (
    <>
      <p role="status">
        {lit &&
          `${counted(lit.count, 'burst')} lit${brush.lanes ? ` within ${counted(brush.lanes.length, 'lane')}` : ''}`}
        {lit && longest && (
          <span className="muted">
            : {formatShare(lit.ns / all.ns)} of the computation, {choice.label} {choice.format(lit.mean)} on average
          </span>
        )}
      </p>
      <p className="burst-links">
        <button type="button" className="link" disabled={!longest} onClick={showLongest}>
          Show the longest
        </button>
        <button
          type="button"
          className="link"
          onClick={() =>
            setView({ burstZoom: { low: brush.low, high: brush.high }, burstBrush: undefined, burstLanes: [] })
          }
        >
          Zoom in
        </button>
        <button type="button" className="link" onClick={clearBrush}>
          Clear
        </button>
      </p>
    </>
  );
}

export function BurstChoice({ bursts, choice }: Props): ReactNode {
  const [{ info }, palette, brush, byTime] = [useTrace(), usePalette(), useBrush(), useView('burstWeight') === 'time'];
  const { all, unmeasured } = bursts;
  const bins = brush ? binsOfValues(bursts, brush) : { first: 0, end: BURST_BINS };
  const values = brush ?? bursts.extent;
  const light = (chosen: Bins, lanes?: number[]) => brushBursts(info, valuesOfBins(bursts, chosen), lanes);
  const slider = (label: string, bin: number, value: number, move: (bin: number) => Bins) => (
    <label className="burst-slider">
      <span className="muted">{label}</span>
      <input
        type="range"
        max={BURST_BINS}
        value={bin}
        aria-label={`Light bursts ${label.toLowerCase()}`}
        aria-valuetext={choice.format(value)}
        onChange={({ target }) => light(move(target.valueAsNumber), brush?.lanes)}
      />
      {choice.format(value)}
    </label>
  );
  return (
    <div className="side right burst-choice">
      <h3>
        {counted(all.count, 'burst')}, {formatDuration(all.ns)}
      </h3>
      {unmeasured.count > 0 && (
        <p className="muted">{formatShare(unmeasured.ns / all.ns)} of that time is not measured.</p>
      )}
      {brush && <Lit {...{ bursts, choice, brush }} />}
      {slider('From', bins.first, values.low, (bin) => ({ first: Math.min(bin, bins.end - 1), end: bins.end }))}
      {slider('To', bins.end, values.high, (bin) => ({ first: bins.first, end: Math.max(bin, bins.first + 1) }))}
      <h3>Groups</h3>
      {peaksOf(binTotals(byTime ? bursts.timeNs : bursts.counts)).map((peak) => {
        const { low, high } = valuesOfBins(bursts, peak);
        const isLit = brush !== undefined && !brush.lanes && peak.first === bins.first && peak.end === bins.end;
        return (
          <button
            key={peak.first}
            type="button"
            className="side-item"
            aria-pressed={isLit}
            onClick={() => (isLit ? clearBrush() : light(peak))}
          >
            <span className="spread">
              <span>
                <i className="swatch" style={{ background: palette.ramp((peak.first + peak.end) / 2 / BURST_BINS) }} />{' '}
                {choice.format(low)} to {choice.format(high)}
              </span>
              <span className="muted">{formatShare(peak.weight / (byTime ? all.ns : all.count))}</span>
            </span>
          </button>
        );
      })}
    </div>
  );
}
