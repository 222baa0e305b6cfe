/** Which columns of a table a query can read, judged from its words. In any doubt, all of them. */
import { TABLE_SCHEMAS, type TableName } from '../../model/tables/schema';

const TOKENS = /--[^\n\r]*|\/\*[\s\S]*?\*\/|'[^']*'|"[^"]*"|\w+|\S/g;

/** These reach columns without their names, or make text and comments end where `TOKENS` does not expect. */
const UNNAMING = /\b(columns|natural|pivot\w*|unpivot|describe|summarize|show|table|query\w*)\b|[#$\\]|\/\*[\s\S]*\/\*/;

const SET_OPERATORS = new Set(['union', 'except', 'intersect']);
/** What may follow a table that has no alias. */
const CLAUSES = new Set(
  `where group order having window qualify limit offset join left right inner full cross semi anti asof positional
  on using union except intersect`.split(/\s+/),
);

const isWord = (token = ''): boolean => /^\w/.test(token);

const endsTable = (token = ';'): boolean => CLAUSES.has(token) || [',', ')', ';'].includes(token);

/** `count(*)`, and products with a number or a bracket. Any other star may stand for all columns. */
const isHarmlessStar = (tokens: string[], at: number): boolean =>
  (tokens[at - 2] === 'count' && tokens[at - 1] === '(') || /^[\d(]/.test(tokens[at + 1] ?? '');

/** A `FROM` without a `SELECT` before it selects all. */
function hasBareFrom(tokens: string[]): boolean {
  const hasSelect = [false];
  for (const token of tokens) {
    if (token === '(') hasSelect.push(false);
    else if (token === ')') hasSelect.pop();
    else if (token === 'select' || SET_OPERATORS.has(token)) hasSelect[hasSelect.length - 1] = token === 'select';
    else if (token === 'from' && !hasSelect.at(-1)) return true;
  }
  return false;
}

/** A table or its alias by itself is a value with all its columns, and a list after an alias renames them by place. */
function usesWholeRows(tokens: string[], table: TableName): boolean {
  const names = new Set<string>([table]);
  const introduced = new Set<number>();
  for (const [at, token] of tokens.entries()) {
    if (token !== table || !['from', 'join'].includes(tokens[at - 1])) continue;
    // The alias of a join in brackets stands for the table too.
    if (isInBracketedJoin(tokens, at)) return true;
    const alias = tokens[at + 1] === 'as' ? at + 2 : at + 1;
    introduced.add(at);
    if (alias === at + 1 && endsTable(tokens[alias])) continue;
    if (!isWord(tokens[alias]) || tokens[alias + 1] === '(') return true;
    names.add(tokens[alias]);
    introduced.add(alias);
  }
  const isColumnOf = (at: number) => tokens[at + 1] === '.' && tokens[at + 3] !== '(';
  return tokens.some((token, at) => names.has(token) && !introduced.has(at) && !isColumnOf(at));
}

function isInBracketedJoin(tokens: string[], at: number): boolean {
  for (let depth = 0; at >= 0; at--) {
    if (tokens[at] === ')') depth++;
    else if (tokens[at] === '(' && depth-- === 0) return true;
    else if (tokens[at] === 'from' && depth === 0) return false;
  }
  return false;
}

/** There is always one, so that rows can be counted. */
export function usedColumns(sql: string, table: TableName): string[] {
  const all = Object.keys(TABLE_SCHEMAS[table].columns);
  const text = sql.toLowerCase();
  const tokens = (text.match(TOKENS) ?? [])
    .filter((token) => !/^(--|\/\*)/.test(token))
    .map((token) => (CLAUSES.has(token.slice(1, -1)) ? token : token.replace(/^"(.*)"$/, '$1')));
  const isOneSelect = ['select', 'with'].includes(tokens[0]) && !tokens.slice(0, -1).includes(';');
  const changesTables = tokens.some((token) => ['insert', 'update', 'delete', 'merge'].includes(token));
  const hasStar = tokens.some((token, at) => token === '*' && !isHarmlessStar(tokens, at));
  if (!isOneSelect || changesTables || hasStar || UNNAMING.test(text) || hasBareFrom(tokens)) return all;
  // In a text, its name may be a question about its columns.
  if (usesWholeRows(tokens, table) || text.includes(`'${table}'`)) return all;
  const words = new Set(text.split(/\W+/));
  const named = all.filter((column) => words.has(column));
  return named.length > 0 ? named : all.slice(0, 1);
}
