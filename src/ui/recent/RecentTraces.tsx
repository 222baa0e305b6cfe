import { FileClock, FileQuestion, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { formatBytes } from '../../model/quantities';
import { readFragment } from '../../share/fragment';
import { fitsStorage, RECENT_LIMITS, type Recent, readAdditions } from '../../share/recent';
import { describeAdditions } from '../../share/storedView';
import { TrustedSites } from '../embed/TrustedSites';
import { visitKept } from '../state/address';
import { useApp } from '../state/store';
import { clearRecent, followListing, removeRecent, switchOn, useRecent } from './storage';
import './recent.css';

const FIRST_SHOWN = 5;

const LIMITS =
  `Dropped traces stay in this browser: the last ${RECENT_LIMITS.traces}, up to ${formatBytes(RECENT_LIMITS.bytesOfOne)} ` +
  `each and ${formatBytes(RECENT_LIMITS.bytes)} in all. Notes stay until you remove them.`;

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function describeWriting(all: Recent[]): string {
  const each = all.map(({ additions }) => readAdditions(additions));
  return describeAdditions({ notes: each.flatMap(({ notes }) => notes), story: each.flatMap(({ story }) => story) });
}

function Row({ recent, onRemove }: { recent: Recent; onRemove(): void }): ReactNode {
  const { key, title, bytes, openedAt, hasFiles, view } = recent;
  const lack = fitsStorage(recent) ? 'not kept: asks for the file' : 'too large to keep: asks for the file';
  const Icon = hasFiles ? FileClock : FileQuestion;
  return (
    <li>
      <button
        type="button"
        className="recent-open"
        onClick={() => visitKept(key, { ...readFragment(view).view, of: title })}
      >
        <Icon size={15} aria-hidden />
        <strong className="clip">{title}</strong>
        <span className="recent-facts clip muted">
          {[describeWriting([recent]), !hasFiles && lack].filter(Boolean).join(' · ')}
        </span>
        <span className="muted">{formatBytes(bytes)}</span>
        <time className="muted" dateTime={new Date(openedAt).toISOString()}>
          {WHEN.format(openedAt)}
        </time>
      </button>
      <button type="button" className="icon-button" aria-label={`Remove ${title}`} title="Remove" onClick={onRemove}>
        <X size={14} />
      </button>
    </li>
  );
}

const orTell = (change: Promise<void>): void =>
  void change.catch(() => useApp.setState({ error: 'The browser refused to change its storage.' }));

function Listed({ all, isOn }: { all: Recent[]; isOn: boolean }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const [asked, setAsked] = useState<{ loss: string; change(): Promise<void> }>();
  const askFirst = (lost: Recent[], change: () => Promise<void>) => {
    const loss = describeWriting(lost);
    if (loss) setAsked({ loss, change });
    else orTell(change());
  };
  const usedBytes = all.reduce((sum, { hasFiles, bytes }) => sum + (hasFiles ? bytes : 0), 0);
  const shown = showsAll ? all : all.slice(0, FIRST_SHOWN);
  return (
    <section className="recent" aria-label="Recent traces">
      {all.length > 0 && (
        <>
          <div className="recent-line">
            <h2>Recent traces</h2>
            <span className="muted">{formatBytes(usedBytes)} used</span>
            {shown.length < all.length && (
              <button type="button" className="link" onClick={() => setShowsAll(true)}>
                Show all {all.length}
              </button>
            )}
            <button type="button" className="link" onClick={() => askFirst(all, () => clearRecent(isOn))}>
              Clear all
            </button>
          </div>
          <ul>
            {shown.map((own) => (
              <Row key={own.key} recent={own} onRemove={() => askFirst([own], () => removeRecent(own.key))} />
            ))}
          </ul>
        </>
      )}
      {asked && (
        <div className="recent-line recent-question" role="alert">
          <span>This also deletes {asked.loss}, for good.</span>
          <button
            type="button"
            className="button"
            onClick={() => {
              orTell(asked.change());
              setAsked(undefined);
            }}
          >
            Delete
          </button>
          <button type="button" className="button" ref={focus} onClick={() => setAsked(undefined)}>
            Keep
          </button>
        </div>
      )}
      <div className="recent-line recent-switch">
        <label>
          <input
            type="checkbox"
            checked={isOn}
            onChange={() => (isOn ? askFirst(all, () => clearRecent(false)) : orTell(switchOn()))}
          />
          Keep recent traces
        </label>
        <span className="muted">{isOn ? LIMITS : 'Nothing is kept, so a reload asks for a dropped trace again.'}</span>
      </div>
    </section>
  );
}

const focus = (element: HTMLElement | null): void => element?.focus();

/** For the empty page. */
export default function RecentTraces(): ReactNode {
  const { listing, isRefused } = useRecent();
  useEffect(() => followListing().stop, []);
  return (
    <>
      {isRefused && <p className="recent-switch muted">This browser refuses storage, so no trace is kept.</p>}
      {listing && <Listed {...listing} />}
      <TrustedSites />
    </>
  );
}
