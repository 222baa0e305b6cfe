import type { ReactNode } from 'react';
import type { Structure } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import type { ScopeChoice } from '../../share/view';
import { hideTip, showTip, TipText } from '../controls/Tooltip';
import { showRange } from '../state/navigation';
import { chooseScope, PHASE_LABELS } from '../state/scope';
import { currentView, useApp, useTrace, useView } from '../state/store';
import { describeLoop, withoutLoops } from '../state/structure';
import { formatDuration } from '../state/times';

export interface Stretch extends TimeRange {
  choice: ScopeChoice;
  label: string;
  detail: string;
}

/** A structure's phases and loops in time order. */
export function stretchesOf({ loops, phases }: Structure): Stretch[] {
  return [
    ...phases.map(({ startNs, endNs, kind }, phase): Stretch => {
      return {
        startNs,
        endNs,
        choice: { kind: 'phase', phase },
        label: PHASE_LABELS[kind],
        detail: formatDuration(endNs - startNs),
      };
    }),
    ...loops.map((found, loop): Stretch => {
      const { startNs, endNs } = found;
      return {
        startNs,
        endNs,
        choice: { kind: 'loop', loop },
        label: describeLoop(found),
        detail: formatDuration(endNs - startNs),
      };
    }),
  ].sort((a, b) => a.startNs - b.startNs);
}

export const isSameChoice = (a: ScopeChoice, b: ScopeChoice): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Shows a stretch and makes it the scope; if it is the scope already, goes back to the whole trace. */
export function toggleStretch({ choice, ...range }: Stretch): void {
  const isScope = isSameChoice(choice, currentView().scope);
  chooseScope(isScope ? { kind: 'trace' } : choice);
  const whole = useApp.getState().trace?.info.excerpt ?? { startNs: 0, endNs: Number.MAX_SAFE_INTEGER };
  showRange(isScope ? whole : range, 0.02);
}

export function StructureRow(): ReactNode {
  const { info } = useTrace();
  const { value, error, pending } = useApp((state) => state.structure);
  const scope = useView('scope');
  const percent = (ns: number) => `${(100 * ns) / info.durationNs}%`;
  const place = ({ startNs, endNs }: TimeRange) => ({ left: percent(startNs), width: percent(endNs - startNs) });
  return (
    <div className="axis-row">
      <span className="axis-title">Structure</span>
      <section className="axis-plot structure" aria-label="Structure" aria-busy={pending}>
        {!value?.loops.length && (
          <span className="structure-none" title={value?.reason}>
            {error ?? (value ? withoutLoops(info) : <span className="working">Looking for loops…</span>)}
          </span>
        )}
        {value &&
          stretchesOf(value).map((stretch) => {
            const { choice, label, detail } = stretch;
            const evidence = choice.kind === 'loop' && value.loops[choice.loop].evidence;
            const within = choice.kind === 'loop' ? value.loops[choice.loop].inner : [];
            const inner = within.length > 0 && `each with ${within.map(describeLoop).join(' and ')}`;
            return (
              <button
                key={stretch.startNs}
                type="button"
                className={choice.kind}
                style={place(stretch)}
                aria-pressed={isSameChoice(choice, scope)}
                onClick={() => toggleStretch(stretch)}
                onPointerMove={(event) =>
                  showTip(
                    event,
                    <TipText
                      title={label}
                      lines={[
                        `${detail} in all${inner ? `, ${inner}` : ''}`,
                        evidence,
                        'Click to show it and make it the scope',
                      ]}
                    />,
                  )
                }
                onPointerLeave={hideTip}
              >
                <span>{label}</span>
                {choice.kind === 'phase' && <span>{detail}</span>}
                {inner && <span className="structure-inner">{inner}</span>}
              </button>
            );
          })}
        {value?.loops.map(({ representative }) => (
          <i key={representative.startNs} className="structure-representative" style={place(representative)} />
        ))}
      </section>
    </div>
  );
}
