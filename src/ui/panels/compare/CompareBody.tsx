import { ArrowLeftRight, Plus } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import type { Comparison } from '../../../engine/api';
import { type Part, writePart } from '../../../model/part';
import { formatShare } from '../../../model/quantities';
import { COMPARE_VIEWS } from '../../../share/settings/compare';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Menu } from '../../controls/Menu';
import { Segmented } from '../../controls/Select';
import { setView, useTrace, useView } from '../../state/store';
import { AlignedTimelines } from './AlignedTimelines';
import { Changes } from './Changes';
import { COMPARE_COMMANDS } from './commands';
import { FlameDifference } from './FlameDifference';
import { MatrixDifference } from './MatrixDifference';
import { useReading } from './otherRuns';
import { ProfileDifference } from './ProfileDifference';
import { ScalingView } from './ScalingView';
import { SideSelect } from './SideSelect';
import { type Chosen, type Compared, useChosen, useComparison, useParts, usePaths } from './useComparison';
import './compare.css';

type CompareView = (typeof COMPARE_VIEWS)[number];

const VIEWS: Record<CompareView, { label: string; Body?: ComponentType<Compared>; needsTime?: boolean }> = {
  changes: { label: 'Changes', Body: Changes },
  timelines: { label: 'Timelines', Body: AlignedTimelines, needsTime: true },
  profile: { label: 'Profile', Body: ProfileDifference, needsTime: true },
  flame: { label: 'Flame graph', Body: FlameDifference, needsTime: true },
  matrix: { label: 'Matrix', Body: MatrixDifference },
  scaling: { label: 'Scaling', needsTime: true },
};

function OfPair({ sides, parts, view }: { sides: Chosen[]; parts: Part[]; view: CompareView }): ReactNode {
  const { Body } = VIEWS[view];
  return (
    <Awaited answer={useComparison(sides, parts)}>
      {(comparison: Comparison) => Body && <Body {...{ sides, comparison }} />}
    </Awaited>
  );
}

function Reading(): ReactNode {
  const { run, fraction = 0 } = useReading();
  return (
    <div className="awaited" aria-busy>
      <Placeholder>
        <span className="working">{run ? `Reading ${run}… ${formatShare(fraction)}` : 'Working…'}</span>
      </Placeholder>
    </div>
  );
}

const startAgain = () => setView({ before: undefined, after: undefined, beforePart: undefined, afterPart: undefined });

export default function CompareBody(): ReactNode {
  const [{ runs }, paths, wanted] = [useTrace(), usePaths(), useView('compare')];
  const answers = [useChosen(paths[0]), useChosen(paths[1])];
  const [before, after] = answers.map(({ value }) => value);
  const parts = useParts(before, after);
  const error = answers.find((answer) => answer.error)?.error;
  const hasTime = ![before, after].some((run) => run?.info.timeAxis === 'none');
  const hasRanks = [before, after].some((run) => run?.info.rankCount !== 0);
  const offered = COMPARE_VIEWS.filter(
    (view) =>
      (hasTime || !VIEWS[view].needsTime) && (view !== 'scaling' || runs.length > 1) && (view !== 'matrix' || hasRanks),
  );
  const scales = before && after && before.info.rankCount !== after.info.rankCount;
  const view = offered.find((each) => each === (wanted ?? (scales && 'scaling'))) ?? 'changes';
  const swap = () => setView({ before: paths[1], after: paths[0], beforePart: parts?.[1], afterPart: parts?.[0] });
  return (
    <div className="panel-column compare">
      <div className="part-bar">
        <Segmented
          label="View of the comparison"
          value={view}
          options={offered.map((value) => ({ value, label: VIEWS[value].label }))}
          onChange={(compare) => setView({ compare })}
        />
        {view !== 'scaling' && (
          <span className="compare-sides">
            <SideSelect side={0} run={before} part={parts?.[0]} />
            <button type="button" className="icon-button" aria-label="Swap A and B" title="Swap A and B" onClick={swap}>
              <ArrowLeftRight size={14} />
            </button>
            <SideSelect side={1} run={after} part={parts?.[1]} />
          </span>
        )}
        <Menu
          sections={[Object.values(COMPARE_COMMANDS).map(({ title, run }) => ({ label: title, run }))]}
          trigger={
            <button type="button" className="link">
              <Plus size={13} aria-hidden /> Add a run
            </button>
          }
        />
      </div>
      {error ? (
        <Placeholder>
          <p>
            {error}{' '}
            <button type="button" className="link" onClick={startAgain}>
              Compare what is open
            </button>
          </p>
        </Placeholder>
      ) : !before || !after || !parts ? (
        <Reading />
      ) : view === 'scaling' ? (
        <ScalingView />
      ) : paths[0] === paths[1] && writePart(parts[0]) === writePart(parts[1]) ? (
        <Placeholder>A and B are the same. Choose another part for one of them, or add a run.</Placeholder>
      ) : (
        <OfPair sides={[before, after]} {...{ parts, view }} />
      )}
    </div>
  );
}
