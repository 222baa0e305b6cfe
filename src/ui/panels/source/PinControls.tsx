import { type ReactNode, useState } from 'react';
import type { Pin, Slice, SourceLine } from '../../../model/prediction';
import { counted } from '../../../model/quantities';
import { MOST_PINNED_ITERATIONS } from '../../../share/settings/prediction';
import { isSameLine, pinLine } from '../../predict/run';
import { useView } from '../../state/store';
import { LineLink } from './lineLinks';
import { conditionAt, textAt } from './listing';

const MOST_SUGGESTED = 8;

export const describeOutcome = (outcome: Pin['outcome']): string =>
  typeof outcome === 'number' ? counted(outcome, 'iteration') : `always ${outcome}`;

/** Nothing, if the line has no condition. */
export function PinControls({ slice, at }: { slice: Slice; at: SourceLine }): ReactNode {
  const condition = conditionAt(slice, at);
  const place = { file: at.file, line: condition?.line ?? at.line };
  const pin = useView('pins').find((each) => isSameLine(each, place));
  const [count, setCount] = useState(typeof pin?.outcome === 'number' ? String(pin.outcome) : '');
  if (!pin && (!condition || condition.fate === 'dropped')) return null;
  return (
    <form
      className="pin-controls"
      onSubmit={(event) => {
        event.preventDefault();
        pinLine(place, Number(count));
      }}
    >
      <h3>{pin ? `Pinned: ${describeOutcome(pin.outcome)}` : 'Pin this condition'}</h3>
      {(condition?.condition === 'loop' || typeof pin?.outcome === 'number') && (
        <p>
          <input
            type="number"
            className="count"
            aria-label="Iterations"
            required
            min={0}
            max={MOST_PINNED_ITERATIONS}
            value={count}
            onChange={({ target }) => setCount(target.value)}
          />
          iterations
          <button type="submit" className="button">
            Pin
          </button>
        </p>
      )}
      <p>
        {[true, false].map((outcome) => (
          <button key={String(outcome)} type="button" className="button" onClick={() => pinLine(place, outcome)}>
            Always {String(outcome)}
          </button>
        ))}
        {pin && (
          <button type="button" className="link" onClick={() => pinLine(place)}>
            Unpin
          </button>
        )}
      </p>
    </form>
  );
}

export function WorthPinning({ slice }: { slice: Slice }): ReactNode {
  return (
    slice.costlyConditions.length > 0 && (
      <section aria-label="Worth pinning">
        <h3>Worth pinning</h3>
        <p className="muted">These keep the numerical work. If you know how one turns out, choose it and pin it.</p>
        <ul>
          {slice.costlyConditions.slice(0, MOST_SUGGESTED).map((at) => (
            <li key={`${at.file}:${at.line}`}>
              <LineLink at={at} />
              <code className="clip">{textAt(slice, at)}</code>
            </li>
          ))}
        </ul>
      </section>
    )
  );
}
