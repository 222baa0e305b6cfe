import type { ReactNode } from 'react';
import { canWait, type WaitGap } from '../../../engine/api';
import { refusalOf } from '../../../model/excerptLimits';
import { WAITS_PARTS } from '../../../share/settings/waits';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Segmented } from '../../controls/Select';
import { Refused } from '../../excerpt/WithinExcerpt';
import { useScope } from '../../state/scope';
import { chooseAligned } from '../../state/session';
import { setView, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import type { PanelSpec } from '../panel';
import { PathProfile } from './PathProfile';
import { PatternList } from './PatternList';
import { useChosenPattern } from './patterns';
import { ByCall, ByCause, ByRank, Longest } from './WaitParts';
import { WaitsOnTimeline } from './WaitsOnTimeline';
import './waits.css';

const PARTS = {
  ranks: { label: 'Ranks', about: 'Who waits, and who causes it' },
  calls: { label: 'Calls', about: 'The calls in which ranks wait' },
  causes: { label: 'Root causes', about: 'What a late rank did for longer than the one that waited for it' },
  longest: { label: 'Longest', about: 'The longest single waits' },
  path: { label: 'Critical path', about: 'The chain of work, without waits, that sets the length of the run' },
};

const MOST_CAUSES = 2000;

const SUMS = { ranks: ByRank, calls: ByCall, causes: ByCause, longest: Longest };

function Gaps({ gaps }: { gaps: WaitGap[] }): ReactNode {
  const { info } = useTrace();
  const canAlign = !useView('aligned') && !refusalOf(info, 'clocks') && gaps.some(({ code }) => code === 'clocks');
  if (gaps.length === 0) return null;
  return (
    <p className="wait-gaps" role="note">
      <strong>These figures are incomplete.</strong> {gaps.map(({ message }) => message).join(' ')}{' '}
      {canAlign && (
        <button type="button" className="link" onClick={() => chooseAligned(true)}>
          Align the clocks
        </button>
      )}
    </p>
  );
}

function Sums({ part }: { part: keyof typeof SUMS }): ReactNode {
  const answer = useAnalysis('waits', { scope: useScope(), pattern: useChosenPattern(), mostCauses: MOST_CAUSES });
  const Part = SUMS[part];
  return (
    <Awaited answer={answer}>
      {(waits) => (
        <div className="panel-column">
          <Gaps gaps={waits.gaps} />
          <div className={`waits waits-${part}`}>
            <PatternList waits={waits} />
            {waits.total.count > 0 ? <Part waits={waits} /> : <Placeholder>No such wait was found here.</Placeholder>}
          </div>
        </div>
      )}
    </Awaited>
  );
}

function Path(): ReactNode {
  const [{ ranges }, refusal] = [useScope(), refusalOf(useTrace().info, 'criticalPath')];
  const answer = useAnalysis('criticalPath', refusal ? undefined : { scope: { ranges } });
  if (refusal) return <Refused reason={refusal} />;
  return (
    <Awaited answer={answer}>
      {(path) => (
        <div className="panel-column">
          <Gaps gaps={path.gaps} />
          <div className="waits waits-path">
            <PathProfile path={path} />
          </div>
        </div>
      )}
    </Awaited>
  );
}

function Body(): ReactNode {
  const part = useView('waitsPart');
  const setting = part === 'path' ? 'showCriticalPath' : 'showWaits';
  const isShown = useView(setting);
  return (
    <div className="panel-column">
      <div className="part-bar">
        <Segmented
          label="Waiting by"
          value={part}
          options={WAITS_PARTS.map((value) => ({ value, label: PARTS[value].label }))}
          onChange={(waitsPart) => setView({ waitsPart })}
        />
        <span className="clip muted">{PARTS[part].about}</span>
        <button type="button" className="link" onClick={() => setView({ [setting]: !isShown })}>
          {isShown ? 'Hide' : 'Show'} on the timeline
        </button>
      </div>
      {part === 'path' ? <Path /> : <Sums part={part} />}
    </div>
  );
}

export const waitsPanel: PanelSpec = {
  id: 'waits',
  title: 'Waiting',
  applies: (info) => canWait(info) && info.counts.spans > 0,
  Body,
  OnTimeline: WaitsOnTimeline,
};
