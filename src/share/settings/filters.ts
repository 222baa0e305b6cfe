/** What is sought, hidden, grouped or left out. All of it is by names and patterns, and so fits any trace. */
import * as v from 'valibot';
import { type Bounds, formatTags, parseTags } from '../../model/messageFilter';
import { NAME_ACTIONS, type NameRule } from '../../model/naming';
import { type Codecs, count, flag, text } from '../codecs';

export interface FilterSettings {
  /** Empty while its field is open with nothing in it. */
  search?: string;
  nameRules: NameRule[];
  /** With `communicator`, these three say which messages are drawn, and counted in the Communication tab. */
  leastBytes?: number;
  mostBytes?: number;
  tags?: Bounds[];
  /** The key that the Profile groups by, when it does so by argument; by default the most widespread. */
  profileArgument?: string;
  profilePerName: boolean;
}

export const FILTER_DEFAULTS: FilterSettings = { nameRules: [], profilePerName: false };

export const MOST_RULES = 256;
export const LONGEST_TEXT = 4096;

export const SHORT_TEXT = v.pipe(v.string(), v.maxLength(LONGEST_TEXT));

export const NAME_RULES = v.pipe(
  v.array(
    v.object({
      action: v.picklist(NAME_ACTIONS),
      pattern: SHORT_TEXT,
      label: v.optional(SHORT_TEXT),
      colour: v.optional(v.pipe(v.string(), v.regex(/^#[\da-f]{6}$/i, 'A colour is written as #rrggbb'))),
    }),
  ),
  v.maxLength(MOST_RULES),
);

const TAGS = v.pipe(
  SHORT_TEXT,
  v.transform(parseTags),
  v.custom<Bounds[]>((tags) => tags !== undefined, 'Tags are written as 1, 5-9'),
);

const RULE_WORDS = 4;

export const FILTER_CODECS: Codecs<FilterSettings> = {
  search: text,
  nameRules: {
    write: (rules) =>
      rules.flatMap(({ action, pattern, label, colour }) => [action, pattern, label ?? '', colour?.slice(1) ?? '']),
    read(words) {
      if (words.length % RULE_WORDS !== 0 || words.length > MOST_RULES * RULE_WORDS)
        throw new Error('no list of rules');
      const rules = Array.from({ length: words.length / RULE_WORDS }, (_, i) => {
        const [action, pattern, label, colour] = words.slice(i * RULE_WORDS);
        return { action, pattern, ...(label && { label }), ...(colour && { colour: `#${colour}` }) };
      });
      return v.parse(NAME_RULES, rules);
    },
  },
  leastBytes: count,
  mostBytes: count,
  tags: { write: (tags) => formatTags(tags).split(', '), read: (words) => v.parse(TAGS, words.join()) },
  profileArgument: text,
  profilePerName: flag,
};
