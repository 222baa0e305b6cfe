import { ChartColumn, ChartGantt, Lightbulb } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Contained } from '../controls/Contained';
import { Drawer } from '../panels/Drawer';
import { useFindings } from '../panels/findings/useFindings';
import { WithoutTime } from '../shell/WithoutTime';
import { currentView, useApp, useTrace } from '../state/store';
import { inputKey, useStory } from '../story/edits';
import { goToStep, stepIndex } from '../story/presenting';
import { SidePane } from '../story/SidePane';
import { Lead } from './Lead';
import type { Pane } from './leading';
import { usePane } from './usePane';
import './phone.css';
import './panels.css';

const PANES = [
  { id: 'timeline', label: 'Timeline', Icon: ChartGantt },
  { id: 'panels', label: 'Panels', Icon: ChartColumn },
  { id: 'findings', label: 'Findings', Icon: Lightbulb },
] as const;

/** A story that came with the link starts by itself, unless the link is about one finding. */
function startStory(): void {
  const { story, step, finding } = currentView();
  if (story.length > 0 && step === undefined && !finding && useStory.getState().knownOf !== inputKey()) goToStep(0);
}

/** One pane at a time, under the finding that it shows. All keep their size, so that turning to one draws nothing anew. */
export default function PhoneWorkspace({ timeline }: { timeline: ReactNode }): ReactNode {
  const hasTime = useTrace().info.timeAxis !== 'none';
  const { pane, turnTo, noteTap } = usePane();
  const isPresenting = useApp(stepIndex) !== undefined;
  const findings = useFindings().value;
  useEffect(startStory, []);
  const paneOf = (id: Pane, content: ReactNode) => (
    <div className="phone-pane" inert={pane !== id} onClickCapture={id === 'timeline' ? undefined : noteTap}>
      <Contained>{content}</Contained>
    </div>
  );
  return (
    <div className="phone">
      {findings?.[0] && <Lead findings={findings} isHidden={isPresenting || pane === 'findings'} />}
      {hasTime && paneOf('timeline', timeline)}
      {paneOf('panels', hasTime ? <Drawer isShown={pane === 'panels'} /> : <WithoutTime />)}
      {paneOf('findings', <SidePane />)}
      <nav aria-label="Panes">
        {PANES.filter(({ id }) => (id === 'timeline' ? hasTime : id === 'panels' || !isPresenting)).map(
          ({ id, label, Icon }) => (
            <button key={id} type="button" aria-pressed={pane === id} onClick={() => turnTo(id)}>
              <Icon size={17} aria-hidden /> {label}
            </button>
          ),
        )}
      </nav>
    </div>
  );
}
