import { useIsPhone } from '../phone/isPhone';
import { useTrace } from '../state/store';

const WIDE = { left: 164, right: 16 };
const NARROW = { left: 84, right: 8 };
/** A thread's name says more than its number, and is longer than a rank's. */
const NARROW_WITH_THREADS = { left: 126, right: 8 };

/** The margins, in CSS pixels, of everything that is drawn on the timeline's axis. `timeline.css` takes them from here. */
export function useMargins(): { left: number; right: number } {
  const { hosts } = useTrace().info;
  return !useIsPhone() ? WIDE : hosts ? NARROW_WITH_THREADS : NARROW;
}
