import { useIsPhone } from '../phone/isPhone';

const WIDE = { left: 164, right: 16 };
const NARROW = { left: 84, right: 8 };

/** The margins, in CSS pixels, of everything that is drawn on the timeline's axis. `timeline.css` takes them from here. */
export const useMargins = (): { left: number; right: number } => (useIsPhone() ? NARROW : WIDE);
