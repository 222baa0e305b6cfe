import type { ReactNode } from 'react';
import { linkTo } from '../../share/linkTo';
import { titleOfTrace } from '../state/lookups';
import { TraceProvider, useTrace } from '../state/store';
import { useAnalysis } from '../state/useAnalysis';
import { LinkBox } from './LinkBox';
import { usePublicAddress } from './publicAddress';
import { useSharedView } from './useSharedView';

function OfRecordedTrace(): ReactNode {
  const [{ info }, address, view] = [useTrace(), usePublicAddress(), useSharedView()];
  const { value: fingerprint, error } = useAnalysis('fingerprint', null);
  if (error) return <p className="share-warning">{error}</p>;
  // That of a streamed trace would be of its open window, so the receiver's file is told by its name.
  const named = { ...view, of: titleOfTrace(info), fingerprint: info.isStreamed ? undefined : fingerprint };
  return <LinkBox link={fingerprint && linkTo(address ?? '', [], named)} />;
}

/** The receiver's file is compared as it is read, before any clocks are aligned. */
export function ViewLink(): ReactNode {
  const trace = useTrace();
  return (
    <TraceProvider value={trace.recorded ?? trace}>
      <OfRecordedTrace />
    </TraceProvider>
  );
}
