import { Database, Eye, FileCode, Link2, type LucideIcon } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { TraceInfo } from '../../engine/api';
import { describeAdditions } from '../../share/storedView';
import { Dialog } from '../controls/Dialog';
import { titleOfTrace } from '../state/lookups';
import { currentOpening } from '../state/session';
import { setView, useApp, useTrace } from '../state/store';
import { AddressSetting } from './AddressSetting';
import { DataLink } from './DataLink';
import { HtmlFile } from './HtmlFile';
import { usePublicAddress } from './publicAddress';
import { shortTitle } from './shortTitle';
import { describeInputs, publicInputs, UrlLink } from './UrlLink';
import { ViewLink } from './ViewLink';
import './share.css';

interface Way {
  id: string;
  icon: LucideIcon;
  title: string;
  /** What the receiver gets, and so what it reveals. */
  reveals: string;
  body: ReactNode;
}

function waysToShare(info: TraceInfo): Way[] {
  const [inputs, source] = [publicInputs(), currentOpening()];
  const fields = info.counts.events > 0 ? ', the fields of events' : '';
  const [carried, readable] =
    info.timeAxis === 'none'
      ? ['the traffic between ranks', 'its amounts, and the names of files and hosts']
      : [
          `a part of the run, its overview and its ${info.isStreamed ? 'loops' : 'findings'}`,
          `the times${fields}, and the names of functions, files and hosts`,
        ];
  const ways: (Way | false | undefined)[] = [
    inputs && {
      id: 'url',
      icon: Link2,
      title: 'Link to the trace',
      reveals: describeInputs(inputs),
      body: <UrlLink inputs={inputs} />,
    },
    {
      id: 'data',
      icon: Database,
      title: 'Link that carries the data',
      reveals: `Holds ${carried}. Nothing is uploaded, but whoever has the link can read ${readable}.`,
      body: <DataLink />,
    },
    // What came in a link is in no file that a receiver could have.
    !(source && 'link' in source) && {
      id: 'view',
      icon: Eye,
      title: 'Link to the view alone',
      reveals: `For someone who has ${shortTitle(titleOfTrace(info))}. It shows that name and the names in this view, and holds none of the trace.`,
      body: <ViewLink />,
    },
    {
      id: 'html',
      icon: FileCode,
      title: 'HTML file',
      reveals: 'Strobe and all data of the trace, or of a part, in one file that opens offline.',
      body: <HtmlFile />,
    },
  ];
  return ways.flatMap((way) => way || []);
}

/** `finding` is the title of the one that the view was set to, for as long as this is open. */
export default function ShareDialog({ finding }: { finding?: string }): ReactNode {
  const [{ info }, address] = [useTrace(), usePublicAddress()];
  const additions = useApp(({ view }) => describeAdditions(view));
  const ways = waysToShare(info);
  const [chosen, choose] = useState<string>();
  const way = ways.find(({ id }) => id === (chosen ?? (address ? undefined : 'html'))) ?? ways[0];
  const list = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    list.current?.querySelector<HTMLElement>(':checked')?.focus();
    return () => void (finding !== undefined && setView({ finding: undefined }));
  }, [finding]);
  return (
    <Dialog title={finding === undefined ? 'Share' : 'Share a finding'}>
      <div className="share">
        <p className="share-lead muted">
          The receiver sees {finding === undefined ? 'this view' : <strong>{finding}</strong>}
          {additions && `, with ${additions}`}.
        </p>
        <AddressSetting />
        <fieldset ref={list} className="share-ways" aria-label="How to share">
          {ways.map(({ id, icon: Icon, title, reveals }) => (
            <label key={id}>
              <input type="radio" name="way" checked={id === way.id} onChange={() => choose(id)} />
              <Icon size={17} aria-hidden />
              <strong>{title}</strong>
              <span className="muted">{reveals}</span>
            </label>
          ))}
        </fieldset>
        <section key={way.id} className="share-result" aria-label={way.title}>
          {way.body}
        </section>
      </div>
    </Dialog>
  );
}
