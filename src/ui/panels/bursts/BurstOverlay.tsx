/** Colours the timeline's bursts by the histogram's axis. */
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { Bursts } from '../../../engine/api';
import type { TimeRange } from '../../../model/scope';
import { Ramp } from '../../charts/legends';
import {
  clearBrush,
  type MeasureChoice,
  useBrush,
  useBurstMeasure,
  useBursts,
  useShowsBursts,
} from '../../state/bursts';
import { useTrace } from '../../state/store';
import { usePalette } from '../../theme/colours';
import { type Overlay, useOverlay } from '../../timeline/overlays';
import { type BurstAnswer, BurstFetcher } from './BurstFetcher';
import { BurstPicture, type FetchedBursts, paintBursts, unmeasuredColour } from './BurstPicture';

const LEVEL = 10;

function tipOf(fetched: FetchedBursts, { label, format }: MeasureChoice, lane: number, pixel: TimeRange) {
  const strip = fetched.stripOfLane.get(lane);
  const cell = Math.floor((pixel.startNs + pixel.endNs) / 2 / 2 ** fetched.level) - fetched.firstCell;
  if (strip === undefined || cell < 0 || cell >= fetched.cellCount) return undefined;
  const at = strip * fetched.cellCount + cell;
  if (fetched.flags[at] === 0) return undefined;
  return `Burst ${label}: ${Number.isFinite(fetched.values[at]) ? format(fetched.values[at]) : 'not measured'}`;
}

function BurstLegend({ bursts, choice }: { bursts: Bursts; choice: MeasureChoice }): ReactNode {
  const [palette, brush] = [usePalette(), useBrush()];
  const { axis, extent, unmeasured } = bursts;
  const { label, format } = choice;
  return (
    <>
      <li>
        <span className="clip">Burst {label}</span>
      </li>
      <li>
        <Ramp
          low={`${extent.low < axis.low ? '≤ ' : ''}${format(axis.low)}`}
          high={`${extent.high > axis.high ? '≥ ' : ''}${format(axis.high)}${axis.log ? ' (log)' : ''}`}
          colours={palette.ramp}
        />
      </li>
      {unmeasured.count > 0 && (
        <li>
          <i className="swatch" style={{ background: unmeasuredColour(palette) }} /> Not measured
        </li>
      )}
      {brush && (
        <li>
          <button type="button" aria-pressed title="Light all bursts again" onClick={clearBrush}>
            Lit: {format(brush.low)} to {format(brush.high)} ×
          </button>
        </li>
      )}
    </>
  );
}

/** It is made anew for each measure, so that values are never coloured by another measure's axis. */
function Colouring({ choice }: { choice: MeasureChoice }): ReactNode {
  const [trace, palette, brush, { value: bursts, pending, error }] = [
    useTrace(),
    usePalette(),
    useBrush(),
    useBursts(),
  ];
  const [answer, setAnswer] = useState<BurstAnswer & { isStale?: boolean }>({ isStale: true });
  const fetcher = useRef<BurstFetcher>(undefined);
  useEffect(() => {
    const own = new BurstFetcher(trace, choice.measure, brush, setAnswer);
    fetcher.current = own;
    setAnswer((old) => ({ ...old, isStale: true }));
    return () => own.stop();
  }, [trace, choice, brush]);

  const { fetched } = answer;
  const axis = bursts?.axis;
  const picture = useMemo(() => fetched && axis && new BurstPicture(fetched, axis, palette), [fetched, axis, palette]);
  useOverlay(
    useMemo(
      (): Overlay => ({
        level: LEVEL,
        hidesSpans: true,
        paint(context, scene) {
          fetcher.current?.follow(scene);
          paintBursts(context, scene, picture);
        },
        tip: (lane, pixel) => picture && tipOf(picture.fetched, choice, lane, pixel),
        legend: (
          <>
            {(pending || answer.isStale) && <li hidden aria-busy />}
            {(error ?? answer.error) && <li>The bursts cannot be drawn. {error ?? answer.error}</li>}
            {bursts && <BurstLegend {...{ bursts, choice }} />}
          </>
        ),
      }),
      [picture, choice, bursts, pending, error, answer],
    ),
  );
  return null;
}

export function BurstOverlay(): ReactNode {
  const [isShown, choice] = [useShowsBursts(), useBurstMeasure()];
  return isShown && <Colouring key={choice.value} choice={choice} />;
}
