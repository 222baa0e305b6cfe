import type { ReactNode } from 'react';
import type { Difference, TraceInfo, UnusualIterations } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { formatCount, formatQuantity } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { SaveAsCsv } from '../../controls/Table';
import { type Sheet, sheetOf } from '../../figures/sheet';
import { useTrace, useView } from '../../state/store';
import { goToIteration } from '../../state/structure';
import { NameLabel } from '../NameLabel';

const DIFFERENCES_SHOWN = 3;
const LANES_NAMED = 2;

const signed = (value: number, format: (value: number) => string): string =>
  `${value < 0 ? '−' : '+'}${format(Math.abs(value))}`;

function describeWhere(info: TraceInfo, { lanes, laneCount, extraCalls }: Difference): string {
  const where =
    laneCount > LANES_NAMED
      ? `${formatCount(laneCount)} lanes, most on ${fullLaneName(info.lanes, lanes[0])}`
      : lanes.map((lane) => fullLaneName(info.lanes, lane)).join(' and ');
  return Math.abs(extraCalls) >= 0.5
    ? `${signed(Math.round(extraCalls), formatQuantity)} call${Math.round(Math.abs(extraCalls)) > 1 ? 's' : ''}, ${where}`
    : where;
}

const unusualSheet = (info: TraceInfo, listed: UnusualIterations['listed']): Sheet =>
  sheetOf(listed, [
    ['Iteration', ({ iteration }) => iteration + 1],
    ['Start (ns)', ({ startNs }) => startNs],
    ['Duration (ns)', ({ startNs, endNs }) => endNs - startNs],
    ['Typical (ns)', ({ typicalNs }) => typicalNs],
    ['Differs most in', ({ differences: [first] }) => first && info.names[first.name].text],
    ['By (ns)', ({ differences: [first] }) => first?.extraNs],
    ['Where', ({ differences: [first] }) => first && describeWhere(info, first)],
  ]);

export function UnusualList({
  unusual: { total, listed },
  loop,
}: {
  unusual: UnusualIterations;
  loop: number;
}): ReactNode {
  const { info } = useTrace();
  const scope = useView('scope');
  return (
    <>
      {total > 0 && <SaveAsCsv label="Unusual iterations" sheet={() => unusualSheet(info, listed)} />}
      <h3>
        Unusual iterations{' '}
        <span className="muted">
          {total > listed.length ? `${listed.length} of ${formatCount(total)}` : total || ''}
        </span>
      </h3>
      {total === 0 && <p className="muted">None stands out from its neighbours.</p>}
      <ol className="unusual">
        {listed.map(({ iteration, startNs, endNs, typicalNs, hasFlush, differences }) => (
          <li key={iteration}>
            <button
              type="button"
              className="side-item"
              aria-pressed={scope.kind === 'iteration' && scope.loop === loop && scope.iteration === iteration}
              onClick={() => goToIteration(loop, iteration)}
            >
              <span className="spread">
                <strong>Iteration {formatCount(iteration + 1)}</strong>
                <span>
                  {formatDuration(endNs - startNs)}{' '}
                  <span className="cost">{((endNs - startNs) / typicalNs).toFixed(1)}×</span>
                </span>
              </span>
              {hasFlush && <span className="muted">The tracer flushes its buffer.</span>}
              {differences.slice(0, DIFFERENCES_SHOWN).map((difference) => (
                <span key={difference.name} className="difference">
                  <span className="spread">
                    <NameLabel name={difference.name} />
                    <span>{signed(difference.extraNs, formatDuration)}</span>
                  </span>
                  <span className="muted clip">{describeWhere(info, difference)}</span>
                </span>
              ))}
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}
