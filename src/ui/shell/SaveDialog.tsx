import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { OpenTrace } from '../../engine/api';
import { coverage } from '../../model/excerpt';
import { formatBytes } from '../../model/quantities';
import { scopeRanges, type TimeRange, totalNs } from '../../model/scope';
import { NO_TIME_AXIS } from '../../model/traffic';
import { describeOutside } from '../../share/parts';
import { describeAdditions } from '../../share/storedView';
import { closeDialog, Dialog } from '../controls/Dialog';
import { type SaveFormat, saveTrace } from '../export/saveTrace';
import { describeRepresentative, nameIterations } from '../panels/iterations/Representative';
import { currentWindow } from '../state/navigation';
import { rangeOfSelection } from '../state/selection';
import { currentView, useApp, useTrace } from '../state/store';
import { formatDuration } from '../state/times';

interface Part {
  label: string;
  detail: string;
  range?: TimeRange;
}

const FORMATS = [
  { format: 'strobe', label: 'Strobe file', detail: 'One compressed .strobe file that keeps everything' },
  { format: 'html', label: 'HTML file', detail: 'With the app inside: it opens in a browser, with no network' },
  { format: 'paraver', label: 'Paraver trace', detail: 'Three files: .prv, .pcf and .row' },
  { format: 'chrome', label: 'Chrome JSON', detail: 'For Perfetto, speedscope and other viewers' },
] as const;

/** Other programs' formats have no place for a view, and none for totals without times. */
const isForeign = (format: SaveFormat): boolean => format === 'paraver' || format === 'chrome';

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

/** What a file has besides the records. */
function describeKept(format: SaveFormat, withView: boolean, range: TimeRange | undefined): string {
  const view = currentView();
  const additions = describeAdditions(view);
  if (isForeign(format) || !withView) return `All lanes are saved${additions && `, without ${additions}`}.`;
  const outside = range && describeOutside(view, range);
  return outside ?? `It opens on this view${additions && `, with ${additions}`}.`;
}

/** `range` is the part to offer first. Who asks for a `format` is first offered the whole run. */
export default function SaveDialog({ range, format: asked }: { range?: TimeRange; format?: SaveFormat }): ReactNode {
  const trace = useTrace();
  const [parts] = useState(() => partsOnOffer(trace));
  const first = asked ? parts[parts.length - 1] : parts[0];
  const [part, setPart] = useState(parts.find((own) => range && own.range?.startNs === range.startNs) ?? first);
  const [format, setFormat] = useState<SaveFormat>(asked ?? 'strobe');
  const [wantsView, setWantsView] = useState<boolean>();
  const [written, setWritten] = useState<number>();
  const [error, setError] = useState<string>();
  const writing = useRef<AbortController>(undefined);
  useEffect(() => () => writing.current?.abort(), []);
  const withView = format === 'html' || (wantsView ?? (!part.range || describeAdditions(currentView()) !== ''));

  const save = async () => {
    writing.current = new AbortController();
    const { signal } = writing.current;
    setWritten(0);
    setError(undefined);
    try {
      await saveTrace(trace, format, { range: part.range, withView, signal, onProgress: setWritten });
      closeDialog();
    } catch (failure) {
      setError((failure as Error).message);
      setWritten(undefined);
    }
  };
  return (
    <Dialog title={trace.info.timeAxis === 'none' || asked ? 'Save' : 'Save a cut'}>
      <fieldset className="choices">
        <legend>Which part</legend>
        {parts.map((own) => (
          <Choice key={own.label} {...own} name="part" checked={own === part} onChange={() => setPart(own)} />
        ))}
      </fieldset>
      <fieldset className="choices">
        <legend>As what</legend>
        {FORMATS.filter((own) => !isForeign(own.format) || trace.info.timeAxis !== 'none').map((own) => (
          <Choice
            key={own.format}
            {...own}
            name="format"
            checked={own.format === format}
            onChange={() => setFormat(own.format)}
          />
        ))}
      </fieldset>
      <div className="choices">
        <label className="choice">
          <input
            type="checkbox"
            disabled={format !== 'strobe'}
            checked={withView && !isForeign(format)}
            onChange={({ target }) => setWantsView(target.checked)}
          />
          <span>
            With the view, notes and story
            <span className="muted">A part then keeps the whole run’s times, overview and findings</span>
          </span>
        </label>
      </div>
      <footer>
        <span className="muted" role="status">
          {error ??
            (written === undefined ? describeKept(format, withView, part.range) : `Writing… ${formatBytes(written)}`)}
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
