/** Parses the statements that run. */
import { attempt } from '../fault';
import type { Cursor } from './cursor';
import {
  parseArgument,
  parseArguments,
  parseDesignator,
  parseLoopRange,
  parseSubscript,
  parseTerm,
  parseTypePrefix,
} from './terms';
import { type Argument, type ConcurrentHead, type Executable, named, type Term } from './tree';

const KEYWORD =
  /if(?=\()|elseif(?=\()|elsewhere|else|end(?:if|do|select|where|forall|associate|block|critical)|do|call|continue|exit|cycle|selectcase|select(?:type|rank)|case|associate|block$|critical$|where|forall|goto|assign|return|stop|errorstop|pause|allocate|deallocate|nullify|entry|read|write|print|open|close|inquire|rewind|backspace|endfile|flush|wait/y;

/** Keywords are not reserved, so this is asked first. The comma tells `do10i=1,5` from `do10i=1.5`. */
export function isAssignment(cursor: Cursor): boolean {
  const start = cursor.position;
  let found = cursor.optionalName() !== undefined;
  while (found && !cursor.sees('=')) {
    if (cursor.sees('(') || cursor.sees('[')) cursor.skipBrackets();
    else found = cursor.accept('%') && cursor.optionalName() !== undefined;
  }
  cursor.position = start;
  return found && !cursor.isList;
}

const parseCondition = (cursor: Cursor): Term => cursor.inParentheses(() => parseTerm(cursor));

function parseIf(cursor: Cursor): Executable {
  const condition = parseCondition(cursor);
  if (cursor.match(/then$/y)) return { kind: 'ifThen', condition };
  if (cursor.peek(/\d/y)) return { kind: 'arithmeticIf', value: condition, labels: cursor.list(() => cursor.number()) };
  cursor.deepen(100);
  return { kind: 'if', condition, action: parseExecutable(cursor) };
}

function parseConcurrentHead(cursor: Cursor): ConcurrentHead {
  const head: ConcurrentHead = { ranges: [] };
  cursor.inParentheses(() => {
    parseTypePrefix(cursor);
    cursor.list(() => {
      if (cursor.peek(/[\w$]+=(?!=)/y)) head.ranges.push(parseLoopRange(cursor, ':'));
      else head.mask = parseTerm(cursor);
    });
  });
  return head;
}

function parseDo(cursor: Cursor): Executable {
  const endLabel = cursor.optionalNumber();
  cursor.accept(',');
  if (cursor.isDone) return { kind: 'do', endLabel };
  if (cursor.match(/while(?=\()/y)) return { kind: 'do', endLabel, condition: parseCondition(cursor) };
  if (!cursor.match(/concurrent(?=\()/y)) return { kind: 'do', endLabel, range: parseLoopRange(cursor, ',') };
  const concurrent = parseConcurrentHead(cursor);
  while (cursor.match(/shared|default|reduce/y)) cursor.skipBrackets();
  return { kind: 'do', endLabel, concurrent };
}

function parseGoto(cursor: Cursor): Executable {
  const label = cursor.optionalNumber();
  if (label !== undefined) return { kind: 'goto', label };
  if (cursor.sees('(')) {
    const labels = cursor.tuple(() => cursor.number());
    cursor.accept(',');
    return { kind: 'computedGoto', labels, value: parseTerm(cursor) };
  }
  const variable = named(cursor.name());
  cursor.accept(',');
  cursor.skipBrackets();
  return { kind: 'assignedGoto', variable };
}

function parseIo(cursor: Cursor, verb: string): Executable {
  const controls = new Map<string, Term>();
  const isShort = verb === 'print' || !cursor.sees('(');
  if (!isShort) {
    parseArguments(cursor).forEach(({ keyword, value }, index) => {
      controls.set(keyword ?? (index === 0 ? 'unit' : 'fmt'), value);
    });
  } else if (verb === 'print' || verb === 'read') {
    controls.set('unit', { kind: 'star' });
    controls.set('fmt', cursor.accept('*') ? { kind: 'star' } : parseTerm(cursor));
  } else controls.set('unit', parseTerm(cursor));
  cursor.accept(',');
  const items = cursor.isDone ? [] : cursor.list(() => parseTerm(cursor));
  return { kind: 'io', verb: verb === 'print' ? 'write' : verb, controls, items };
}

export const parseDummies = (cursor: Cursor): string[] =>
  cursor.sees('(') ? cursor.tuple(() => (cursor.accept('*') ? '*' : cursor.name())) : [];

/** The `result` and `bind` after a procedure's dummies. */
export function parseResult(cursor: Cursor): string | undefined {
  if (cursor.accept('bind')) cursor.skipBrackets();
  const result = cursor.accept('result') ? cursor.inParentheses(() => cursor.name()) : undefined;
  if (cursor.accept('bind')) cursor.skipBrackets();
  return result;
}

function parseAssociation(cursor: Cursor): Argument {
  const keyword = cursor.name();
  cursor.expect('=>');
  return { keyword, value: parseTerm(cursor) };
}

function parseAfter(word: string, cursor: Cursor): Executable {
  const thenName = (statement: Executable): Executable => {
    cursor.optionalName();
    return statement;
  };
  const action = (): Executable | undefined => {
    cursor.deepen(100);
    return cursor.isDone ? undefined : parseExecutable(cursor);
  };
  const optionalTerm = (): Term | undefined => (cursor.isDone ? undefined : parseTerm(cursor));
  switch (word) {
    case 'if':
      return parseIf(cursor);
    case 'elseif':
      return thenName({ kind: 'elseIf', condition: parseCondition(cursor) });
    case 'elsewhere':
      return thenName({ kind: 'elseWhere', mask: cursor.sees('(') ? parseCondition(cursor) : undefined });
    case 'else':
      return thenName({ kind: word });
    case 'do':
      return parseDo(cursor);
    case 'call': {
      const callee = parseDesignator(cursor);
      if (callee.kind === 'apply') return { kind: word, callee: callee.base, args: callee.args };
      return { kind: word, callee, args: [] };
    }
    case 'pause':
      optionalTerm();
      return { kind: 'continue' };
    case 'continue':
    case 'block':
      return { kind: word };
    case 'exit':
    case 'cycle':
      return { kind: word, name: cursor.optionalName() };
    case 'selectcase':
      return { kind: 'select', value: parseCondition(cursor) };
    case 'selecttype':
    case 'selectrank':
    case 'critical':
      cursor.skipBrackets();
      return {
        kind: 'unknown',
        reason: `${word.replace('select', 'select ').toUpperCase()} is not supported.`,
        opens: true,
      };
    case 'case':
      return thenName({
        kind: word,
        values: cursor.accept('default') ? [] : cursor.tuple(() => parseSubscript(cursor)),
      });
    case 'associate':
      return { kind: word, names: cursor.tuple(() => parseAssociation(cursor)) };
    case 'where':
      return { kind: word, mask: parseCondition(cursor), action: action() };
    case 'forall':
      return { kind: word, head: parseConcurrentHead(cursor), action: action() };
    case 'goto':
      return parseGoto(cursor);
    case 'assign': {
      const label = cursor.number();
      cursor.expect('to');
      return { kind: 'assignLabel', label, variable: named(cursor.name()) };
    }
    case 'return':
      return { kind: word, alternate: optionalTerm() };
    case 'stop':
    case 'errorstop':
      return { kind: 'stop', code: optionalTerm(), isError: word !== 'stop' };
    case 'allocate':
    case 'deallocate':
    case 'nullify':
      return cursor.inParentheses(() => ({
        kind: word,
        type: parseTypePrefix(cursor),
        args: cursor.list(() => parseArgument(cursor)),
      }));
    case 'entry':
      return { kind: word, name: cursor.name(), dummies: parseDummies(cursor), result: parseResult(cursor) };
    default:
      return word.startsWith('end') && word !== 'endfile' ? thenName({ kind: 'endConstruct' }) : parseIo(cursor, word);
  }
}

function parseKnown(cursor: Cursor): Executable {
  if (!isAssignment(cursor)) return parseAfter(cursor.match(KEYWORD)?.[0] ?? cursor.reject(), cursor);
  const target = parseDesignator(cursor);
  const kind = cursor.match(/=>?/y)?.[0] === '=' ? 'assign' : 'point';
  return { kind, target, value: parseTerm(cursor) };
}

export function parseExecutable(cursor: Cursor): Executable {
  const isKeyword = !isAssignment(cursor);
  const opens = isKeyword && cursor.peek(/if\(.*\)then$|do|select|associate/y) !== null;
  const divides = isKeyword && cursor.peek(/else|case|end/y) !== null;
  return attempt(
    () => cursor.finish(parseKnown(cursor)),
    (reason): Executable => {
      cursor.position = cursor.text.length;
      return { kind: 'unknown', reason, opens, divides };
    },
  );
}
