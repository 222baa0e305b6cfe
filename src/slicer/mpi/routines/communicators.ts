import { pushTo } from '../../../model/lists';
import { Communicator, type Topology } from '../communicator';
import { COMM_NULL, CONSTANTS, UNDEFINED } from '../constants';
import type { Group } from '../group';
import { join, type Meeting, type Part } from '../meeting';
import type { Process } from '../process';
import { BLOCKS, type MpiRoutine, routine, STARTS } from '../signature';
import { compareGroups } from './groups';

const ONE_NODE = 'All ranks are taken to share one node.';

/** What a member brings to the making of communicators, and how it finds its own once all have come. */
interface Making {
  wish?: unknown;
  terms?: string;
  find(meeting: Meeting, member: number): Communicator | undefined;
}

function startMaking(process: Process, parent: Communicator, handleAt: number, { wish, terms, find }: Making): Part {
  process.enter();
  return join(process, parent, {
    awaits: 'all',
    wish,
    terms,
    collect: (meeting, { member }) => process.setInt(handleAt, find(meeting, member)?.handle ?? COMM_NULL),
  });
}

export function makeCommunicator(process: Process, parent: Communicator, handleAt: number, making: Making): boolean {
  return process.waitFor(startMaking(process, parent, handleAt, making), 0);
}

/** One communicator of the parent's first `size` ranks. */
export function ofFirstRanks(
  { world }: Process,
  size: number,
  topology: (meeting: Meeting) => Topology | undefined,
): Making {
  const make = (meeting: Meeting) => {
    const group = world.groups.of(meeting.communicator.group.ranks.subarray(0, size));
    return world.addCommunicator(meeting.name, group, topology(meeting));
  };
  return { find: (meeting, member) => (member < size ? meeting.once(() => make(meeting)) : undefined) };
}

export function split({ world }: Process, colour: number, key: number, topology?: Topology): Making {
  const wishOf = (part: Part) => part.joining.wish as { colour: number; key: number };
  const makeAll = ({ parts, name }: Meeting) => {
    const byColour = new Map<number, Part[]>();
    for (const part of parts) if (wishOf(part).colour !== UNDEFINED) pushTo(byColour, wishOf(part).colour, part);
    const made = new Map<number, Communicator>();
    for (const [each, members] of byColour) {
      members.sort((a, b) => wishOf(a).key - wishOf(b).key);
      const group = world.groups.of(Int32Array.from(members, ({ owner }) => owner.index));
      made.set(each, world.addCommunicator(name, group, topology));
    }
    return made;
  };
  return { wish: { colour, key }, find: (meeting) => meeting.once(() => makeAll(meeting)).get(colour) };
}

function ofGroup(process: Process, group: Group): Making {
  return {
    wish: group,
    find(meeting) {
      if (!group.has(process.index)) return undefined;
      const made = meeting.once(() => new Map<Group, Communicator>());
      if (!made.has(group)) {
        const agrees = (rank: number) =>
          meeting.parts[meeting.communicator.group.positionOf(rank)]?.joining.wish === group;
        if (!group.ranks.every(agrees)) throw process.fault('with a group that not all of its members give');
        made.set(group, process.world.addCommunicator(meeting.name, group));
      }
      return made.get(group);
    },
  };
}

const copyOf = (process: Process, { size, topology }: Communicator): Making =>
  ofFirstRanks(process, size, () => topology);

function duplicate(process: Process, handle: number, handleAt: number): boolean {
  const parent = process.communicator(handle);
  return makeCommunicator(process, parent, handleAt, copyOf(process, parent));
}

function createGroup(process: Process, handle: number, groupHandle: number, tag: number, handleAt: number): boolean {
  const [parent, group] = [process.communicator(handle), process.group(groupHandle)];
  if (!group.has(process.index)) {
    process.setInt(handleAt, COMM_NULL);
    return false;
  }
  const key = `${group.handle} ${tag}`;
  parent.subsets ??= new Map();
  const subset = parent.subsets.get(key) ?? new Communicator(COMM_NULL, parent.row, parent.name, group);
  parent.subsets.set(key, subset);
  return makeCommunicator(process, subset, handleAt, ofGroup(process, group));
}

export const COMMUNICATOR_ROUTINES: MpiRoutine[] = [
  routine('Comm_rank', 'int >int', (process, handle, rank) =>
    process.setInt(rank, process.memberOf(process.communicator(handle))),
  ),
  routine('Comm_size', 'int >int', (process, handle, size) => process.setInt(size, process.communicator(handle).size)),
  routine('Comm_group', 'int >int', (process, handle, group) =>
    process.setInt(group, process.communicator(handle).group.handle),
  ),
  routine('Comm_test_inter', 'int >int', (process, _handle, flag) => process.setInt(flag, 0)),
  routine('Comm_get_parent', '>int', (process, handleAt) => process.setInt(handleAt, COMM_NULL)),
  routine('Comm_compare', 'int int >int', (process, left, right, result) => {
    const likeness = compareGroups(process, process.communicator(left).group, process.communicator(right).group);
    return process.setInt(result, left !== right && likeness === CONSTANTS.IDENT ? CONSTANTS.CONGRUENT : likeness);
  }),
  routine('Comm_free', '>int', (process, handleAt) => process.setInt(handleAt, COMM_NULL)),
  routine('Comm_dup', 'int >int', duplicate, BLOCKS),
  routine('Comm_dup_with_info', 'int int >int', (process, handle, _info, at) => duplicate(process, handle, at), BLOCKS),
  routine(
    'Comm_idup',
    'int >int >int',
    (process, handle, handleAt, requestAt) => {
      const parent = process.communicator(handle);
      process.keep(requestAt, {
        request: startMaking(process, parent, handleAt, copyOf(process, parent)),
        start: undefined,
      });
      return process.leave();
    },
    STARTS,
  ),
  routine(
    'Comm_split',
    'int int int >int',
    (process, handle, colour, key, handleAt) => {
      if (colour < 0 && colour !== UNDEFINED) throw process.fault(`with colour ${colour}`);
      return makeCommunicator(process, process.communicator(handle), handleAt, split(process, colour, key));
    },
    BLOCKS,
  ),
  routine(
    'Comm_split_type',
    'int int int int >int',
    (process, handle, kind, key, _info, handleAt) => {
      process.world.note(process.rank.site, 'environment', ONE_NODE);
      return makeCommunicator(process, process.communicator(handle), handleAt, split(process, kind, key));
    },
    BLOCKS,
  ),
  routine(
    'Comm_create',
    'int int >int',
    (process, handle, group, handleAt) =>
      makeCommunicator(process, process.communicator(handle), handleAt, ofGroup(process, process.group(group))),
    BLOCKS,
  ),
  routine('Comm_create_group', 'int int int >int', createGroup, BLOCKS),
];
