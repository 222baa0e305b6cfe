/** A view as the fragment of a URL: `v=1&window=1000,2000&expanded=r0-3`. Fields at their defaults are left out. */
import { readFingerprint, writeFingerprint } from '../model/fingerprint';
import * as codecs from './codecs';
import { type Codec, type Codecs, readCount, readNumber, readRange, readText, writeRange } from './codecs';
import { CUT_SHORT, isSealed, unseal } from './seal';
import { CELL_CODECS } from './settings/cell';
import { COMPARE_CODECS } from './settings/compare';
import { EFFICIENCY_CODECS } from './settings/efficiency';
import { FILTER_CODECS } from './settings/filters';
import { FLAME_CODECS } from './settings/flame';
import { GPU_CODECS } from './settings/gpu';
import { PANEL_CODECS } from './settings/panels';
import { PLACEMENT_CODECS } from './settings/placement';
import { SOURCE_CODECS } from './settings/prediction';
import { SQL_CODECS } from './settings/sql';
import { STORY_CODECS } from './settings/story';
import { TRAFFIC_CODECS } from './settings/traffic';
import { WAITS_CODECS } from './settings/waits';
import {
  DEFAULT_VIEW,
  type Marker,
  PROFILE_GROUPINGS,
  PROFILE_MEASURES,
  type ScopeChoice,
  type Selection,
  SYSTEM_PARTS,
  type View,
} from './view';

/** A new field needs only a default. A field whose meaning changes needs a new version, and an upgrade from this one. */
export const FRAGMENT_VERSION = 1;

const selection: Codec<Selection> = {
  write(value) {
    if (value.kind === 'message') {
      return [value.kind, String(value.sendNs), String(value.receiveNs), value.sendLane, value.receiveLane];
    }
    const where =
      value.kind === 'range'
        ? codecs.laneKeys.write(value.lanes)
        : value.kind === 'span'
          ? [value.lane, value.track, String(value.depth)]
          : [value.lane];
    return [value.kind, ...writeRange(value), ...where];
  },
  read([word, from, to, ...rest]) {
    const kind = codecs.oneOf(['range', 'span', 'events', 'message']).read([word]);
    if (kind === 'message') {
      return {
        kind,
        sendNs: readNumber(from),
        receiveNs: readNumber(to),
        sendLane: readText(rest[0]),
        receiveLane: readText(rest[1]),
      };
    }
    const range = readRange([from, to]);
    if (kind === 'range') return { kind, ...range, lanes: codecs.laneKeys.read(rest) };
    if (kind === 'events') return { kind, ...range, lane: readText(rest[0]) };
    return { kind, ...range, lane: readText(rest[0]), track: readText(rest[1]), depth: readCount(rest[2]) };
  },
};

const scope: Codec<ScopeChoice> = {
  write(value) {
    if (value.kind === 'iteration') return [value.kind, String(value.loop), String(value.iteration)];
    if (value.kind === 'loop') return [value.kind, String(value.loop)];
    return value.kind === 'phase' ? [value.kind, String(value.phase)] : [value.kind];
  },
  read([word, first, second]) {
    const kind = codecs.oneOf(['trace', 'window', 'selection', 'marks', 'loop', 'iteration', 'phase']).read([word]);
    if (kind === 'iteration') return { kind, loop: readCount(first), iteration: readCount(second) };
    if (kind === 'loop') return { kind, loop: readCount(first) };
    return kind === 'phase' ? { kind, phase: readCount(first) } : { kind };
  },
};

const marker: Codec<Marker> = {
  write(value) {
    if (value.kind === 'period') return [value.kind, String(value.periodNs)];
    if (value.kind === 'event') return [value.kind, value.lane, value.name];
    return [value.kind, value.lane, value.name, value.track, ...(value.at === undefined ? [] : [String(value.at)])];
  },
  read([word, first, name, track, at]) {
    const kind = codecs.oneOf(['span', 'event', 'period']).read([word]);
    if (kind === 'period') {
      if (readNumber(first) <= 0) throw new Error('a period must be positive');
      return { kind, periodNs: readNumber(first) };
    }
    const named = { lane: readText(first), name: readText(name) };
    if (kind === 'event') return { kind, ...named };
    return { kind, ...named, track: readText(track), ...(at === undefined ? {} : { at: readNumber(at) }) };
  },
};

