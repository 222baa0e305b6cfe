import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { OpenTrace } from '../../engine/api';
import { coverage } from '../../model/excerpt';
import { pushTo } from '../../model/lists';
import { formatBytes } from '../../model/quantities';
import { scopeRanges, type TimeRange, totalNs } from '../../model/scope';
import { formatDuration } from '../../model/time';
import { NO_TIME_AXIS } from '../../model/traffic';
import { closeDialog, Dialog } from '../controls/Dialog';
import { describeRepresentative, nameIterations } from '../panels/iterations/Representative';
import { currentWindow } from '../state/navigation';
import { rangeOfSelection } from '../state/selection';
import { engine, useApp, useTrace } from '../state/store';

interface Part {
  label: string;
  detail: string;
  range?: TimeRange;
}

const FORMATS = [
  { format: 'strobe', label: 'Strobe file', detail: 'One compressed .strobe file that keeps everything' },
  { format: 'paraver', label: 'Paraver trace', detail: 'Three files: .prv, .pcf and .row' },
] as const;

function partsOnOffer({ info }: OpenTrace): Part[] {
  if (info.timeAxis === 'none') return [{ label: 'All of it', detail: `${NO_TIME_AXIS}, so it cannot be cut.` }];
  const { structure, view } = useApp.getState();
  const lasting = (label: string, range: TimeRange): Part[] =>
    range.endNs > range.startNs ? [{ label, detail: formatDuration(range.endNs - range.startNs), range }] : [];
  const loops = structure.value?.loops ?? [];
  return [
    ...loops.flatMap(({ representative }, loop): Part | Part[] => {
      if (coverage(info, representative) !== 'all') return [];
      const label = `${nameIterations(representative)}${loops.length > 1 ? ` of loop ${loop + 1}` : ''}, to stand for the loop`;
      return { label, detail: describeRepresentative(representative), range: representative };
    }),
    ...(view.selection ? lasting('The time of the selection', rangeOfSelection(view.selection)) : []),
    ...(view.window ? lasting('What is in view', currentWindow()) : []),
    {
      label: info.excerpt ? 'The whole excerpt' : 'The whole run',
      detail: formatDuration(totalNs(scopeRanges(info, {}))),
    },
  ];
}

export function download(name: string, parts: Blob[]): void {
  const link = Object.assign(document.createElement('a'), {
    download: name,
    // With no type, a browser adds .txt to a name that has no extension.
    href: URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' })),
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function Choice({
  name,
  label,
  detail,
  checked,
  onChange,
}: Part & { name: string; checked: boolean; onChange(): void }): ReactNode {
  return (
    <label className="choice">
      <input type="radio" {...{ name, checked, onChange }} />
      <span>
        {label}
        <span className="muted">{detail}</span>
      </span>
    </label>
  );
}

/** `range` is the part to offer first. */
export function SaveDialog({ range }: { range?: TimeRange }): ReactNode {
  const trace = useTrace();
  const [parts] = useState(() => partsOnOffer(trace));
  const [part, setPart] = useState(parts.find((own) => range && own.range?.startNs === range.startNs) ?? parts[0]);
  const [format, setFormat] = useState<(typeof FORMATS)[number]['format']>('strobe');
  const [written, setWritten] = useState<number>();
  const [error, setError] = useState<string>();
  const writing = useRef<AbortController>(undefined);
  useEffect(() => () => writing.current?.abort(), []);

  const save = async () => {
    writing.current = new AbortController();
    const stem = trace.info.title.replace(/\.[a-z]\w*$/i, '') || 'trace';
    const window = part.range && { startNs: part.range.startNs, endNs: part.range.endNs };
    const files = new Map<string, Blob[]>();
    const take = (name: string, bytes: Uint8Array) => {
      pushTo(files, name, new Blob([bytes as BlobPart]));
      setWritten((before = 0) => before + bytes.length);
    };
    setWritten(0);
    setError(undefined);
    try {
      await engine.write(
        trace.handle,
        { format, name: window ? `${stem}.cut` : stem, range: window },
        take,
        writing.current.signal,
      );
      for (const [name, blobs] of files) download(name, blobs);
      closeDialog();
    } catch (failure) {
      setError((failure as Error).message);
      setWritten(undefined);
    }
  };
  return (
    <Dialog title={trace.info.timeAxis === 'none' ? 'Save' : 'Save a cut'}>
      <fieldset className="choices">
        <legend>Which part</legend>
        {parts.map((own) => (
          <Choice key={own.label} {...own} name="part" checked={own === part} onChange={() => setPart(own)} />
        ))}
      </fieldset>
      <fieldset className="choices">
        <legend>As what</legend>
        {FORMATS.filter((own) => own.format === 'strobe' || trace.info.timeAxis !== 'none').map((own) => (
          <Choice
            key={own.format}
            {...own}
            name="format"
            checked={own.format === format}
            onChange={() => setFormat(own.format)}
          />
        ))}
      </fieldset>
      <footer>
        <span className="muted" role="status">
          {error ?? (written === undefined ? 'All lanes are saved.' : `Writing… ${formatBytes(written)}`)}
        </span>
        <button type="button" className="button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="button" className="button primary" disabled={written !== undefined} onClick={save}>
          Save
        </button>
      </footer>
    </Dialog>
  );
}
