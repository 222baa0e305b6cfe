import type { ReactNode } from 'react';
import { type Clocks, describeViolations, mayHavePairs, type TraceInfo } from '../../../engine/api';
import { chooseAligned, useAligning } from '../../state/session';
import { setView, useApp, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import './clocks.css';

/** Traces that were found to have violations. One that seems to have a single clock needs its tab then too. */
export const outOfOrder = new WeakSet<TraceInfo>();

/** The surrounding trace's violations, if it has any. Counting waits for the first drawing, which needs the same cores. */
export function useViolations(): Clocks | undefined {
  const { info } = useTrace();
  const isAsked = useApp((state) => state.isDrawn) || outOfOrder.has(info);
  const { value } = useAnalysis('clocks', isAsked && mayHavePairs(info) ? { repair: false } : undefined);
  if (!value?.violations) return undefined;
  outOfOrder.add(info);
  return value;
}

function showClocks(): void {
  setView({ tab: 'clocks' });
  useApp.setState({ drawerOpen: true });
}

/** The words and buttons of the notice. */
export function AlignOffer({ clocks, isAligned }: { clocks: Clocks; isAligned: boolean }): ReactNode {
  const [isWanted, isWaiting] = [useView('aligned'), useAligning(({ view }) => view !== undefined)];
  const violations = describeViolations(clocks);
  if (useTrace().info.excerpt) {
    return (
      <p>
        In this excerpt, {violations}. Times on different lanes cannot be compared, and only the whole trace can be
        aligned.
      </p>
    );
  }
  const isFutile = isWanted && !isAligned;
  return (
    <p className="align-offer" aria-busy={isWaiting}>
      <span>
        {isAligned ? `The clocks are aligned. As recorded, ${violations}.` : `${violations}.`}
        {!isAligned &&
          (isFutile
            ? ' These are outliers: the clocks agree, and no time was changed.'
            : ' Times on different lanes cannot be compared.')}
      </span>
      {!isFutile && (
        <button
          type="button"
          className={isAligned ? 'button' : 'button primary'}
          onClick={() => chooseAligned(!isAligned)}
        >
          {isAligned ? 'Show as recorded' : isWaiting ? 'Aligning…' : 'Align clocks'}
        </button>
      )}
      <button type="button" className="link" onClick={showClocks}>
        Details
      </button>
    </p>
  );
}
