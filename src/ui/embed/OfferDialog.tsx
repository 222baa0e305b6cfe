import { type ReactNode, useState } from 'react';
import { formatBytes } from '../../model/quantities';
import { closeDialog, Dialog } from '../controls/Dialog';
import { shortTitle } from '../share/shortTitle';
import { type Offer, useApp } from '../state/store';
import { isNameless, setTrusted } from './trust';
import './embed.css';

export default function OfferDialog({ offer: { origin, title, bytes, accept } }: { offer: Offer }): ReactNode {
  const [isAlways, setAlways] = useState(false);
  const replaces = useApp(({ trace }) => trace !== undefined);
  const open = () => {
    if (isAlways) setTrusted(origin, true);
    accept();
    closeDialog();
  };
  return (
    <Dialog title="Open a trace from another site?">
      <div className="offer">
        <p>
          <strong>{isNameless(origin) ? 'A page on disk or in a sandbox' : origin}</strong> sends this trace
          {replaces && ', in place of the open one'}:
        </p>
        <p className="offer-trace">
          <bdi>{shortTitle(title)}</bdi> <span className="muted">{formatBytes(bytes)}</span>
        </p>
        <p className="muted">That page can then see your view and notes of this trace, and of no other.</p>
        {!isNameless(origin) && (
          <label className="choice">
            <input type="checkbox" checked={isAlways} onChange={({ target }) => setAlways(target.checked)} />
            Always trust this site
          </label>
        )}
      </div>
      <footer>
        <span />
        <button type="button" className="button" onClick={closeDialog}>
          Decline
        </button>
        <button type="button" className="button primary" onClick={open}>
          Open
        </button>
      </footer>
    </Dialog>
  );
}
