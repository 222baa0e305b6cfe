/** The text of `nm`, /proc/kallsyms and System.map. */
import { linesOf } from '../../io/text';

/** `[file:]address [size] type name`. A demangled name has spaces, and a tab comes before a source line or a module. */
const DEFINED = /^(?:\S+:)?([0-9a-fA-F]{8}|[0-9a-fA-F]{16}) +(?:[0-9a-fA-F]{8,16} +)?([a-zA-Z?-]) +([^\t]*\S)/;
const UNDEFINED = /^(\S+:)?\s*[Uwv] \S/;
const FILE_HEADING = /^\S+:$/;

/** Of several names for one address, the one whose type comes first here is shown. */
const CODE_TYPES = 'TWtwi';
/** Marks that assemblers leave, which are not functions. */
const MARK = /^(\$[adtx](\.|$)|\.L)/;

/** Kernel addresses are negative so, and exact in a float64 like all others. */
export const parseAddress = (hex: string): number => Number(BigInt.asIntN(64, BigInt(`0x${hex}`)));

export function looksLikeListing(start: string): boolean {
  const all = start.split(/[\r\n]/);
  const lines = (all.length > 1 ? all.slice(0, -1) : all)
    .map((line) => line.trimEnd())
    .filter((line) => line !== '' && !FILE_HEADING.test(line));
  const fitting = lines.filter((line) => DEFINED.test(line) || UNDEFINED.test(line)).length;
  return fitting > 0 && fitting >= 0.75 * lines.length;
}

const rank = (type: string, name: string): number => 100 * CODE_TYPES.indexOf(type) + name.search(/[^_]|$/);

/** The functions' names by address. */
export function parseListing(text: string): Map<number, string> {
  const best = new Map<number, { name: string; rank: number }>();
  for (const line of linesOf(text)) {
    const [, hex, type, given] = DEFINED.exec(line) ?? [];
    if (!hex || !CODE_TYPES.includes(type) || MARK.test(given)) continue;
    const address = parseAddress(hex);
    const name = given.replace(/@@?[\w.]+$/, '');
    const own = rank(type, name);
    if (own < (best.get(address)?.rank ?? Number.POSITIVE_INFINITY)) best.set(address, { name, rank: own });
  }
  return new Map([...best].map(([address, { name }]) => [address, name]));
}
