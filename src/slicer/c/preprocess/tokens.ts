import type { SourceFile, SourceLine } from '../../../model/prediction';
import { Refused } from '../../refusal';

export interface Token extends SourceLine {
  kind: 'name' | 'number' | 'character' | 'string' | 'punctuator' | 'stray' | 'end';
  text: string;
  /** Tells the tokens of one line apart. Those of a macro's body have the position of its use. */
  offset: number;
  followsSpace: boolean;
  startsLine: boolean;
  /** It named a macro within that macro's own expansion, so it is never expanded. */
  isPainted?: boolean;
  /** On `struct` and `union`: the alignment that `#pragma pack` allows. */
  packBytes?: number;
}

const PATTERNS: [Token['kind'], RegExp][] = [
  ['string', /(?:u8|[LuU])?"[^"\\\n]*(?:\\[^\n][^"\\\n]*)*"/y],
  ['character', /[LuU]?'[^'\\\n]*(?:\\[^\n][^'\\\n]*)*'/y],
  ['name', /[\p{L}_$][\p{L}\p{M}\d_$]*/uy],
  ['number', /\.?\d[\w.]*(?:(?<=[eEpP])[+-][\w.]*)*/y],
  ['punctuator', /\.\.\.|<<=?|>>=?|->|\+\+|--|&&|\|\||##|[-+*/%&|^<>=!]=?|[()[\]{}.,;:?~#]/y],
  // A lone quote is harmless in text that `#if` skips.
  ['stray', /["'][^\n]*|./suy],
];

const SPACE = /[^\S\n]+|\cZ/y;

/** Joins continued lines, and gives the offsets in the result at which a line break was taken out. */
function joinLines(text: string): { joined: string; breaks: number[] } {
  const pieces = text.replace(/\r\n?/g, '\n').split(/\\[ \t]*\n/);
  let length = 0;
  const breaks = pieces.slice(0, -1).map((piece) => {
    length += piece.length;
    return length;
  });
  return { joined: pieces.join(''), breaks };
}

function matchAt(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

export function tokenize({ path: file, text }: SourceFile): Token[] {
  const { joined, breaks } = joinLines(text);
  const tokens: Token[] = [];
  let offset = 0;
  let line = 1;
  let nextBreak = 0;
  let followsSpace = false;
  let startsLine = true;
  while (offset < joined.length) {
    for (; breaks[nextBreak] <= offset; nextBreak++) line++;
    let end = matchAt(SPACE, joined, offset);
    if (joined[offset] === '\n') {
      end = offset + 1;
      line++;
      startsLine = true;
    } else if (joined.startsWith('//', offset)) {
      end = joined.indexOf('\n', offset);
      if (end < 0) break;
    } else if (joined.startsWith('/*', offset)) {
      end = joined.indexOf('*/', offset + 2) + 2;
      if (end < 2) throw new Refused('source', 'A comment is never closed.', { file, line });
      for (let at = offset; at < end; at++) if (joined[at] === '\n') line++;
    }
    if (end > 0) followsSpace = true;
    else {
      for (const [kind, pattern] of PATTERNS) {
        end = matchAt(pattern, joined, offset);
        if (end === 0) continue;
        tokens.push({ kind, text: joined.slice(offset, end), file, line, offset, followsSpace, startsLine });
        break;
      }
      followsSpace = false;
      startsLine = false;
    }
    offset = end;
  }
  return tokens;
}

export function spell(tokens: Token[]): string {
  return tokens.map((token, index) => (index > 0 && token.followsSpace ? ' ' : '') + token.text).join('');
}

/** Source text as a message shows it. */
export function quote(text: string): string {
  return `“${text.length > 80 ? `${text.slice(0, 80)}…` : text}”`;
}
