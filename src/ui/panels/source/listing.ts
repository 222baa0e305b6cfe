/** A sliced file, by its lines. */
import { greatest } from 'd3';
import type { SourceRange } from '../../../engine/api';
import type { ChainLink, Slice, SlicedFile, SlicedStatement, SourceLine } from '../../../model/prediction';

/** Of several statements on a line, the one with the latest of these shows. */
const LOOKS = ['dropped', 'aside', 'kept', 'call', 'marked'] as const;

export type Look = (typeof LOOKS)[number];

export const lookOf = ({ fate, call, marked }: SlicedStatement): Look =>
  fate === 'dropped' ? fate : marked ? 'marked' : call ? 'call' : fate;

const weightOf = (statement: SlicedStatement): number => LOOKS.indexOf(lookOf(statement));

export interface Listing {
  lines: string[];
  /** By line, from 0. */
  statements: (SlicedStatement | undefined)[];
}

const listings = new WeakMap<SlicedFile, Listing>();

export function listingOf(file: SlicedFile): Listing {
  const known = listings.get(file);
  if (known) return known;
  const lines = file.text.replace(/\r?\n$/, '').split(/\r?\n/);
  const statements = Array.from(lines, (): SlicedStatement | undefined => undefined);
  for (const statement of file.statements) {
    for (let row = statement.line - 1; row < Math.min(statement.lastLine, lines.length); row++) {
      const other = statements[row];
      if (!other || weightOf(statement) > weightOf(other)) statements[row] = statement;
    }
  }
  listings.set(file, { lines, statements });
  return { lines, statements };
}

export const fileOf = ({ files }: Slice, at?: SourceLine): SlicedFile | undefined =>
  files.find(({ path }) => path === at?.file);

export function statementAt(slice: Slice, at?: SourceLine): SlicedStatement | undefined {
  const file = fileOf(slice, at);
  return file && at && listingOf(file).statements[at.line - 1];
}

export function rangeAt(slice: Slice, at?: SourceLine): SourceRange | undefined {
  const statement = statementAt(slice, at);
  if (!at || !statement || statement.fate === 'dropped') return undefined;
  return { file: at.file, line: statement.line, lastLine: statement.lastLine };
}

const MOST_QUOTED = 120;

export function textAt(slice: Slice, at: SourceLine): string {
  const file = fileOf(slice, at);
  return (file && listingOf(file).lines[at.line - 1]?.trim().slice(0, MOST_QUOTED)) ?? '';
}

/** The condition on a line, which need not be the statement that shows. */
export function conditionAt(slice: Slice, { file, line }: SourceLine): SlicedStatement | undefined {
  const all = fileOf(slice, { file, line })?.statements.filter(
    (each) => each.condition && each.line <= line && line <= each.lastLine,
  );
  return all?.find(({ condition }) => condition === 'loop') ?? all?.[0];
}

export function chainOf({ links }: Slice, { link }: SlicedStatement): ChainLink[] {
  const chain: ChainLink[] = [];
  for (let row = link; links[row]; row = links[row].next) chain.push(links[row]);
  return chain;
}

/** Where to look first: the first send of the file that has the most MPI calls, or else its first call. */
export function firstSight({ files }: Slice): SourceLine | undefined {
  const file = greatest(files, ({ statements }) => statements.filter(({ call }) => call).length);
  const calls = file?.statements.filter(({ call }) => call) ?? [];
  return file && { file: file.path, line: (calls.find(({ call = '' }) => /send/i.test(call)) ?? calls[0])?.line ?? 1 };
}
