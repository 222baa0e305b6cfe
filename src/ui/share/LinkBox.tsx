import type { ReactNode } from 'react';
import { formatCount } from '../../model/quantities';
import { USUAL_LINK_CHARACTERS } from '../../share/link';
import { CopyBox } from './CopyBox';
import { usePublicAddress } from './publicAddress';

/** `link` is absent while it is being made. With `hasLimit`, its length is shown against what chat programs carry. */
export function LinkBox({ link, hasLimit }: { link?: string; hasLimit?: boolean }): ReactNode {
  const address = usePublicAddress();
  const isLong = link !== undefined && link.length > USUAL_LINK_CHARACTERS;
  const showsLimit = hasLimit || isLong;
  return (
    <>
      {isLong && <p className="share-warning">Chat and mail programs may cut a link of this length short.</p>}
      {!address && (
        <p className="muted">This has no address, so its receiver must paste it into a Strobe of their own.</p>
      )}
      <CopyBox label="Link" text={link} action={address ? 'Copy link' : 'Copy'}>
        {link && (
          <>
            {showsLimit && (
              <span className={isLong ? 'share-meter over' : 'share-meter'} aria-hidden>
                <i style={{ width: `${Math.min(100, (100 * link.length) / USUAL_LINK_CHARACTERS)}%` }} />
              </span>
            )}
            {formatCount(link.length)}
            {showsLimit && ` of ${formatCount(USUAL_LINK_CHARACTERS)}`} characters
          </>
        )}
      </CopyBox>
    </>
  );
}
