import { ChevronDown } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { WAIT_LABELS, WAIT_MEANINGS, WAIT_PATTERNS } from '../../../engine/api';
import { refusalOf } from '../../../model/excerptLimits';
import { formatShare } from '../../../model/quantities';
import { commandItem } from '../../commands/commands';
import { Menu } from '../../controls/Menu';
import { useShowsBursts } from '../../state/bursts';
import { useScope } from '../../state/scope';
import { engine, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { type Overlay, useOverlay } from '../../timeline/overlays';
import { StripSource } from '../../timeline/stripSource';
import { describePathAt, paintPath } from './paintPath';
import { describeWaitAt, type Marks, WaitPicture } from './paintWaits';
import { usePatternColours } from './patterns';

const WAITS_LEVEL = 25;
const PATH_LEVEL = 125;

/** The patterns that the trace has, each with its share of the scope. */
function WaitsLegend(): ReactNode {
  const colours = usePatternColours();
  const whole = useAnalysis('waits', { scope: {} }).value;
  const { value, pending } = useAnalysis('waits', { scope: useScope() });
  if (!value || !whole) return <li hidden aria-busy={pending} />;
  return (
    <>
      {WAIT_PATTERNS.map(
        (pattern, i) =>
          whole.patterns[i].count > 0 && (
            <li key={pattern} title={WAIT_MEANINGS[pattern]}>
              <i className="swatch" style={{ background: colours[i] }} />
              <span className="clip">{WAIT_LABELS[pattern]}</span>{' '}
              <span className="muted">{formatShare(value.patterns[i].ns / value.laneTimeNs)}</span>
            </li>
          ),
      )}
      {whole.total.count === 0 && <li className="muted">No waits were found</li>}
      {whole.gaps.length > 0 && (
        <li className="cost" title={whole.gaps.map(({ message }) => message).join('\n')}>
          Incomplete
        </li>
      )}
    </>
  );
}

function useWaitOverlays(waits: boolean, path: boolean): void {
  const [trace, colours, showsBursts] = [useTrace(), usePatternColours(), useShowsBursts()];
  const [last, setLast] = useState<{ trace: object; marks: Marks }>();
  const source = useMemo(
    () =>
      new StripSource(
        (request) => engine.analyse(trace.handle, 'waitMarks', { ...request, path }),
        (marks) => setLast({ trace, marks }),
        waits,
      ),
    [trace, waits, path],
  );
  const marks = last?.trace === trace ? last.marks : undefined;
  const waitsOverlay = useMemo((): Overlay | undefined => {
    if (!waits) return undefined;
    const picture = marks && new WaitPicture(marks, colours, showsBursts);
    return {
      level: WAITS_LEVEL,
      paint(context, scene) {
        source.follow(scene);
        picture?.paint(context, scene);
      },
      tip: (lane, pixel) => marks && describeWaitAt(trace.info, marks, lane, pixel),
      legend: (
        <>
          {!marks?.strips.length && <li hidden aria-busy={!marks} />}
          <WaitsLegend />
        </>
      ),
      hidesSpans: true,
    };
  }, [waits, marks, colours, showsBursts, source, trace]);
  const pathOverlay = useMemo((): Overlay | undefined => {
    if (!path) return undefined;
    return {
      level: PATH_LEVEL,
      paint(context, scene) {
        source.follow(scene);
        if (marks?.path) paintPath(context, scene, marks.path);
      },
      tip: (lane, pixel) => marks?.path && describePathAt(marks.path, lane, pixel),
      legend: (
        <li aria-busy={!marks?.path}>
          <i className="swatch path-swatch" /> Critical path
        </li>
      ),
    };
  }, [path, marks, source]);
  useOverlay(waitsOverlay);
  useOverlay(pathOverlay);
}

export function WaitsOnTimeline(): ReactNode {
  const hasPath = !refusalOf(useTrace().info, 'criticalPath');
  const [waits, path] = [useView('showWaits'), useView('showCriticalPath') && hasPath];
  useWaitOverlays(waits, path);
  const shown = waits ? (path ? 'both' : 'on') : path ? 'path' : 'off';
  const switches = [
    { ...commandItem('toggleWaits'), checked: waits },
    ...(hasPath ? [{ ...commandItem('toggleCriticalPath'), checked: path }] : []),
  ];
  return (
    <Menu
      trigger={
        <button type="button" className="select">
          <span>
            <span className="muted">Waits</span> {shown}
          </span>
          <ChevronDown size={13} aria-hidden />
        </button>
      }
      sections={[switches]}
    />
  );
}
