/**
 * Joins lines into statements. Outside strings, blanks go and letters become lower case in both forms, so that one
 * parser serves: the language is designed to need no blanks.
 */
import type { SourceFile, SourceLine } from '../../../model/prediction';
import type { Place } from '../../ir/program';
import { Refused } from '../../refusal';

export interface Line extends SourceLine {
  text: string;
}

export interface SourceStatement {
  text: string;
  label?: number;
  at: Place;
}

const MAX_STATEMENT_LENGTH = 1_000_000;
const LAST_COLUMN = 72;

export function linesOf({ path: file, text }: SourceFile): Line[] {
  return text
    .replace(/^\ufeff|\cZ\s*$/g, '')
    .split(/\r\n?|\n/)
    .map((each, row) => ({ file, line: row + 1, text: each }));
}

class Joiner {
  readonly statements: SourceStatement[] = [];
  quote = '';
  private characters: string[] = [];
  private hollerithLeft = 0;
  private at: Place | undefined;

  constructor(private readonly isFree: boolean) {}

  /** Whether the line ends with the `&` of free form. */
  add(line: Line, text: string): boolean {
    let lastMark = text.trimEnd().length - 1;
    if (!this.isFree || text[lastMark] !== '&') lastMark = -1;
    for (let column = 0; column < text.length; column++) {
      const character = text[column];
      if (column === lastMark) return true;
      if (this.hollerithLeft > 0) {
        this.push(line, character === "'" ? "''" : character);
        if (--this.hollerithLeft === 0) this.push(line, "'");
      } else if (this.quote) {
        this.push(line, character);
        if (character === this.quote) this.quote = '';
      } else if (character === '!') break;
      else if (character === '&' && this.isFree && /^\s*!/.test(text.slice(column + 1))) return true;
      else if (character === ';') this.end();
      else if (character > ' ' && character !== '\u00a0') this.addCode(line, character.toLowerCase());
    }
    return false;
  }

  end(): void {
    const whole = this.characters.join('');
    const [digits] = /^\d*/.exec(whole) ?? [''];
    const label = digits ? Number(digits) : undefined;
    if (this.at) this.statements.push({ text: whole.slice(digits.length) || 'continue', label, at: this.at });
    this.characters = [];
    this.quote = '';
    this.hollerithLeft = 0;
    this.at = undefined;
  }

  private addCode(line: Line, character: string): void {
    if (character === 'h' && this.startHollerith()) this.push(line, "'");
    else this.push(line, character);
    if (character === '"' || character === "'") this.quote = character;
  }

  /** A Hollerith constant becomes a string. After a star it is one only in DATA, for `real*8 h` declares `h`. */
  private startHollerith(): boolean {
    const { characters } = this;
    if (!/\d/.test(characters.at(-1) ?? '')) return false;
    const match = /([(,/=*])([1-9]\d{0,2})$/.exec(characters.slice(-4).join(''));
    if (!match || (match[1] === '*' && !/^\d*data/.test(characters.slice(0, 9).join('')))) return false;
    characters.length -= match[2].length;
    this.hollerithLeft = Number(match[2]);
    return true;
  }

  private push({ file, line }: Line, text: string): void {
    this.at ??= { file, line, lastLine: line };
    if (file === this.at.file) this.at.lastLine = line;
    if (this.characters.push(text) > MAX_STATEMENT_LENGTH) {
      throw new Refused('limit', `A statement is longer than ${MAX_STATEMENT_LENGTH} characters.`, this.at);
    }
  }
}

export function freeStatements(lines: Line[]): SourceStatement[] {
  const joiner = new Joiner(true);
  let continues = false;
  for (const line of lines) {
    if (/^\s*(!|$)/.test(line.text)) continue;
    continues = joiner.add(line, continues ? line.text.replace(/^\s*&/, '') : line.text);
    if (!continues) joiner.end();
  }
  joiner.end();
  return joiner.statements;
}

function statementsUpTo(lastColumn: number, lines: Line[]): SourceStatement[] {
  const joiner = new Joiner(false);
  for (const line of lines) {
    const text = line.text
      .replace(/^([ \d]{0,5})\t([1-9]?)/, (_, label: string, mark: string) => label.padEnd(5) + (mark || ' '))
      .replace(/^(.{72}) *& *$/, '$1')
      .slice(0, lastColumn);
    if (/^([cd*]|\s*$|(?! {5}!)\s*!)/i.test(text)) continue;
    const continues = text.length > 5 && text[5] !== ' ' && text[5] !== '0' && !text.slice(0, 5).includes('!');
    if (/^ *include *['"]/i.test(text)) {
      joiner.end();
      joiner.add(line, text);
      continue;
    }
    if (!continues) {
      joiner.end();
      joiner.add(line, text.slice(0, 5));
    }
    joiner.add(line, text.padEnd(LAST_COLUMN).slice(6));
  }
  joiner.end();
  return joiner.statements;
}

function isCutShort({ text }: SourceStatement): boolean {
  const code = text.replace(/'[^']*'|"[^"]*"/g, 's');
  return /['"]|[-+,=]$/.test(code) || code.split('(').length !== code.split(')').length;
}

const signCount = (statements: SourceStatement[]): number =>
  statements.reduce((count, { text }) => count + text.split(/[-+*/(),=]/).length, 0);

/**
 * Lines end at column 72, unless that cuts statements short, or cuts off more than the numbers of punched cards: then
 * the file was written for a compiler's wide lines.
 */
export function fixedStatements(lines: Line[]): SourceStatement[] {
  const standard = statementsUpTo(LAST_COLUMN, lines);
  if (lines.every(({ text }) => text.length <= LAST_COLUMN - 5)) return standard;
  const wide = statementsUpTo(Number.POSITIVE_INFINITY, lines);
  const mended = standard.filter(isCutShort).length - wide.filter(isCutShort).length;
  return mended > 0 || (mended === 0 && signCount(wide) > signCount(standard)) ? wide : standard;
}
