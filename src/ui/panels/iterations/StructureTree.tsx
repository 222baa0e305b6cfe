import type { ReactNode } from 'react';
import type { Loop, Structure } from '../../../engine/api';
import { formatCount } from '../../../model/quantities';
import { showRange } from '../../state/navigation';
import { selectRange } from '../../state/selection';
import { useTrace, useView } from '../../state/store';
import { describeLoop } from '../../state/structure';
import { isSameChoice, stretchesOf, toggleStretch } from '../../timeline/StructureRow';

const METHOD_NAMES: Record<Loop['method'], string> = {
  sequence: 'From the order of calls',
  signal: 'From the signal',
  published: 'By the published method',
  user: 'As you chose',
  steps: 'From step markers',
};

const sureness = (confidence: number): string =>
  confidence >= 0.85 ? 'sure' : confidence >= 0.6 ? 'fairly sure' : 'unsure';

function InnerLoops({ loop }: { loop: Loop }): ReactNode {
  const { info } = useTrace();
  const show = (inner: Loop) => {
    selectRange(info, inner);
    showRange(inner);
  };
  return (
    <ul className="tree">
      {loop.inner.map((inner) => (
        <li key={inner.startNs}>
          <button type="button" className="side-item spread" title={inner.evidence} onClick={() => show(inner)}>
            <span>{describeLoop(inner)}</span>
            <span className="muted">inner</span>
          </button>
          <InnerLoops loop={inner} />
        </li>
      ))}
    </ul>
  );
}

/** Phases, loops and inner loops. `shown` is the loop that the plots are of. */
export function StructureTree({ structure, shown }: { structure: Structure; shown: number }): ReactNode {
  const scope = useView('scope');
  const { method, confidence, evidence, rhythms } = structure.loops[shown];
  return (
    <>
      <ul aria-label="Phases and loops">
        {stretchesOf(structure).map((stretch) => {
          const { choice, label, detail, startNs } = stretch;
          return (
            <li key={startNs}>
              <button
                type="button"
                className="side-item spread"
                aria-pressed={isSameChoice(choice, scope)}
                onClick={() => toggleStretch(stretch)}
              >
                {choice.kind === 'loop' && choice.loop === shown ? <strong>{label}</strong> : <span>{label}</span>}
                <span className="muted">{detail}</span>
              </button>
              {choice.kind === 'loop' && <InnerLoops loop={structure.loops[choice.loop]} />}
            </li>
          );
        })}
      </ul>
      <p className="muted method" title={evidence}>
        {METHOD_NAMES[method]}; {sureness(confidence)} ({confidence.toFixed(2)}).
        {rhythms.length > 0 && ` Also repeats every ${rhythms.map(formatCount).join(' and ')} iterations.`}
      </p>
    </>
  );
}
