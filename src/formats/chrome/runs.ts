/** Which files are the ranks of one job. */
import type { Source } from '../../io/source';
import { splitPath } from '../../io/text';
import { naturalOrder } from '../../model/lanes';
import { pushTo } from '../../model/lists';
import type { Head } from './container';

export interface HeadedFile {
  source: Source;
  head: Head;
}

/** The ranks of a job start to record at about the same time, even by clocks that disagree. */
const MOST_START_GAP_US = 600e6;

const RANK_IN_NAME = /(?:^|[^a-z])rank[-_]?(\d+)/i;

/** Tools that rewrite these files may put `distributedInfo` last. The name then mostly has the rank. */
export function rankOf({ source, head }: HeadedFile): number | undefined {
  const digits = head.isKineto ? RANK_IN_NAME.exec(splitPath(source.path).name)?.[1] : undefined;
  return head.rank ?? (digits === undefined ? undefined : Number(digits));
}

/** A folder of its own for each rank, such as `rank3/`, is no other place. */
const placeOf = ({ source }: HeadedFile): string =>
  splitPath(source.path).folder.replace(/(^|\/)[^/]*(rank|worker|node)[-_]?\d+$/i, '');

function byStart(files: HeadedFile[]): HeadedFile[][] {
  const bursts: HeadedFile[][] = [];
  files.sort((a, b) => a.head.firstUs - b.head.firstUs || naturalOrder(a.source.path, b.source.path));
  files.forEach((file, i) => {
    if (i === 0 || file.head.firstUs - files[i - 1].head.firstUs > MOST_START_GAP_US) bursts.push([]);
    bursts[bursts.length - 1].push(file);
  });
  return bursts;
}

/** A profiler that repeats writes several files for each rank: the n-th of each are one run. */
function byCycle(files: HeadedFile[]): HeadedFile[][] {
  const cycles = new Map<number, HeadedFile[]>();
  const seen = new Map<number | undefined, number>();
  for (const file of files) {
    const cycle = seen.get(rankOf(file)) ?? 0;
    seen.set(rankOf(file), cycle + 1);
    pushTo(cycles, cycle, file);
  }
  return [...cycles.values()].map((cycle) => cycle.sort((a, b) => (rankOf(a) ?? 0) - (rankOf(b) ?? 0)));
}

/** Each run's files, by rank. */
export function groupRuns(files: HeadedFile[]): HeadedFile[][] {
  const jobs = new Map<string, HeadedFile[]>();
  for (const file of files) {
    pushTo(jobs, rankOf(file) === undefined ? `\n${jobs.size}` : `${placeOf(file)}\n${file.head.worldSize}\n`, file);
  }
  return [...jobs.values()].flatMap(byStart).flatMap(byCycle);
}
