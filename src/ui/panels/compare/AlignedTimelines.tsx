import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { Stretch } from '../../../engine/api';
import { formatCount } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Keys } from '../../charts/legends';
import { Plot } from '../../charts/Plot';
import { Select } from '../../controls/Select';
import { TipText } from '../../controls/Tooltip';
import { setView, useView } from '../../state/store';
import { usePalette } from '../../theme/colours';
import { sideColours } from './colours';
import { LETTERS, NumberBox } from './SideSelect';
import { SideTimeline } from './SideTimeline';
import { endOf, isLoop, slotsOf } from './slots';
import type { Compared } from './useComparison';

const COUNTS = [1, 2, 4, 8, 16];
const MOST_COLUMNS = 400;

/** The mean duration of iterations `from` to `to`, as far as the loop has them; NaN if it has none. */
function meanNs(stretch: Stretch, from: number, to: number): number {
  if (!stretch.loop) return Number.NaN;
  const { boundariesNs, first } = stretch.loop;
  const [start, end] = [Math.max(from, first), Math.min(to, endOf(stretch))];
  return start < end ? (boundariesNs[end - first] - boundariesNs[start - first]) / (end - start) : Number.NaN;
}

function Durations({ stretches, first, count }: { stretches: Stretch[]; first: number; count: number }): ReactNode {
  const palette = usePalette();
  const colours = sideColours(palette);
  const end = Math.max(...stretches.map(endOf));
  const step = Math.ceil(end / MOST_COLUMNS);
  const curves = stretches.map((stretch) =>
    Array.from({ length: Math.ceil(end / step) }, (_, i) =>
      isLoop(stretch) ? meanNs(stretch, i * step, (i + 1) * step) : stretch.endNs - stretch.startNs,
    ),
  );
  const at = (x: number) => Math.max(0, Math.min(end - 1, Math.round(x) - 1));
  return (
    <Plot
      title="Duration"
      label="Duration of each iteration"
      note={<Keys entries={LETTERS.map((label, side) => ({ label, colour: colours[side] }))} />}
      left={54}
      x={{ domain: [0.5, end + 0.5], title: 'Iteration', format: (x) => (Number.isInteger(x) ? formatCount(x) : '') }}
      y={{ domain: [0, 1.08 * Math.max(...curves.flat().filter(Number.isFinite))], format: formatDuration }}
      draw={(context, { x, y, height }) => {
        context.fillStyle = palette.accentSoft;
        context.fillRect(x(first + 0.5), 0, Math.max(2, x(count) - x(0)), height);
        curves.forEach((curve, side) => {
          Object.assign(context, { strokeStyle: colours[side], lineWidth: 1.5 });
          context.beginPath();
          curve.forEach((ns, i) => {
            if (Number.isFinite(ns)) for (const edge of [i, i + 1]) context.lineTo(x(edge * step + 0.5), y(ns));
          });
          context.stroke();
        });
      }}
      tip={(x) => {
        const lines = stretches.map(
          (stretch, side) => isLoop(stretch) && `${LETTERS[side]} ${formatDuration(meanNs(stretch, at(x), at(x) + 1))}`,
        );
        return <TipText title={`Iteration ${formatCount(at(x) + 1)}`} lines={lines} />;
      }}
      onPick={(x) => setView({ compareFrom: at(x) })}
    />
  );
}

export function AlignedTimelines({ sides, comparison: { before, after } }: Compared): ReactNode {
  const [from, wanted] = [useView('compareFrom'), useView('compareCount')];
  const stretches = useMemo(() => [before.stretch, after.stretch], [before, after]);
  const loops = stretches.every(({ loop }) => loop) ? stretches.filter(isLoop) : [];
  const count = loops.length < 2 ? 1 : (COUNTS.find((each) => each === wanted) ?? 1);
  const end = Math.max(1, ...loops.map(endOf));
  // The first iterations are often not like the rest.
  const middle = Math.max(
    ...loops.map(({ loop }) => loop?.first ?? 0),
    Math.floor((Math.min(end, ...loops.map(endOf)) - count) / 2),
    0,
  );
  const first = Math.min(from ?? middle, end - 1);
  const { slots, lengthNs } = useMemo(() => slotsOf(stretches, first, count), [stretches, first, count]);
  const stepper = (by: number, label: string, icon: ReactNode) => (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={label}
      onClick={() => setView({ compareFrom: Math.max(0, Math.min(end - 1, first + by)) })}
    >
      {icon}
    </button>
  );
  return (
    <div className="compare-split">
      {loops.length > 0 && (
        <div className="compare-list narrow">
          <div className="compare-line">
            {stepper(-count, 'Earlier iterations', <ChevronLeft size={14} />)}
            <NumberBox
              label="First iteration shown"
              value={first}
              end={end}
              onChange={(compareFrom) => setView({ compareFrom })}
            />
            {stepper(count, 'Later iterations', <ChevronRight size={14} />)}
            {loops.length > 1 && (
              <Select
                label="Iterations"
                value={String(count)}
                options={COUNTS.map((each) => ({ value: String(each), label: String(each) }))}
                onChange={(chosen) => setView({ compareCount: Number(chosen) })}
              />
            )}
          </div>
          <Durations {...{ stretches, first, count }} />
        </div>
      )}
      <div className="compare-list wide">
        {LETTERS.map((letter, side) => (
          <SideTimeline key={letter} {...{ sides, side, slots, lengthNs }} />
        ))}
      </div>
    </div>
  );
}
