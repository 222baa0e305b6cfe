const LONGEST_TITLE = 120;

/** A title from a link may be of any length. */
export const shortTitle = (title: string): string =>
  title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE)}…` : title;
