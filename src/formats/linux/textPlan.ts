/** What the start of ftrace's or perf's text tells of the whole. */
import type { Source } from '../../io/source';
import { splitPath } from '../../io/text';
import type { Layout } from '../../model/sink';
import { Head, type HeadReader } from './head';
import { decode, firstLineStart, HASH, NEWLINE, skipSpaces, trimEnd, withFinalNewline } from './scan';

export interface TextContext {
  file: string;
  baseSeconds: number;
  /** The time of the first record. */
  firstNs: number;
  /** As `uname -m` prints it, or empty. */
  architecture: string;
  /** Calls are recorded by name, so that those recorded by number too would count twice. */
  hasNamedCalls: boolean;
  /** Events whose keys keep changing: their text is a program's own, and not a tracepoint's format. */
  freeTextNames: string[];
}

export interface TextLabel {
  /** Where the part starts in its file. */
  offset: number;
  /** Lines between the part before and this one. */
  skippedLines: number;
  /** The text is an element of a page, so its last line may end with a tag. */
  isEmbedded?: boolean;
  /** In a text without times, the records before this part. */
  recordsBefore?: number;
}

export interface SampledLine {
  text: string;
  /** If the line starts a record. */
  head?: Head;
  /** What follows the head. */
  body: string;
}

export const SAMPLE_BYTES = 1 << 18;
/** Patterns are tried on no more of a line. */
const MOST_LINE_BYTES = 2048;
const MOST_KEY_SETS = 12;

/** The first `most` lines that are neither blank nor comments. */
export function sampleLines(start: Uint8Array, readHead: HeadReader, most = Number.POSITIVE_INFINITY): SampledLine[] {
  const bytes = withFinalNewline(start);
  const lines: SampledLine[] = [];
  for (let from = firstLineStart(bytes); from < bytes.length && lines.length < most; ) {
    const to = bytes.indexOf(NEWLINE, from);
    const head = new Head();
    const rest = (at: number) => decode(bytes, at, Math.min(to, at + MOST_LINE_BYTES)).trimEnd();
    if (readHead(bytes, from, to, head)) {
      lines.push({ text: rest(from), head, body: rest(head.body) });
    } else if (trimEnd(bytes, from, to) > from && bytes[skipSpaces(bytes, from)] !== HASH) {
      lines.push({ text: rest(from), body: '' });
    }
    from = to + 1;
  }
  return lines;
}

function findFreeTextNames(lines: SampledLine[]): string[] {
  const keySets = new Map<string, Set<string>>();
  for (const { body } of lines) {
    const [, name, text] = /^(?:\d+ +)?(\S+): +(\w+=.*)/.exec(body) ?? [];
    if (name) keySets.set(name, (keySets.get(name) ?? new Set()).add(String(text.match(/\b\w+=/g))));
  }
  return [...keySets].filter(([, sets]) => sets.size > MOST_KEY_SETS).map(([name]) => name);
}

/** The sentence for a file whose lines end in CR alone, if it is one. */
export const explainLoneReturns = ({ path, head }: Source): string | undefined =>
  !head.includes(NEWLINE) && /\r./.test(decode(head))
    ? `The lines of ${splitPath(path).name} end in CR alone. Save it with LF or CRLF.`
    : undefined;

export function planText(format: string, source: Source, lines: SampledLine[], host = 'Linux', architecture = '') {
  const refusal = explainLoneReturns(source);
  if (refusal) throw new Error(refusal);
  const file = splitPath(source.path).name;
  const heads = lines.flatMap(({ head }) => head ?? []);
  // The median, which one damaged line does not move.
  const baseSeconds = heads.map(({ seconds }) => seconds).sort((a, b) => a - b)[heads.length >> 1] ?? 0;
  const first = heads.find(({ seconds }) => Math.abs(seconds - baseSeconds) < 86_400);
  const layout: Layout = {
    format,
    title: file,
    baseNs: BigInt(baseSeconds) * 1_000_000_000n,
    cpuCount: 0,
    lanes: [],
    communicators: [],
    order: 'any',
    openSpansEnd: 'trace',
    hosts: [host],
  };
  const context: TextContext = {
    file,
    baseSeconds,
    firstNs: first ? (first.seconds - baseSeconds) * 1e9 + first.nanoseconds : 0,
    architecture,
    hasNamedCalls: lines.some(({ body }) => /^(\d+ +)?(syscalls:)?(sys_enter_\w+:|sys_\w+\()/.test(body)),
    freeTextNames: findFreeTextNames(lines),
  };
  return { layout, context };
}

/** The lines by which a file is told. A few may come before the first record, as a shell's prompt does. */
export const firstLines = (start: Uint8Array, readHead: HeadReader): SampledLine[] => sampleLines(start, readHead, 16);
