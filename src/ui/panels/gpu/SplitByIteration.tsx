/** The GPUs' time in each iteration, stacked. A click goes to the iteration. */
import { max, mean, range } from 'd3';
import type { ReactNode } from 'react';
import { GPU_STATE_WORDS, GPU_STATES, type GpuTime, splitOf, tracedNs } from '../../../engine/api';
import { formatCount, formatShare } from '../../../model/quantities';
import { formatDuration, formatInstant } from '../../../model/time';
import { Keys } from '../../charts/legends';
import { type Frame, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { goToIteration } from '../../state/structure';
import { usePalette } from '../../theme/colours';
import { iterationAxis, ScopeMark } from '../iterations/IterationPlots';
import { stateColour } from './stateColour';

/** Beyond this, neighbours share a bar, which is their mean. */
const MOST_BARS = 300;

interface Props {
  iterations: NonNullable<GpuTime['iterations']>;
  isMean: boolean;
  /** The loop's number. */
  index: number;
  /** The number of the first of these iterations. */
  first: number;
}

export function SplitByIteration({ iterations, isMean, index, first }: Props): ReactNode {
  const palette = usePalette();
  const count = iterations.compute.length;
  const together = Math.ceil(count / MOST_BARS);
  const bars = range(0, count, together).map((at) => ({
    at,
    end: Math.min(count, at + together),
    split: splitOf((state) => mean(iterations[state].subarray(at, at + together)) ?? 0),
  }));
  const states = GPU_STATES.filter((state) => bars.some(({ split }) => split[state] > 0));
  const topNs = 1.03 * (max(bars, ({ split }) => tracedNs(split)) || 1);
  const barAt = (at: number) => bars[Math.max(0, Math.min(bars.length - 1, Math.floor(at / together)))];
  const draw = (context: CanvasRenderingContext2D, { x, y, width }: Frame) => {
    const gap = width / bars.length >= 16 ? 3 : width / bars.length >= 4 ? 1 : 0;
    for (const { at, end, split } of bars) {
      const [left, right] = [Math.round(x(at)), Math.round(x(end))];
      let belowNs = 0;
      for (const state of states) {
        context.fillStyle = stateColour(palette, state);
        context.fillRect(left, y(belowNs + split[state]), right - left - gap, y(0) - y(split[state]));
        belowNs += split[state];
      }
    }
  };
  const keys = states.map((state) => ({ label: GPU_STATE_WORDS[state].label, colour: stateColour(palette, state) }));
  return (
    <Plot
      title="By iteration"
      note={<Keys entries={keys} />}
      label="GPU time by iteration"
      alone={{ title: `${isMean ? 'Mean ' : ''}GPU time by iteration` }}
      left={52}
      x={iterationAxis(count, first)}
      y={{ domain: [0, topNs], format: (ns) => formatInstant(ns, topNs / 100) }}
      draw={draw}
      tip={(where) => {
        const { at, end, split } = barAt(where);
        const which = end - at > 1 ? `s ${formatCount(first + at + 1)} to` : '';
        const lines = states
          .filter((state) => split[state] > 0)
          .map((state) => {
            const share = formatShare(split[state] / tracedNs(split));
            return `${GPU_STATE_WORDS[state].label}: ${formatDuration(split[state])} (${share})`;
          });
        const title = `Iteration${which} ${formatCount(first + end)}${isMean ? ', mean of the GPUs' : ''}`;
        return <TipText {...{ title, lines }} />;
      }}
      onPick={(where) => goToIteration(index, first + barAt(where).at)}
    >
      {(frame) => <ScopeMark {...{ index, frame, first }} />}
    </Plot>
  );
}
