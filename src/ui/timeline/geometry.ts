/** The margins, in CSS pixels, of everything that is drawn on the timeline's axis. `timeline.css` takes them from here. */
export const GUTTER = 164;
export const RIGHT_MARGIN = 16;
