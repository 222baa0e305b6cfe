import { CONSTANTS, NULL_HANDLE, PROC_NULL } from '../constants';
import type { Group } from '../group';
import type { Process } from '../process';
import { type MpiRoutine, routine } from '../signature';

function combine({ world }: Process, name: 'union' | 'intersection' | 'difference', left: Group, right: Group): Group {
  return world.groups.derive(`${name} ${left.handle} ${right.handle}`, () =>
    name === 'union'
      ? Int32Array.from([...left.ranks, ...right.ranks.filter((rank) => !left.has(rank))])
      : left.ranks.filter((rank) => right.has(rank) === (name === 'intersection')),
  );
}

export function compareGroups(process: Process, left: Group, right: Group): number {
  if (left === right) return CONSTANTS.IDENT;
  const isSimilar = left.size === right.size && combine(process, 'difference', left, right).size === 0;
  return isSimilar ? CONSTANTS.SIMILAR : CONSTANTS.UNEQUAL;
}

function include(process: Process, group: Group, members: Int32Array): Group {
  const made = process.world.groups.of(members.map((member) => group.ranks[process.checkRank(member, group)]));
  if (made.hasRepeats) throw process.fault('with a rank that is named twice');
  return made;
}

function includeRanges(process: Process, group: Group, triples: Int32Array): Group {
  return process.world.groups.derive(`ranges ${group.handle} ${triples}`, () => {
    const members: number[] = [];
    for (let at = 0; at < triples.length && members.length <= group.size; at += 3) {
      const [first, last, stride] = triples.subarray(at, at + 3);
      if (stride === 0) throw process.fault('with a stride of 0');
      for (let member = first; (last - member) * stride >= 0; member += stride)
        members.push(process.checkRank(member, group));
    }
    return include(process, group, Int32Array.from(members)).ranks;
  });
}

/** The routines that keep the ranks that are listed, and that leave them out. `width` numbers make an entry. */
function selections(prefix: string, width: number, select: typeof include): MpiRoutine[] {
  return ['incl', 'excl'].map((kind) =>
    routine(`${prefix}${kind}`, 'int int <int[] >int', (process, handle, count, list, handleAt) => {
      const group = process.group(handle);
      const listed = select(process, group, process.ints(list, width * count));
      return process.setInt(
        handleAt,
        (kind === 'incl' ? listed : combine(process, 'difference', group, listed)).handle,
      );
    }),
  );
}

export const GROUP_ROUTINES: MpiRoutine[] = [
  routine('Group_size', 'int >int', (process, group, size) => process.setInt(size, process.group(group).size)),
  routine('Group_rank', 'int >int', (process, group, rank) =>
    process.setInt(rank, process.group(group).positionOf(process.index)),
  ),
  routine('Group_free', '>int', (process, handleAt) => process.setInt(handleAt, NULL_HANDLE)),
  routine('Group_compare', 'int int >int', (process, left, right, result) =>
    process.setInt(result, compareGroups(process, process.group(left), process.group(right))),
  ),
  routine(
    'Group_translate_ranks',
    'int count <int[count] int >int[count]',
    (process, left, count, list, right, result) => {
      const [from, to] = [process.group(left), process.group(right)];
      const translate = (rank: number) =>
        rank === PROC_NULL ? rank : to.positionOf(from.ranks[process.checkRank(rank, from)]);
      return process.setInts(result, process.ints(list, count).map(translate));
    },
  ),
  ...selections('Group_', 1, include),
  ...selections('Group_range_', 3, includeRanges),
  ...(['union', 'intersection', 'difference'] as const).map((name) =>
    routine(`Group_${name}`, 'int int >int', (process, left, right, handleAt) =>
      process.setInt(handleAt, combine(process, name, process.group(left), process.group(right)).handle),
    ),
  ),
];
