/** A placement as the files that launchers read. */
import { counted } from '../../model/quantities';
import { isHostName } from './hosts';
import type { Placement } from './placementResult';
import { nodesOfCores, ranksOfCores } from './topology/topology';

export const LAUNCHER_FORMATS = ['rankfile', 'slurm', 'cray'] as const;

export type LauncherFormat = (typeof LAUNCHER_FORMATS)[number];

export interface LauncherFile {
  text: string;
  /** The shell command that runs a program with it. */
  command: string;
  caveats: string[];
}

/** A placement with its ranks by node, in the order of their cores. */
interface Plan {
  placed: Placement;
  nodeOfRank: Int32Array;
  ranksOfNode: number[][];
  /** By node; only those that hold a rank are sure to have one. */
  hosts?: string[];
  /** The file's path, quoted for the shell. */
  path: string;
}

interface Launcher {
  title: string;
  fileName: string;
  write(plan: Plan): LauncherFile;
}

const lines = (all: Iterable<string>): string => `${[...all].join('\n')}\n`;

function rankfile({ placed: { seating, after }, nodeOfRank, hosts, path }: Plan): LauncherFile {
  const { slot, slotWidth, threads } = seating;
  const isLocal = !hosts && nodeOfRank.every((node) => node === 0);
  const hostOf = (node: number) => hosts?.[node] ?? (isLocal ? 'localhost' : `+n${node}`);
  const line = (core: number, rank: number) => {
    const cores = slotWidth[core] > 1 ? `${slot[core]}-${slot[core] + slotWidth[core] - 1}` : slot[core];
    return `rank ${rank}=${hostOf(nodeOfRank[rank])} slot=${cores}`;
  };
  const { coreOfRank } = after;
  const seats = new Set(Array.from(coreOfRank, (core, rank) => `${nodeOfRank[rank]} ${slot[core]}`));
  const isShared = seats.size < coreOfRank.length;
  const caveats = [
    `Open MPI 5 takes --map-by rankfile:file=${path} in place of --rankfile.`,
    // Open MPI 4.1 refuses them with --host or --hostfile, though its manual says otherwise.
    !hosts && !isLocal && "+n0, +n1, … are the hosts of a batch job's allocation. Outside one, name the hosts.",
    hosts && 'In a batch job, the allocation must have these very hosts.',
    slotWidth.some((width) => width > 1) &&
      'Ranks that had several threads or cores in the run get several cores each.',
    isShared && 'A node has more ranks than cores, so some share one.',
    coreOfRank.some((core) => slotWidth[core] < threads) &&
      `Ranks have up to ${threads} threads, and the file binds them to fewer cores than that.`,
  ];
  return {
    text: lines(Array.from(coreOfRank, line)),
    command: `mpirun -np ${coreOfRank.length}${isShared ? ' --oversubscribe' : ''} --rankfile ${path} ./program`,
    caveats: caveats.filter((caveat) => typeof caveat === 'string'),
  };
}

function slurm({ nodeOfRank, hosts, path }: Plan): LauncherFile {
  if (!hosts)
    throw new Error(
      'A Slurm host file needs the names of the hosts, and the input has none for this machine. List them.',
    );
  return {
    text: lines(Array.from(nodeOfRank, (node) => hosts[node])),
    command: `SLURM_HOSTFILE=${path} srun --ntasks=${nodeOfRank.length} --distribution=arbitrary ./program`,
    caveats: [
      'It fixes the node of each rank, but not its core, so any gain within a node is lost.',
      'The job must be given these very hosts.',
    ],
  };
}

function cray({ placed, nodeOfRank, ranksOfNode, path }: Plan): LauncherFile {
  const used = ranksOfNode.filter((ranks) => ranks.length > 0);
  const counts = used.map((ranks) => ranks.length);
  // A launcher that is told the ranks per node fills each node in turn, and leaves the last short.
  const isEven = counts.every((count, i) => count === counts[0] || (i === counts.length - 1 && count < counts[0]));
  const perNode = isEven ? ` --ntasks-per-node=${counts[0]}` : '';
  const settings = `MPICH_RANK_REORDER_METHOD=3 MPICH_RANK_REORDER_FILE=${path}`;
  const caveats = [
    'It lists ranks in the order of their cores, a node to a line. The launcher decides how many go to each node.',
    !isEven &&
      'The lines differ in length: start on each node as many ranks as its line has, or the placement is lost.',
    placed.seating.topology.leaves.length > nodeOfRank.length &&
      'It cannot mark a spare core, so ranks close up over those within a node.',
  ];
  return {
    text: lines(used.map((ranks) => ranks.join(','))),
    command: `${settings} srun --nodes=${used.length} --ntasks=${nodeOfRank.length}${perNode} --distribution=block:block ./program`,
    caveats: caveats.filter((caveat) => typeof caveat === 'string'),
  };
}

export const LAUNCHERS: Record<LauncherFormat, Launcher> = {
  rankfile: { title: 'Open MPI rankfile', fileName: 'rankfile', write: rankfile },
  slurm: { title: 'Slurm host file', fileName: 'hostfile', write: slurm },
  cray: { title: 'Cray rank order', fileName: 'MPICH_RANK_ORDER', write: cray },
};

/** The trace's names for the nodes, if they can be those of hosts. */
export const recordedHosts = ({ seating: { names } }: Placement): string[] | undefined =>
  names?.every(isHostName) && new Set(names).size === names.length ? names : undefined;

function shellWord(path: string): string {
  const word = path.startsWith('-') ? `./${path}` : path;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** `hosts` come from `readHosts`, and stand in for the trace's. */
export function launcherFile(
  placed: Placement,
  format: LauncherFormat,
  { hosts, path = LAUNCHERS[format].fileName }: { hosts?: string[]; path?: string } = {},
): LauncherFile {
  const { topology } = placed.seating;
  const nodeOfCore = nodesOfCores(topology);
  const ranksOfNode = Array.from(topology.nodes, (): number[] => []);
  for (const [core, rank] of ranksOfCores(topology, placed.after.coreOfRank).entries()) {
    if (rank >= 0) ranksOfNode[nodeOfCore[core]].push(rank);
  }
  const needed = 1 + ranksOfNode.findLastIndex((ranks) => ranks.length > 0);
  if (hosts && hosts.length < needed) {
    throw new Error(`The list names ${counted(hosts.length, 'host')}, and the placement needs ${needed}.`);
  }
  return LAUNCHERS[format].write({
    placed,
    nodeOfRank: placed.after.coreOfRank.map((core) => nodeOfCore[core]),
    ranksOfNode,
    hosts: hosts ?? recordedHosts(placed),
    path: shellWord(path),
  });
}
