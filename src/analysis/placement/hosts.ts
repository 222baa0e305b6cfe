/** Host names, as users list them. */
import { formatBytes, formatCount } from '../../model/quantities';
import { TOPOLOGY_LIMITS } from './topology/shape';

/** Nothing else may reach a launcher's file: a space, a line break or a leading dash would change what it does. */
export const isHostName = (name: string): boolean => /^[A-Za-z0-9][\w.-]{0,252}$/.test(name);

const MOST_HOSTS = TOPOLOGY_LIMITS.cores;

export const MOST_HOST_FILE_BYTES = 16e6;

export function checkHostFileSize(bytes: number): void {
  if (bytes > MOST_HOST_FILE_BYTES)
    throw new Error(`The host file is larger than ${formatBytes(MOST_HOST_FILE_BYTES)}, Strobe's limit.`);
}

const tooMany = (): Error => new Error(`The list has more than ${formatCount(MOST_HOSTS)} hosts, Strobe's limit.`);

const notAHost = (word: string): Error =>
  new Error(`"${word.slice(0, 40)}" is not a host name. List hosts as in a,b,c or node[01-04,07].`);

/** `01-03,7` is 01, 02, 03 and 7. */
function numbersOf(list: string, word: string): string[] {
  const numbers: string[] = [];
  for (const item of list.split(',')) {
    const [, from, to = from] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(item) ?? [];
    if (from === undefined || Number(to) < Number(from)) throw notAHost(word);
    if (numbers.length + Number(to) - Number(from) >= MOST_HOSTS) throw tooMany();
    for (let n = Number(from); n <= Number(to); n++) numbers.push(String(n).padStart(from.length, '0'));
  }
  return numbers;
}

function expanded(word: string, room: number): string[] {
  let names = [''];
  for (const [i, part] of word.split(/\[([^[\]]*)\]/).entries()) {
    const endings = i % 2 === 1 ? numbersOf(part, word) : [part];
    if (names.length * endings.length > room) throw tooMany();
    names = names.flatMap((name) => endings.map((ending) => name + ending));
    if (names[0] !== '' && !isHostName(names[0])) throw notAHost(word);
  }
  return names;
}

/** Takes `a,b`, Slurm's `node[01-04,07]`, and host files with `slots=4`, `a:4` or a line for each core. */
export function readHosts(text: string): string[] {
  const hosts = new Set<string>();
  let count = 0;
  for (const word of text.replace(/#.*/g, '').match(/(?:\[[\d,-]*\]|[^\s,])+/g) ?? []) {
    if (/^(max[_-])?slots=\d+$/i.test(word)) continue;
    for (const host of expanded(word.replace(/:\d+$/, ''), MOST_HOSTS - count)) {
      if (!isHostName(host)) throw notAHost(word);
      hosts.add(host);
      count++;
    }
  }
  if (hosts.size === 0) throw new Error('The list of hosts is empty.');
  return [...hosts];
}
