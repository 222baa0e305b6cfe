/** Which panes are open, and what is sorted and chosen inside the panels. */
import { type Codec, type Codecs, number, oneOf, readCount, readText, text } from '../codecs';

export const PANES = ['panels', 'findings'] as const;

export interface SortOrder {
  /** The column's title. */
  by: string;
  sign: 1 | -1;
}

/** A bar means other durations on another axis, so it holds only while `of` still names the histogram. */
export interface ChosenBar {
  of: string;
  bar: number;
}

export interface PanelSettings {
  /** Set only in an address: the page holds its panes beside its view, since a story and a phone also move them. */
  folded: (typeof PANES)[number][];
  /** The marked finding: its `id` and, after the first of that kind, a dot and its place among them. */
  finding?: string;
  /** The tables that are not in their usual order, by their labels. */
  sorted: ({ table: string } & SortOrder)[];
  /** Which of the call sites of the `highlight` is the Profile's chosen row. */
  profileCaller?: number;
  profileBar?: ChosenBar;
  latencyBar?: ChosenBar;
  /** Where the chosen wavelet region, and the chosen piece of the wake path, start. */
  regionAt?: number;
  pieceAt?: number;
  threadFilter?: string;
  launcher?: string;
}

export const PANEL_DEFAULTS: PanelSettings = { folded: [], sorted: [] };

const MOST_SORTED_TABLES = 64;
const SORT_WORDS = 3;

const chosenBar: Codec<ChosenBar> = {
  write: ({ of, bar }) => [String(bar), of],
  read: ([bar, of]) => ({ bar: readCount(bar), of: readText(of) }),
};

export const PANEL_CODECS: Codecs<PanelSettings> = {
  folded: { write: (panes) => panes, read: (words) => words.map((word) => oneOf(PANES).read([word])) },
  finding: text,
  sorted: {
    write: (orders) => orders.flatMap(({ table, by, sign }) => [table, by, sign > 0 ? 'up' : 'down']),
    read(words) {
      if (words.length > MOST_SORTED_TABLES * SORT_WORDS) throw new Error('too many tables');
      return Array.from({ length: Math.ceil(words.length / SORT_WORDS) }, (_, i) => {
        const [table, by, way] = words.slice(i * SORT_WORDS);
        return { table, by: readText(by), sign: oneOf(['up', 'down']).read([way]) === 'up' ? 1 : -1 };
      });
    },
  },
  profileCaller: number,
  profileBar: chosenBar,
  latencyBar: chosenBar,
  regionAt: number,
  pieceAt: number,
  threadFilter: text,
  launcher: text,
};
