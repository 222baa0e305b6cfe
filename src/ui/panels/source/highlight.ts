/** Syntax colours. Lines are coloured one by one as they come into sight, so a long file costs no more than a short one. */
import Prism, { type Token } from 'prismjs';
import 'prismjs/components/prism-c';
import 'prismjs/components/prism-fortran';
import type { SlicedFile } from '../../../model/prediction';

export interface Piece {
  text: string;
  /** Prism's name for it. */
  kind?: string;
}

/** Past this a line is plain, since some patterns take quadratic time. */
const MOST_COLOURED = 400;

/** By line: whether it starts within a comment. */
function commentedLines(lines: string[]): Uint8Array {
  const starts = new Uint8Array(lines.length);
  let isOpen = false;
  for (const [row, line] of lines.entries()) {
    starts[row] = Number(isOpen);
    if (!line.includes(isOpen ? '*/' : '/*')) continue;
    const found: string[] =
      (isOpen ? `/*${line}` : line).match(/\/\*.*?(?:\*\/|$)|\/\/.*|(["'])(?:\\.|(?!\1).)*\1?/g) ?? [];
    const last = found.at(-1) ?? '';
    isOpen = last.startsWith('/*') && !last.slice(2).endsWith('*/');
  }
  return starts;
}

function piecesOf(stream: string | Token | (string | Token)[], kind?: string): Piece[] {
  if (typeof stream === 'string') return [{ text: stream, kind }];
  if (Array.isArray(stream)) return stream.flatMap((each) => piecesOf(each, kind));
  return piecesOf(stream.content, stream.type === 'directive' ? 'keyword' : stream.type);
}

export function highlighter(language: SlicedFile['language'], lines: string[]): (row: number) => Piece[] {
  const commented = language === 'c' ? commentedLines(lines) : undefined;
  const grammar = Prism.languages[language === 'c' ? 'c' : 'fortran'];
  return (row) => {
    const line = lines[row];
    if (language === 'fixedFortran' && /^[c*]/i.test(line)) return [{ text: line, kind: 'comment' }];
    const closing = commented?.[row] ? line.indexOf('*/') : undefined;
    const start = closing === undefined ? 0 : closing < 0 ? line.length : closing + 2;
    return [
      { text: line.slice(0, start), kind: 'comment' },
      ...piecesOf(Prism.tokenize(line.slice(start, start + MOST_COLOURED), grammar)),
      { text: line.slice(start + MOST_COLOURED) },
    ].filter(({ text }) => text);
  };
}
