import { type Dice, EDGES, reorder } from './dice';

const ODD_NUMBERS = '-0 0.5 .5 1. 1e308 1e999 -1e999 1e-320 nan inf 0x ffffffffffffffff 09'.split(' ');
const ODD_WORDS = ['', '__proto__', 'constructor', 'toString', 'length', 'null', 'é', '😀', '\0', 'x'.repeat(5000)];
const SIGNS = [...'()[]{}<>"\'\\/#%&*,;:=+-.!|@$?~^ \t\n\r'];

const NUMBER = /\d+(?:\.\d+)?|\b[\da-f]{4,}\b/g;
const WORD = /[A-Za-z_]\w*/g;
const TOKEN = /\w+|\s+|./gs;

/** Changes one match; or, as a renaming does, all that are equal to it. */
function change(text: string, pattern: RegExp, dice: Dice, make: (own: string, other: string) => string): string {
  const all = [...text.matchAll(pattern)];
  if (all.length === 0) return text + dice.pick(SIGNS);
  const { 0: own, index } = all[dice.place(all.length)];
  const made = make(own, dice.pick(all)[0]);
  if (made.length < 100 && dice.oneIn(6)) return text.replace(pattern, (each) => (each === own ? made : each));
  return text.slice(0, index) + made + text.slice(index + own.length);
}

function otherNumber(own: string, other: string, dice: Dice): string {
  const near = /^\d+$/.test(own) ? String(BigInt(own) + dice.pick([-1n, 1n])) : `-${own}`;
  const edge = String(dice.pick(EDGES));
  return dice.pick([edge, edge, edge, near, other, other, dice.pick(ODD_NUMBERS), own + own, '9'.repeat(400)]);
}

const otherWord = (other: string, dice: Dice): string =>
  dice.pick([other, other, dice.pick(ODD_WORDS), dice.pick(dice.words) ?? other, dice.pick(dice.words) ?? other]);

/** A few tokens, as many times as it takes to overflow a stack or to show a quadratic cost. */
function stutter(text: string, dice: Dice): string {
  const tokens = text.match(TOKEN) ?? [''];
  const at = dice.below(tokens.length);
  const run = tokens.slice(at, at + 1 + dice.below(4)).join('');
  const times = Math.ceil(dice.pick([100, 3000, 60_000]) / (run.length + 1));
  return tokens.toSpliced(at, 0, run.repeat(times)).join('');
}

/** Within one line, so that a long file keeps its shape. */
function reorderTokens(text: string, dice: Dice): string {
  return change(text, /.+/g, dice, (line) => reorder(line.match(TOKEN) ?? [], dice).join(''));
}

export function mutateText(text: string, dice: Dice): string {
  const numbers = () => change(text, NUMBER, dice, (own, other) => otherNumber(own, other, dice));
  const words = () => change(text, WORD, dice, (_, other) => otherWord(other, dice));
  const lines = () => reorder(text.split('\n'), dice).join('\n');
  return dice.pick([
    ...[numbers, numbers, numbers, numbers, words, words, words, lines, lines],
    () => reorderTokens(text, dice),
    () => change(text, /[^\w\s]/g, dice, (own, other) => dice.pick(['', other, own + own, dice.pick(SIGNS)])),
    () => change(text, TOKEN, dice, (own, other) => own + dice.pick([other, dice.pick(SIGNS), otherWord('', dice)])),
    () => (dice.oneIn(2) ? text.slice(0, dice.below(text.length)) : stutter(text, dice)),
  ])();
}
