/** NAMELIST input. The whole group is read first, and then each variable asks for its elements in turn. */
import { Refused } from '../../refusal';
import { parseValue, QUOTED } from './input';
import type { Datum, Input, ItemType } from './items';
import { IoFailure, STATUS, type Tape } from './tape';

interface Assignment {
  name: string;
  subscripts?: string[];
  /** An empty text is a null value. */
  runs: { count: number; text: string }[];
}

const TOKEN = new RegExp(
  `\\s*(?:(!.*|$)|([/&$])|([,;])|([a-z][\\w%]*(?:\\([^()]*\\)[\\w%]*)*)\\s*=|(?:(\\d+)\\*)?(${QUOTED.source}|\\([^)]*\\)|[^\\s,;/!]*))`,
  'iy',
);

const failure = (message: string): IoFailure => new IoFailure(STATUS.value, message);

function assignmentTo(written: string, names: string[]): Assignment {
  const target = written.toLowerCase().replace(/\s/g, '');
  const [, name, subscripts] = /^([\w%]+)(?:\(([-+\d,:]*)\))?$/.exec(target) ?? [];
  if (names.includes(name)) return { name, subscripts: subscripts?.split(','), runs: [] };
  const root = (path: string): string => path.split(/[%(]/)[0];
  if (!names.some((each) => root(each) === root(target))) throw failure(`The NAMELIST has no variable ${target}.`);
  throw new Refused('unsupported', `NAMELIST input that sets ${target} is not supported.`);
}

function readGroup(tape: Tape, group: string, names: string[]): Assignment[] {
  for (; ; tape.leaveRecord()) {
    const match = /^\s*[&$](\w+)/.exec(tape.record);
    tape.column = match?.[0].length ?? 0;
    if (match?.[1].toLowerCase() === group) break;
  }
  const assignments: Assignment[] = [];
  for (let followsValue = false; ; ) {
    TOKEN.lastIndex = tape.column;
    const [, comment, end, comma, target, repeat = 1, text = ''] = TOKEN.exec(tape.record) ?? [];
    tape.column = TOKEN.lastIndex;
    if (end) return assignments;
    if (comment !== undefined) {
      tape.leaveRecord();
      continue;
    }
    const runs = assignments.at(-1)?.runs;
    if (target) assignments.push(assignmentTo(target, names));
    else if (!comma || !followsValue) runs?.push({ count: Number(repeat), text });
    followsValue = !target && !comma;
  }
}

/** The positions that the subscripts choose. After a single element come those that follow it, as in gfortran. */
function* positions(subscripts: string[] | undefined, bounds: number[]): Generator<number> {
  let total = 1;
  const axes = Array.from({ length: bounds.length / 2 }, (_, axis) => {
    const [lower, extent] = bounds.slice(axis * 2);
    const [from, to = from, step] = (subscripts?.[axis] ?? ':').split(':');
    const [first, last] = [from ? Number(from) - lower : 0, to ? Number(to) - lower : extent - 1];
    if (!(Math.min(first, last) >= 0 && Math.max(first, last) < extent))
      throw failure('A NAMELIST subscript is out of range.');
    const stride = total;
    total *= extent;
    const by = Number(step) || 1;
    return { first: first * stride, step: by * stride, count: Math.max(0, Math.floor((last - first) / by) + 1) };
  });
  const start = axes.reduce((sum, { first }) => sum + first, 0);
  if (!subscripts?.join().includes(':')) for (let position = start; position < total; position++) yield position;
  else {
    for (let index = 0; index < axes.reduce((product, { count }) => product * count, 1); index++) {
      let rest = index;
      let position = start;
      for (const { step, count } of axes) {
        position += (rest % count) * step;
        rest = Math.floor(rest / count);
      }
      yield position;
    }
  }
}

export class NamelistInput implements Input {
  private readonly assignments: Assignment[];
  private readonly texts = new Map<number, string>();
  private position = 0;

  /** `names` are the group's and its variables'. */
  constructor(
    private readonly tape: Tape,
    [group, ...names]: string[],
  ) {
    this.assignments = readGroup(tape, group, names);
  }

  /** `bounds` are each dimension's lower bound and extent. */
  turnTo(variable: string, bounds: number[]): void {
    this.texts.clear();
    this.position = 0;
    for (const { subscripts, runs } of this.assignments.filter(({ name }) => name === variable)) {
      if (subscripts && subscripts.length * 2 !== bounds.length) {
        throw new Refused('unsupported', `NAMELIST input that sets a part of ${variable} is not supported.`);
      }
      const places = positions(subscripts, bounds);
      for (const { count, text } of runs) {
        for (let done = 0; done < count; done++) {
          const place = places.next();
          if (place.done && text) throw failure(`The NAMELIST has too many values for ${variable}.`);
          if (place.done) break;
          if (text) this.texts.set(place.value, text);
        }
      }
    }
  }

  read(type: ItemType): Datum | undefined {
    const text = this.texts.get(this.position++);
    return text === undefined ? undefined : parseValue(text, type);
  }

  finish(): void {
    this.tape.leaveRecord();
  }
}
