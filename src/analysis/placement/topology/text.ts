/**
 * Reads a topology from text:
 *
 *     4x2x8                      counts alone
 *     package:2 core:8 pu:2      hwloc's synthetic form, which is one node
 *     2x4x package:2 core:8      switches and nodes in front of one node
 *     node:3 (package:1 core:5 + package:1 core:4) + node:1 core:2
 */
import {
  checkTopologyLimit,
  coreCount,
  countOf,
  LEVELS,
  type Level,
  levelOf,
  nested,
  type Shape,
  simplified,
} from './shape';

const EXAMPLES = 'Write it as 4x2x8 (nodes x packages x cores), or as hwloc does: package:2 core:8.';

const refusal = (cause: string): Error => new Error(`The topology cannot be read: ${cause}`);

const quoted = (word: string): string => `"${word.length > 24 ? `${word.slice(0, 24)}…` : word}"`;

function readCount(digits: string): number {
  if (Number(digits) === 0) throw refusal('a level cannot have a count of 0.');
  checkTopologyLimit('cores', Number(digits));
  return Number(digits);
}

/** The last counts get `levels`, and any before them are switches. */
const underSwitches = (counts: number[], levels: Level[]): [Level, number][] =>
  counts.map((count, i) => [levels[i - counts.length + levels.length] ?? 'switch', count]);

/** What hwloc takes `2 4 2` for: as counts are added, it names these levels in this order. */
const IMPLIED: Level[] = ['pu', 'numa', 'package', 'core', 'l2', 'l1', 'l3'];

function impliedLevels(counts: number[], hasNuma: boolean): [Level, number][] {
  const implied = IMPLIED.filter((level) => level !== 'numa' || !hasNuma).slice(0, counts.length);
  const levels = LEVELS.filter((level) => implied.includes(level));
  return counts.map((count, i) => [levels[i - counts.length + levels.length] ?? 'group', count]);
}

class NamedLevels {
  private readonly words: string[];
  private at = 0;

  constructor(text: string) {
    this.words = text.replace(/ ?: ?/g, ':').match(/[()+]|[^ ()+,]+/g) ?? [];
  }

  read(): Shape[] {
    const shapes = this.neighbours(1);
    if (this.at < this.words.length) throw refusal(`${quoted(this.words[this.at])} is out of place.`);
    return shapes;
  }

  private take(word: string): boolean {
    if (this.words[this.at] !== word) return false;
    this.at++;
    return true;
  }

  private neighbours(depth: number): Shape[] {
    const shapes: Shape[] = [];
    do shapes.push(...this.chain(depth));
    while (this.take('+'));
    return shapes;
  }

  private chain(depth: number): Shape[] {
    checkTopologyLimit('levels', depth);
    if (this.take('(')) {
      const shapes = this.neighbours(depth + Number(this.words[this.at] === '('));
      if (!this.take(')')) throw refusal('a bracket is not closed.');
      return shapes;
    }
    const word = this.words[this.at++];
    if (word === undefined) throw refusal(`it ends where a level should come. ${EXAMPLES}`);
    const [, name, digits] = /^(\w+):(\d+)$/.exec(word) ?? [];
    if (name === undefined) throw refusal(`${quoted(word)} is not a level with its count. ${EXAMPLES}`);
    const level = levelOf(name);
    if (!level) throw refusal(`there is no level ${quoted(name)}. The levels are ${LEVELS.join(', ')}.`);
    const count = readCount(digits);
    const ends = ['+', ')', undefined].includes(this.words[this.at]);
    if (ends && level !== 'core' && level !== 'pu')
      throw refusal(`${quoted(word)} holds no cores. Add core:N after it.`);
    return [{ level, count, holds: ends ? [] : this.chain(depth + 1) }];
  }
}

const depthOf = (shapes: Shape[]): number => shapes.reduce((most, { holds }) => Math.max(most, 1 + depthOf(holds)), 0);

/** Every core is in exactly one node, since launchers name cores by node. */
function checkOrder(shapes: Shape[], above?: Level, isInNode = false): void {
  for (const { level, holds } of shapes) {
    if (isInNode ? level === 'node' || level === 'switch' : !['switch', 'group', 'node'].includes(level)) {
      const hint = level === 'node' ? ' A node is a host here, and a NUMA node is numa.' : '';
      throw refusal(`${level} cannot be ${isInNode ? `inside ${above}` : 'outside a node'}.${hint}`);
    }
    if (above === 'pu' || (above === 'core' && level !== 'pu')) throw refusal(`${level} cannot be inside ${above}.`);
    checkOrder(holds, level, isInNode || level === 'node');
  }
}

function readLevels(text: string): Shape[] {
  const plain = text.replace(/\([^()=]*=[^()]*\)/g, ' ').replace(/\[[^[\]]*\]/g, ' ');
  const words = plain.trim().replace(/\s+/g, ' ');
  const [prefix] = /^(?:\d+ ?[x×*] ?)*/i.exec(words) ?? [''];
  const counts = (prefix.match(/\d+/g) ?? []).map(readCount);
  const rest = words.slice(prefix.length);
  const bare = /^[\d ]+$/.test(rest) ? rest.split(' ').map(readCount) : undefined;
  checkTopologyLimit('levels', counts.length + (bare?.length ?? 0));
  if (bare?.length === 1) {
    // Counts alone are taken as they are, so that a level of 1 has its two hops, as in Scotch's `tleaf`.
    const all = counts.length === 0 ? [1, ...bare] : [...counts, ...bare];
    return nested(underSwitches(all, all.length === 2 ? ['node', 'core'] : ['node', 'package', 'core']));
  }
  const inner = bare ? nested(impliedLevels(bare, /\[ ?numa/i.test(text))) : new NamedLevels(rest).read();
  const hasNodes = countOf(inner, ({ level }) => level === 'node') > 0;
  const front = hasNodes ? underSwitches(counts, []) : underSwitches(counts.length > 0 ? counts : [1], ['node']);
  const shapes = nested(front, inner);
  checkOrder(shapes);
  return simplified(shapes);
}

export function readTopologyText(text: string): Shape[] {
  checkTopologyLimit('characters', text.length);
  const shapes = readLevels(text);
  checkTopologyLimit('cores', coreCount(shapes));
  checkTopologyLimit('levels', depthOf(shapes));
  return shapes;
}
