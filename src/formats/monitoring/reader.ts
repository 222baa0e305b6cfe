/** Open MPI's monitoring, as a .prof file for each rank or within a job's output; and the file of Strobe's monitor. */
import type { Source } from '../../io/source';
import { mayBeText, splitPath } from '../../io/text';
import { wholeLines } from '../../io/wholeLines';
import type { FaultLog } from '../../model/diagnostics';
import { naturalOrder } from '../../model/lanes';
import { pushTo } from '../../model/lists';
import type { Plan, Reader, Run } from '../reader';
import { totalsPlan } from '../totals/totalsPlan';
import { MonitorLines, OPEN_MPI_MARK, STROBE_MARK } from './lines';
import { sumLines } from './totals';

const STROBE_FORMAT = 'strobe-monitor';
const STROBE_MONITOR_VERSION = 1;
const RANK_SUFFIX = /\.\d+\.prof$/i;

const headText = ({ head }: Source): string => (mayBeText(head) ? new TextDecoder().decode(head) : '');

const isStrobes = (source: Source): boolean => STROBE_MARK.test(headText(source));
const isProfile = (source: Source): boolean =>
  RANK_SUFFIX.test(source.path) && /^\s*# POINT TO POINT/i.test(headText(source));

async function plan(files: Source[], title: string, faults: FaultLog): Promise<Plan<null, null>> {
  const version = STROBE_MARK.exec(headText(files[0]))?.[1];
  if (Number(version) > STROBE_MONITOR_VERSION) {
    throw new Error(`${title} was written by a newer monitor, in version ${version} of its format. Update Strobe.`);
  }
  const lines = new MonitorLines(faults, version !== undefined);
  for (const file of files) await lines.readFile(splitPath(file.path).name, wholeLines(file));
  const input = sumLines(lines, version !== undefined, faults);
  if (input.ranks === 0) throw new Error(`${title} is cut off: it has the monitor's heading, but names no rank.`);
  return totalsPlan({ ...input, title, format: version ? STROBE_FORMAT : monitoring.id });
}

function runOf(files: Source[]): Run<null, null> {
  const { path } = files.sort((a, b) => naturalOrder(a.path, b.path))[0];
  const { name } = splitPath(path);
  const title = files.length > 1 ? name.replace(RANK_SUFFIX, '.*.prof') : name;
  return { path, plan: (faults) => plan(files, title, faults) };
}

/** How many ranks report in a file, counting no further than `most`. */
async function countReports(source: Source, most: number): Promise<number> {
  const marks = isStrobes(source) ? /^\s?H\s/gim : new RegExp(OPEN_MPI_MARK, 'gim');
  const decoder = new TextDecoder();
  let count = 0;
  for await (const bytes of wholeLines(source)) {
    count += decoder.decode(bytes).match(marks)?.length ?? 0;
    if (count >= most) return most;
  }
  return count;
}

/**
 * Files whose paths differ in their last number are one run if each is one rank's, as `name.3.prof` is, and the
 * `rank.3/stdout` of `mpirun --output-filename`. The outputs of two jobs are not.
 */
async function groupRuns(files: Source[]): Promise<Run<null, null>[]> {
  const groups = new Map<string, Source[]>();
  for (const file of files) {
    pushTo(groups, file.path.toLowerCase().replace(/(?<!\d)\d+(?=\D*$)/, '#'), file);
  }
  const runs: Run<null, null>[] = [];
  for (const group of groups.values()) {
    const isOneRun = group.length === 1 || isProfile(group[0]) || (await countReports(group[0], 2)) === 1;
    for (const own of isOneRun ? [group] : group.map((file) => [file])) runs.push(runOf(own));
  }
  return runs;
}

export const monitoring: Reader<null, null> = {
  id: 'ompi-monitoring',

  async findRuns(sources) {
    const given = sources.filter(({ companion }) => !companion);
    const strobes = given.filter(isStrobes);
    const profiles = given.filter(isProfile);
    return [...(await groupRuns(strobes)), ...(await groupRuns(profiles))];
  },

  /** The monitor writes when a job ends, after any amount of the program's own output. */
  async searchRuns(sources) {
    const outputs: Source[] = [];
    for (const source of sources) {
      // A file with a line past the limit is not a job's output.
      if (mayBeText(source.head) && (await countReports(source, 1).catch(() => 0)) > 0) outputs.push(source);
    }
    return groupRuns(outputs);
  },

  explainStrays(sources) {
    const stray = sources.find((source) => /^[EIMSRC]\t\d+\t\d+\t\d+ bytes\t\d+ msgs sent/m.test(headText(source)));
    return (
      stray &&
      `${stray.path} has lines of an MPI monitor, but lacks their heading, "# POINT TO POINT" or "# STROBE MONITOR 1".`
    );
  },

  read: () => {},
};
