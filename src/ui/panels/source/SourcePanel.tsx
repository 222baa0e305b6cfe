import type { ReactNode } from 'react';
import type { Prediction } from '../../../model/prediction';
import { formatBytes, formatCount } from '../../../model/quantities';
import { useTrace, useView } from '../../state/store';
import { LineFacts } from './LineFacts';
import { LineTraffic } from './LineTraffic';
import { LineLink } from './lineLinks';
import { rangeAt } from './listing';
import { WorthPinning } from './PinControls';
import { SourceView } from './SourceView';

const ARRAYS_LISTED = 6;

function Saved({
  slice: { keptCount, statementCount },
  droppedArrays,
  droppedBytes,
  keptBytes,
}: Prediction): ReactNode {
  return (
    <section aria-label="What slicing saved">
      <h3>What slicing saved</h3>
      <p>
        <strong>{formatCount(statementCount - keptCount)}</strong> of {formatCount(statementCount)} statements
      </p>
      <meter aria-label="Share of statements dropped" max={statementCount} value={statementCount - keptCount} />
      <p>
        <strong>{formatBytes(droppedBytes)}</strong> of arrays. All ranks ran in {formatBytes(keptBytes)}.
      </p>
      <ul>
        {droppedArrays.slice(0, ARRAYS_LISTED).map((array) => (
          <li key={`${array.file}:${array.line}:${array.name}:${array.bytes}`} className="spread">
            <LineLink at={array}>{array.name}</LineLink>
            <span className="muted">{formatBytes(array.bytes)}</span>
          </li>
        ))}
      </ul>
      {droppedArrays.length > ARRAYS_LISTED && (
        <p className="muted">and {formatCount(droppedArrays.length - ARRAYS_LISTED)} more</p>
      )}
    </section>
  );
}

function Assumed({ caveats }: Prediction): ReactNode {
  return (
    caveats.length > 0 && (
      <section aria-label="What it assumes">
        <h3>What it assumes</h3>
        {caveats.map((caveat) => (
          <p key={`${caveat.file}:${caveat.line}:${caveat.message}`}>
            {caveat.file && <LineLink at={caveat} />} {caveat.message}
          </p>
        ))}
      </section>
    )
  );
}

export function SourcePanel(): ReactNode {
  const [{ prediction }, at] = [useTrace().info, useView('source')];
  if (!prediction) return null;
  const { slice } = prediction;
  const range = rangeAt(slice, at);
  return (
    <div className="source">
      <div className="side left">
        <WorthPinning slice={slice} />
        <Saved {...prediction} />
        <Assumed {...prediction} />
      </div>
      <SourceView {...{ slice, at }} />
      <LineFacts {...{ slice, at }}>
        {range && <LineTraffic key={`${range.file}:${range.line}`} at={range} />}
      </LineFacts>
    </div>
  );
}
