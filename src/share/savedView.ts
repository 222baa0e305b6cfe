/** The part of a view that is about no one trace, in a form that can be kept and applied to another. */
import * as v from 'valibot';
import { formatTags, parseTags } from '../model/messageFilter';
import { TRAFFIC_KINDS } from '../model/traffic';
import { NAME_RULES, SHORT_TEXT } from './settings/filters';
import { DEFAULT_VIEW, PROFILE_GROUPINGS, PROFILE_MEASURES, type View } from './view';

const FORMAT = 'strobe-view';
/** A new field needs only to be optional. One whose meaning changes needs a new version. */
const VERSION = 1;
export const MOST_FILE_BYTES = 1 << 22;

const COUNT = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const SAVED_VIEW = v.object({
  format: v.literal(FORMAT),
  version: v.literal(VERSION),
  name: v.pipe(SHORT_TEXT, v.trim(), v.nonEmpty('A view needs a name')),
  search: v.optional(SHORT_TEXT),
  names: v.optional(NAME_RULES, []),
  messages: v.optional(
    v.object({
      leastBytes: v.optional(COUNT),
      mostBytes: v.optional(COUNT),
      tags: v.optional(
        v.pipe(
          SHORT_TEXT,
          v.check((tags) => parseTags(tags) !== undefined, 'Tags are written as 1, 5-9'),
        ),
      ),
      /** Several may have one name: `nth` counts among those, from 0. */
      communicator: v.optional(v.object({ name: SHORT_TEXT, nth: v.optional(COUNT, 0) })),
      kinds: v.optional(v.pipe(v.array(v.picklist(TRAFFIC_KINDS)), v.nonEmpty(), v.maxLength(TRAFFIC_KINDS.length))),
    }),
    {},
  ),
  timeline: v.optional(
    v.object({
      colourBy: v.optional(v.picklist(['category', 'name'])),
      track: v.optional(SHORT_TEXT),
      counters: v.optional(v.pipe(v.array(SHORT_TEXT), v.maxLength(256))),
      arrows: v.optional(v.boolean()),
    }),
    {},
  ),
  profile: v.optional(
    v.object({
      by: v.optional(v.picklist(PROFILE_GROUPINGS)),
      argument: v.optional(SHORT_TEXT),
      perName: v.optional(v.boolean()),
      track: v.optional(SHORT_TEXT),
      measure: v.optional(v.picklist(PROFILE_MEASURES)),
    }),
    {},
  ),
});

export type SavedView = v.InferOutput<typeof SAVED_VIEW>;

/** Those of a trace that can be chosen. */
export type Communicators = { communicator: number; name: string }[];

export function savedViewOf(name: string, view: View, communicators: Communicators): SavedView {
  const { leastBytes, mostBytes, tags, kinds, colourBy, track, counters, arrows } = view;
  const chosen = communicators.find(({ communicator }) => communicator === view.communicator);
  const nth = chosen ? communicators.filter((other) => other.name === chosen.name).indexOf(chosen) : 0;
  const communicator = chosen && { name: chosen.name, nth };
  return {
    format: FORMAT,
    version: VERSION,
    name,
    search: view.search || undefined,
    names: view.nameRules,
    messages: { leastBytes, mostBytes, tags: tags && formatTags(tags), communicator, kinds },
    timeline: { colourBy, track, counters, arrows },
    profile: {
      by: view.profileBy,
      argument: view.profileArgument,
      perName: view.profilePerName,
      track: view.profileTrack,
      measure: view.profileMeasure,
    },
  };
}

/** Every field that a saved view is about, so that nothing of the last one lingers. */
export function settingsOf({ search, names, messages, timeline, profile }: SavedView, communicators: Communicators) {
  const wanted = messages.communicator;
  return {
    search,
    nameRules: names,
    leastBytes: messages.leastBytes,
    mostBytes: messages.mostBytes,
    tags: messages.tags === undefined ? undefined : parseTags(messages.tags),
    communicator: wanted && communicators.filter(({ name }) => name === wanted.name)[wanted.nth]?.communicator,
    kinds: messages.kinds ?? DEFAULT_VIEW.kinds,
    colourBy: timeline.colourBy,
    track: timeline.track,
    counters: timeline.counters ?? DEFAULT_VIEW.counters,
    arrows: timeline.arrows ?? DEFAULT_VIEW.arrows,
    profileBy: profile.by ?? DEFAULT_VIEW.profileBy,
    profileArgument: profile.argument,
    profilePerName: profile.perName ?? DEFAULT_VIEW.profilePerName,
    profileTrack: profile.track,
    profileMeasure: profile.measure ?? DEFAULT_VIEW.profileMeasure,
  } satisfies Partial<View>;
}

/** A name may hold U+FFFD. It is escaped, so that one in the text can only come of a wrong encoding. */
export const writeSavedView = (saved: SavedView): string =>
  `${JSON.stringify(saved, undefined, 2).replaceAll('\ufffd', '\\ufffd')}\n`;

const HEAD = v.object({ format: v.literal(FORMAT), version: v.number() });

/** Throws a sentence for the user. */
export function readSavedView(text: string): SavedView {
  if (text.includes('\ufffd')) throw new Error('This view has bytes that are not UTF-8. Save it as UTF-8.');
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Error(`This is no saved view, since it is not JSON: ${(error as Error).message}.`);
  }
  if (!v.is(HEAD, json)) throw new Error(`This is no saved view: it lacks "format": "${FORMAT}" or a version.`);
  if (json.version > VERSION) throw new Error('This view was saved by a newer Strobe, and this one cannot read it.');
  const { success, output, issues } = v.safeParse(SAVED_VIEW, json, { abortEarly: true });
  if (success) return output;
  const cause = issues[0].input === undefined ? 'It is missing' : issues[0].message.slice(0, 200);
  throw new Error(`This view is damaged at ${v.getDotPath(issues[0])}. ${cause}.`);
}
