import { type ReactNode, useState } from 'react';
import type { Link, LinkRequest } from '../../engine/api';
import { dataLink, payloadRoom } from '../../share/link';
import { describeOutside } from '../../share/parts';
import { viewToStore } from '../../share/storedView';
import { Select } from '../controls/Select';
import { seenLoops } from '../state/excerpt';
import { lanesOfKeys } from '../state/lookups';
import { useApp, useTrace } from '../state/store';
import { useAnalysis } from '../state/useAnalysis';
import { LinkBox } from './LinkBox';
import { usePublicAddress } from './publicAddress';
import { usePart } from './usePart';
import { useSharedView } from './useSharedView';

/** The lanes that the user has pointed at, which are the last to be left out. */
function useFocus(): number[] {
  const { info } = useTrace();
  const { selection, pinned, notes, wakePath } = useApp((state) => state.view);
  const selected =
    selection?.kind === 'message'
      ? [selection.sendLane, selection.receiveLane]
      : selection?.kind === 'range'
        ? selection.lanes
        : [selection?.lane ?? ''];
  return lanesOfKeys(info, [...selected, wakePath?.lane ?? '', ...pinned, ...notes.flatMap(({ lanes }) => lanes)]);
}

const TOO_MUCH = 'No link can hold this much. Choose a shorter part, or the HTML file.';
const AUTOMATIC = { value: 'automatic', label: 'Leave out what matters least' };
const EVERYTHING = { value: 'everything', label: 'Leave out nothing, and make a longer link' };

/** The link with what is left out of it. Where all will not fit, `control` offers the ways to make it. */
function useFitted(request: LinkRequest | undefined): { link?: Link; error?: string; control: ReactNode } {
  const [way, setWay] = useState(AUTOMATIC.value);
  const automatic = useAnalysis('link', request);
  const first = automatic.pending ? undefined : automatic.value;
  const isReduced = first && (!first.fits || Object.values(first.reductions).some((value) => value !== undefined));
  // Offers take a few times longer, so the link does not wait for them.
  const offering = useAnalysis('link', request && isReduced ? { ...request, withOffers: true } : undefined);
  const offers = offering.pending ? [] : (offering.value?.offers ?? []);
  const offer = offers.find(({ kind }) => kind === way);
  const isChosen = request && isReduced && (offer || way === EVERYTHING.value);
  const asked = offer && { ...offer.reductions, range: offer.range };
  const chosen = useAnalysis('link', isChosen ? { ...request, ...asked, asAsked: true } : undefined);
  const { value, pending, error } = isChosen ? chosen : automatic;
  const options = [AUTOMATIC, ...offers.map(({ kind, label }) => ({ value: kind, label })), EVERYTHING];
  const control = isReduced && (
    <span aria-busy={offering.pending}>
      <Select label="To fit" value={isChosen ? way : AUTOMATIC.value} options={options} onChange={setWay} />
    </span>
  );
  return { link: pending ? undefined : value, error, control };
}

export function DataLink(): ReactNode {
  const [trace, address = '', view, focus] = [useTrace(), usePublicAddress(), useSharedView(), useFocus()];
  const isStudied = useApp((state) => !state.structure.pending) || trace.info.timeAxis === 'none';
  const [{ range }, partControl] = usePart();
  const stored = viewToStore(view, trace, range);
  const request = { range, view: stored, mostCharacters: payloadRoom(address), focus, seen: seenLoops() };
  const { link, error, control } = useFitted(isStudied ? request : undefined);
  const outside = link && trace.info.timeAxis !== 'none' && describeOutside(view, link.range);
  const problem = error ?? (link && !link.payload ? TOO_MUCH : undefined);
  return (
    <>
      <div className="share-options">
        {partControl}
        {control}
      </div>
      {link?.payload && (
        <p className="muted">
          {link.leftOut.length > 0 ? `Left out: ${link.leftOut.join('; ')}.` : 'Nothing of this part is left out.'}
        </p>
      )}
      {outside && <p className="share-warning">{outside}</p>}
      {problem ? (
        <p className="share-warning">{problem}</p>
      ) : (
        <LinkBox link={link?.payload && dataLink(address, link.payload)} hasLimit />
      )}
    </>
  );
}
