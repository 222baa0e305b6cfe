import { quantile } from 'd3';
import { isContainer } from '../../model/lanes';
import { useMedia } from '../controls/useMedia';
import { useIsPhone } from '../phone/isPhone';
import { perTrace, useTrace } from '../state/store';

const WIDE = { left: 164, right: 16 };
const NARROW = { left: 84, right: 8 };
/** A thread's name says more than its number, and is longer than a rank's. */
const NARROW_WITH_THREADS = { left: 126, right: 8 };

export const NODE_COLUMN = 76;
const LETTER_WIDTH = 6;
/** A label's indent and chevron, and the gap after it. */
const AROUND_LABEL = 32;
const WIDEST_LEFT = { ofLaptop: 212, ofMonitor: 280 };

/** About the room that all labels need but the longest few. */
const labelRoom = perTrace(({ lanes }) => {
  const letters = quantile(lanes, 0.9, (lane) => (isContainer(lane) ? undefined : lane.name.length)) ?? 0;
  const nodes = lanes.some(({ kind }) => kind === 'node') ? NODE_COLUMN : 6;
  return Math.round(nodes + AROUND_LABEL + LETTER_WIDTH * letters);
});

/** The margins, in CSS pixels, of everything that is drawn on the timeline's axis. `timeline.css` takes them from here. */
export function useMargins(): { left: number; right: number } {
  const { info } = useTrace();
  const [isPhone, isLaptop, isMonitor] = [useIsPhone(), useMedia('(width >= 1200px)'), useMedia('(width >= 1700px)')];
  if (isPhone) return info.hosts ? NARROW_WITH_THREADS : NARROW;
  const widest = isMonitor ? WIDEST_LEFT.ofMonitor : isLaptop ? WIDEST_LEFT.ofLaptop : WIDE.left;
  return { ...WIDE, left: Math.max(WIDE.left, Math.min(widest, labelRoom(info))) };
}