const FIELDS: Codecs<View> = {
  of: codecs.text,
  fingerprint: { write: (value) => [writeFingerprint(value)], read: ([word]) => readFingerprint(word) },
  run: codecs.text,
  aligned: codecs.flag,
  window: codecs.range,
  top: codecs.text,
  rowHeight: codecs.number,
  collapsed: codecs.laneKeys,
  expanded: codecs.laneKeys,
  pinned: codecs.laneKeys,
  hidden: codecs.laneKeys,
  order: codecs.laneKeys,
  threads: codecs.flag,
  colourBy: codecs.oneOf(['category', 'name']),
  track: codecs.text,
  counters: codecs.texts,
  arrows: codecs.flag,
  highlight: codecs.texts,
  marks: codecs.ranges,
  selection,
  scope,
  tab: codecs.text,
  profileBy: codecs.oneOf(PROFILE_GROUPINGS),
  profileTrack: codecs.text,
  profileMeasure: codecs.oneOf(PROFILE_MEASURES),
  signal: codecs.text,
  method: codecs.text,
  marker,
  detectIn: codecs.range,
  detectOn: codecs.laneKeys,
  loop: codecs.count,
  measure: codecs.text,
  foldStyle: codecs.oneOf(['stacked', 'blended']),
  system: codecs.oneOf(SYSTEM_PARTS),
  latency: codecs.text,
  eventFilter: codecs.text,
  followEvents: codecs.flag,
  wakePath: {
    write: (value) => [...writeRange(value), value.lane],
    read: (words) => ({ ...readRange(words), lane: readText(words[2]) }),
  },
  ...CELL_CODECS,
  ...COMPARE_CODECS,
  ...TRAFFIC_CODECS,
  ...WAITS_CODECS,
  ...GPU_CODECS,
  ...FLAME_CODECS,
  ...EFFICIENCY_CODECS,
  ...PLACEMENT_CODECS,
  ...SOURCE_CODECS,
  ...PANEL_CODECS,
  ...FILTER_CODECS,
  ...SQL_CODECS,
  ...STORY_CODECS,
};

/** A name in a JSON trace can hold half of a surrogate pair, which has no UTF-8. */
const escapeWord = (word: string): string => encodeURIComponent(word.replace(/\p{Surrogate}/gu, '\ufffd'));

function writeField<Key extends keyof View>(key: Key, view: View): string | undefined {
  const value = view[key];
  return value === undefined ? undefined : FIELDS[key].write(value).map(escapeWord).join(',') || undefined;
}

/** Without its `#`; empty for the default view. */
export function writeFragment(view: View): string {
  const fields = (Object.keys(FIELDS) as (keyof View)[]).flatMap((key) => {
    const text = writeField(key, view);
    return text === undefined || text === writeField(key, DEFAULT_VIEW) ? [] : [`${key}=${text}`];
  });
  return fields.length > 0 ? [`v=${FRAGMENT_VERSION}`, ...fields].join('&') : '';
}

export const HEAD = `v=${FRAGMENT_VERSION}&`;

/** Fields of a view from their words, as a finding names them. One from a link may be of another version, or damaged. */
export function readSettings(settings: Record<string, string[]>): Partial<View> {
  const fields = Object.entries(settings).flatMap(([key, words]) => {
    try {
      return Object.hasOwn(FIELDS, key) ? [[key, FIELDS[key as keyof View].read(words)]] : [];
    } catch {
      return [];
    }
  });
  return Object.fromEntries(fields);
}

/** Of a key that comes twice only the last counts, so a long fragment cannot ask for a costly field again and again. */
const textsByKey = (fields: string): Map<string, string> =>
  new Map(fields.split('&').map((field) => [field.split('=', 1)[0], field.split('=', 2)[1] ?? '']));

function readFields(fields: string): { view: View; damaged: string[]; hasUnknown: boolean } {
  const read = { view: { ...DEFAULT_VIEW }, damaged: [] as string[], hasUnknown: false };
  for (const [key, text] of textsByKey(fields)) {
    try {
      if (!Object.hasOwn(FIELDS, key)) read.hasUnknown ||= key !== '';
      else Object.assign(read.view, { [key]: FIELDS[key as keyof View].read(text.split(',').map(decodeURIComponent)) });
    } catch {
      read.damaged.push(key);
    }
  }
  return read;
}

/** What can be read of a fragment, and a sentence for the user if that is not all of it. */
export function readFragment(fragment: string): { view: View; problem?: string } {
  const text = fragment.replace(/^#/, '');
  if (text === '') return { view: DEFAULT_VIEW };
  if (`${HEAD}data=`.startsWith(text)) return { view: DEFAULT_VIEW, problem: CUT_SHORT };
  const version = Number(textsByKey(text).get('v'));
  if (version !== FRAGMENT_VERSION) {
    const problem =
      version > FRAGMENT_VERSION
        ? 'This link was made by a newer Strobe, and this one cannot read it. Open it with a newer copy.'
        : 'This link holds no view that Strobe can read.';
    return { view: DEFAULT_VIEW, problem };
  }
  const rest = text.startsWith(HEAD) ? text.slice(HEAD.length) : '';
  const sealed = isSealed(rest) ? unseal(rest) : undefined;
  const { view, damaged, hasUnknown } = readFields(sealed?.fields ?? text);
  if (sealed?.problem) return { view, problem: sealed.problem };
  // What arrived whole and still cannot be read was not written by this version.
  if (sealed && (hasUnknown || damaged.length > 0))
    return { view, problem: 'This link was made by a newer Strobe. The settings that this one lacks were left out.' };
  return damaged.length > 0
    ? { view, problem: `Part of this link is damaged and was left out: ${damaged.join(', ')}.` }
    : { view };
}
