import type { ReactNode } from 'react';
import { currentLabel, describeGain, type Placement, placementNotes, WEIGHTS } from '../../../engine/api';
import { formatQuantity, formatShare } from '../../../model/quantities';
import { TRAFFIC_KINDS } from '../../../model/traffic';
import { Key } from '../../charts/legends';
import { hideTip, showTip, TipText } from '../../controls/Tooltip';
import { setView, useView } from '../../state/store';

const COLOURS = ['color-mix(in srgb, var(--muted) 55%, var(--surface))', 'var(--accent)'];

/** The gain, and the traffic at each level of the machine before and after. */
export function Verdict({ placed }: { placed: Placement }): ReactNode {
  const { levels, bytes, before, after } = placed;
  const { title, text } = describeGain(placed);
  const { cost, format, amount } = WEIGHTS[placed.weight];
  const [kinds, communicator] = [useView('kinds'), useView('communicator')];
  const isNarrowed = kinds.length < TRAFFIC_KINDS.length || communicator !== undefined;
  const names = [currentLabel(placed), 'Placed'];
  const most = Math.max(...levels.flatMap(({ beforeBytes, afterBytes }) => [beforeBytes, afterBytes]));
  return (
    <section className="side left placement-verdict" aria-label="Gain">
      <div>
        <h3>{title}</h3>
        <p>{text}</p>
      </div>
      {bytes > 0 && (
        <div className="levels">
          <div className="plot-note">
            {names.map((name, i) => (
              <Key key={name} colour={COLOURS[i]}>
                {name}
              </Key>
            ))}
          </div>
          <ul aria-label="Traffic by level">
            {levels.map(({ label, beforeBytes, afterBytes }) => {
              const both = [beforeBytes, afterBytes];
              const lines = both.map(
                (each, i) => `${names[i]}: ${amount(each)}, ${formatShare(each / bytes)} of all traffic`,
              );
              return (
                <li
                  key={label}
                  onPointerMove={(event) => showTip(event, <TipText title={label} lines={lines} />)}
                  onPointerLeave={hideTip}
                >
                  <span className="spread">
                    <span className="clip">{label}</span>
                    <span>{both.map((each) => format(each)).join(' → ')}</span>
                  </span>
                  {both.map((each, i) => (
                    <i key={names[i]} style={{ width: `${(100 * each) / (most || 1)}%`, background: COLOURS[i] }} />
                  ))}
                </li>
              );
            })}
            <li className="spread">
              <span>{cost}</span>
              <span>{[before, after].map(({ hopBytes }) => formatQuantity(hopBytes)).join(' → ')}</span>
            </li>
          </ul>
        </div>
      )}
      <div>
        {isNarrowed && (
          <p className="muted">
            Only the traffic chosen in{' '}
            <button type="button" className="link" onClick={() => setView({ tab: 'traffic' })}>
              Communication
            </button>{' '}
            counts.
          </p>
        )}
        {placementNotes(placed).map((note) => (
          <p key={note} className="muted">
            {note}
          </p>
        ))}
      </div>
    </section>
  );
}
