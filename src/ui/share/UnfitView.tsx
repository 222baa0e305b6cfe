import type { ReactNode } from 'react';
import { counted } from '../../model/quantities';
import type { View } from '../../share/view';
import { pickFiles } from '../shell/filePicker';
import { applyAnyway } from '../state/address';
import { titleOfTrace } from '../state/lookups';
import { useTrace } from '../state/store';
import { shortTitle } from './shortTitle';

/** Tells that the open trace is not the one that a view was made on. */
export function UnfitView({ view }: { view: View }): ReactNode {
  const { info, runs } = useTrace();
  const [wanted, given] = [shortTitle(view.of ?? 'another trace'), titleOfTrace(info)];
  const ranks = view.fingerprint?.rankCount ?? info.rankCount;
  const difference =
    ranks !== info.rankCount
      ? `: it has ${counted(info.rankCount, 'rank')}, and that had ${ranks}`
      : view.fingerprint && ': their contents differ';
  return (
    <p>
      {view.of === given ? `This is not the ${wanted} that` : `This is ${given}, not ${wanted}, which`} the view was
      made on{difference}. {runs.length > 1 && 'It may be another of the runs that the header lists. '}
      <button type="button" className="link" onClick={() => pickFiles('files')}>
        Choose another file
      </button>
      {' · '}
      <button type="button" className="link" onClick={() => applyAnyway(view)}>
        Apply the view anyway
      </button>
    </p>
  );
}
