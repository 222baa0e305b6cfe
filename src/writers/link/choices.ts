/** What can be asked of a link that carries data, and what comes back. */
import type { TimeRange } from '../../model/scope';

/** `threads` are a rank's other than its main one. `detail` is that of the digest, or the last digits of totals. */
export const LINK_PARTS = ['counters', 'events', 'sites', 'threads', 'detail'] as const;

export type LinkPart = (typeof LINK_PARTS)[number];

/** Ways to make a link shorter. By default it has everything. */
export interface Reductions {
  /** Only these lanes have their records. */
  lanes?: number[];
  /** So many ranks, or lanes if there are no ranks: those that findings are about, and then those they talk to. */
  ranks?: number;
  /** Levels of calls. Deeper ones are kept only if they are not computation, so that MPI time stays true. */
  depth?: number;
  /** Times are rounded to this, but for those that the view names. */
  resolutionNs?: number;
  without?: LinkPart[];
}

export interface LinkChoice extends Reductions {
  range: TimeRange;
  /** A fragment, without its `#`. */
  view: string;
  /** Of the payload; `payloadRoom` gives it for an address. By default 8,000. */
  mostCharacters?: number;
  /** Reduce no further than is asked, even if the link is then too long. */
  asAsked?: boolean;
  /** Also work out `offers`, which takes a few times longer. */
  withOffers?: boolean;
  /** Lanes to keep before all others, such as that of the selection. */
  focus?: number[];
}

/** One kind of reduction, as mild as it can be, that makes the link fit; with lesser ones if it cannot do so alone. */
export interface LinkOffer {
  kind: 'extras' | 'ranks' | 'depth' | 'times' | 'window';
  /** "16 of 64 ranks". */
  label: string;
  /** With those that were asked for. */
  reductions: Reductions;
  range: TimeRange;
  characters: number;
}

export interface Link {
  /** Absent if even the longest link that Strobe reads could not hold the data. */
  payload?: string;
  fits: boolean;
  /** What it covers, which is less than was asked if nothing else would make it fit. */
  range: TimeRange;
  /** Those asked for, and those that were added to make it fit. */
  reductions: Reductions;
  /** A phrase for each loss: "ranks 8 to 63", "counters". */
  leftOut: string[];
  /** Empty if it fits as it was asked for. */
  offers: LinkOffer[];
}
