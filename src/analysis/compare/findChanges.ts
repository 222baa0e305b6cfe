/** Sentences on what changed beyond the spread between iterations. */
import { counted, formatBytes, formatCount, formatQuantity, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { capitalised, listed, MOST_NAMED, shortened, times, uncapitalised } from '../findings/wording';
import { isWaiting } from '../iterations/differences';
import { median } from '../iterations/robust';
import { OTHER_NAMES } from './activity';
import { changeOf, differenceOf, hasSpread } from './change';
import {
  type Change,
  type ChangeFinding,
  type Comparison,
  formatChange,
  type Measured,
  type MeasuredLane,
  type NameChange,
} from './results';

type Changes = Pick<Comparison, 'unit' | 'time' | 'names' | 'messages' | 'bytes' | 'matrix'> & {
  before: Measured;
  after: Measured;
};

const MOST_OF_A_KIND = 4;
/** Each of many lanes has a chance to stand out, so it takes this many times the noise. */
const LANE_STRICTNESS = 1.5;
/** More lanes than this share are no exception. */
const FEW_LANES = 0.34;
/** Of a factor, or of IPC: less is not worth its words. */
const LEAST_FACTOR_CHANGE = 0.05;
/** A message that crosses the edge of a loop changes the mean of a short one by nearly this much. */
const LEAST_COUNT_CHANGE = 0.1;

/** A wait that fills this much of both sides only repeats their lengths. */
const NEARLY_ALL = 0.98;

const fromTo = ({ before, after }: Pick<Change, 'before' | 'after'>, format: (value: number) => string): string =>
  `from ${format(before)} to ${format(after)}`;

const wordFor = ({ text, category, isState, ns }: NameChange): string =>
  isState && category === 'compute' && ns.before > 0 && ns.after > 0 ? 'Computation' : shortened(text);

const isSameSize = ({ before, after }: Changes): boolean => before.workers === after.workers;

function describeFactors({ before, after }: Changes): string[] {
  const ipc = ({ useful }: Measured) => (useful?.instructions ?? Number.NaN) / (useful?.cycles ?? Number.NaN);
  const clause = (label: string, of: (run: Measured) => number | undefined, format: (value: number) => string) => {
    const change = { before: of(before) ?? Number.NaN, after: of(after) ?? Number.NaN };
    if (!(Math.abs(change.after / change.before - 1) >= LEAST_FACTOR_CHANGE)) return [];
    return [`${label} ${change.after > change.before ? 'rose' : 'fell'} ${fromTo(change, format)}`];
  };
  const clauses = [
    ...clause('load balance', ({ factors }) => factors?.loadBalance, formatShare),
    ...clause('communication efficiency', ({ factors }) => factors?.communication, formatShare),
    ...clause('instructions', ({ useful }) => useful?.instructions, formatQuantity),
    ...clause('IPC', ipc, (value) => value.toFixed(2)),
  ];
  return clauses.length > 0 ? [`${capitalised(listed(clauses))}.`] : [];
}

function timeFinding(changes: Changes): ChangeFinding[] {
  const { time, unit, before, after } = changes;
  if (!time?.isBeyondNoise) return [];
  const isSlower = time.after > time.before;
  const ratio = isSlower ? time.after / time.before : time.before / time.after;
  const amount =
    ratio >= 1.95
      ? `is ${times(ratio)} ${isSlower ? 'slower' : 'faster'}`
      : `takes ${formatShare(Math.abs(time.after / time.before - 1))} ${isSlower ? 'longer' : 'less time'}`;
  const isOne = after.stretch.loop?.only !== undefined;
  const subject = isOne || unit === 'the part' ? after.stretch.label : unit;
  const size =
    before.ranks === after.ranks ? '' : ` on ${counted(after.ranks, 'rank')} than on ${formatCount(before.ranks)}`;
  const [inA, inB] = [before, after].map(({ durationNs }) => formatDuration(durationNs.spread));
  const variation = `Iterations vary by ${inA === inB ? inA : `${inA} in A and ${inB} in B`}.`;
  const spread = hasSpread(before, after) ? variation : 'Each was measured once.';
  const medians =
    time.of === 'mean'
      ? [`The median went ${fromTo({ before: before.periodNs, after: after.periodNs }, formatDuration)}.`]
      : [];
  return [
    {
      id: isSlower ? 'slower' : 'faster',
      title: `${capitalised(subject)} ${amount}${time.of === 'mean' ? ' on average' : ''}${size}`,
      share: time.after / time.before - 1,
      evidence: [`It went ${fromTo(time, formatDuration)}.`, ...medians, spread, ...describeFactors(changes)].join(' '),
    },
  ];
}

/** Waiting moves between calls from run to run, so it counts only if the whole has moved with it. */
function nameFindings(changes: Changes): ChangeFinding[] {
  const { time, names, unit, before, after } = changes;
  if (!time) return [];
  const counts = ({ ns, category, text }: NameChange) => {
    const goesAlong = time.isBeyondNoise && differenceOf(ns) * differenceOf(time) > 0;
    if (!ns.isBeyondNoise || text === OTHER_NAMES.text) return false;
    const fills = Math.min(ns.before / before.durationNs.mean, ns.after / after.durationNs.mean) >= NEARLY_ALL;
    if (fills && isWaiting(category)) return false;
    // That each of more ranks has less to do is no news.
    if (!isSameSize(changes)) return differenceOf(ns) > 0;
    return goesAlong || !isWaiting(category);
  };
  return names
    .filter(counts)
    .slice(0, MOST_OF_A_KIND)
    .map((name) => {
      const { ns, calls, category } = name;
      const size = formatDuration(Math.abs(differenceOf(ns)));
      const what =
        ns.before === 0
          ? `is new, and takes ${size}`
          : ns.after === 0
            ? `is gone, which saves ${size}`
            : `takes ${size} ${ns.after > ns.before ? 'longer' : 'less'}`;
      const called = calls.isBeyondNoise ? `, and its calls ${fromTo(calls, formatQuantity)}` : '';
      const hint =
        isWaiting(category) && !calls.isBeyondNoise ? ' Such time is mostly spent waiting for other lanes.' : '';
      return {
        id: 'time',
        title: `${wordFor(name)} ${what}`,
        share: differenceOf(ns) / time.before,
        evidence: `In ${unit}, its self time on a lane went ${fromTo(ns, formatDuration)}${called}.${hint}`,
        name: name.text,
      };
    });
}

function grownName({ names }: Changes, [before, after]: MeasuredLane[], differenceNs: number): NameChange | undefined {
  const [smaller, larger] = differenceNs > 0 ? [before, after] : [after, before];
  const known = new Map(smaller.mostIn);
  const grown = larger.mostIn.find(([text, ns]) => ns - (known.get(text) ?? 0) >= Math.abs(differenceNs) / 2);
  return names.find(({ text }) => text === grown?.[0]);
}

/** One slow rank among many hardly moves the mean of what it computes, and only shows there as the others' waiting. */
function laneFindings(changes: Changes): ChangeFinding[] {
  const { before, after, time, unit } = changes;
  if (!time?.isBeyondNoise || !isSameSize(changes)) return [];
  const earlier = new Map(before.lanes.map((lane) => [lane.key, lane]));
  const pairs = after.lanes.flatMap((lane) => {
    const old = earlier.get(lane.key);
    return old ? [{ lanes: [old, lane], change: changeOf(old.workNs, lane.workNs, before.periodNs) }] : [];
  });
  const sign = Math.sign(differenceOf(time));
  const growths = pairs.map(({ change }) => sign * differenceOf(change)).sort((a, b) => a - b);
  const usualNs = Math.max(0, pairs.length === 2 ? growths[0] : median(growths));
  const standing = pairs
    .map((pair) => ({ ...pair, excessNs: sign * differenceOf(pair.change) - usualNs }))
    .filter(({ change, excessNs }) => change.isBeyondNoise && excessNs > LANE_STRICTNESS * change.noise)
    .filter(({ excessNs }) => excessNs > Math.abs(differenceOf(time)) / 3)
    .sort((a, b) => b.excessNs - a.excessNs);
  if (standing.length === 0 || standing.length > Math.max(1, FEW_LANES * pairs.length)) return [];
  const [{ lanes, change }] = standing;
  const name = grownName(changes, lanes, differenceOf(change));
  const who =
    standing.length > MOST_NAMED
      ? counted(standing.length, 'lane')
      : listed(standing.map((each, i) => (i > 0 ? uncapitalised(each.lanes[1].name) : each.lanes[1].name)));
  const size = `${formatDuration(Math.abs(differenceOf(change)))} ${sign > 0 ? 'longer' : 'less'}`;
  return [
    {
      id: 'lanes',
      title: `${who} ${standing.length > 1 ? 'work up to' : 'works'} ${size}`,
      share: differenceOf(change) / time.before,
      evidence:
        `In ${unit}, the work of ${uncapitalised(lanes[1].name)} went ${fromTo(change, formatDuration)}` +
        `${name && !name.isState ? `, mostly in ${wordFor(name)}` : ''}. Most lanes changed far less.`,
      name: name?.text,
    },
  ];
}

const countChanged = (change: Change): boolean =>
  change.isBeyondNoise && Math.abs(differenceOf(change)) > LEAST_COUNT_CHANGE * change.before;

/** A program that polls makes as many calls as it has time for, so only counts that all iterations share are compared. */
function callFindings(changes: Changes, told: (string | undefined)[]): ChangeFinding[] {
  const { before, after, names, unit } = changes;
  if (!isSameSize(changes) || before.names.length === 0 || after.names.length === 0) return [];
  const isOne = [before, after].some(({ stretch }) => stretch.loop?.only !== undefined);
  const unsteady = new Set(
    [...before.names, ...after.names].flatMap(({ text, calls }) => (calls.spread === 0 ? [] : [text])),
  );
  return names
    .filter(({ text, calls, category }) => {
      if (told.includes(text) || text === OTHER_NAMES.text || category === 'overhead' || !countChanged(calls))
        return false;
      // The edge of a single iteration may fall on either side of a call.
      if (isOne && Math.abs(differenceOf(calls)) < 1) return false;
      return hasSpread(before, after) ? calls.before === 0 || calls.after === 0 || !unsteady.has(text) : false;
    })
    .slice(0, MOST_OF_A_KIND)
    .map((name) => {
      const { calls, ns } = name;
      const what =
        calls.before === 0
          ? 'is new'
          : calls.after === 0
            ? 'is no longer called'
            : `is called ${calls.after > calls.before ? 'more' : 'less'} often`;
      const time = changes.time ? `, and their time ${fromTo(ns, formatDuration)}` : '';
      return {
        id: 'calls',
        title: `${wordFor(name)} ${what}`,
        share: 0,
        evidence: `In ${unit}, its calls on a lane went ${fromTo(calls, formatQuantity)}${time}.`,
        name: name.text,
      };
    });
}

function trafficFindings(changes: Changes): ChangeFinding[] {
  const { messages, bytes, matrix, unit, before, after } = changes;
  const found: ChangeFinding[] = [];
  const leading = [bytes, messages].find(countChanged);
  if (leading && isSameSize(changes)) {
    const noun = leading === bytes ? 'bytes' : 'messages';
    found.push({
      id: 'traffic',
      title: `The ranks send ${leading.after > leading.before ? 'more' : 'fewer'} ${noun} (${formatChange(leading)})`,
      share: 0,
      evidence: `In ${unit}, messages went ${fromTo(messages, formatQuantity)}, and their size in all ${fromTo(bytes, formatBytes)}.`,
    });
  }
  const [first, second] = matrix.messages;
  let [fresh, moved] = [0, 0];
  for (let pair = 0; pair < first.length; pair++) {
    if (first[pair] > 0 || second[pair] === 0) continue;
    fresh++;
    moved += second[pair] / messages.after;
  }
  // A few iterations of a task farm use only some of its pairs.
  const isSteady = [before, after].every((run) => !(run.messages.spread > 0) && run.stretch.loop?.only === undefined);
  if (before.ranks === after.ranks && messages.before > 0 && isSteady && moved > 2 * LEAST_COUNT_CHANGE) {
    found.push({
      id: 'partners',
      title: 'The ranks have other partners',
      share: 0,
      evidence: `${formatShare(moved)} of B's messages go between ${counted(fresh, 'pair')} that A does not use.`,
    });
  }
  return found;
}

/** The whole first, then its causes by size, then what only informs. */
export function findChanges(changes: Changes): ChangeFinding[] {
  const byName = nameFindings(changes);
  const isEffect = ({ name }: ChangeFinding) =>
    Number(changes.names.some(({ text, category }) => text === name && isWaiting(category)));
  const causes = [...laneFindings(changes), ...byName].sort(
    (a, b) => isEffect(a) - isEffect(b) || Math.abs(b.share) - Math.abs(a.share),
  );
  const told = byName.map(({ name }) => name);
  return [...timeFinding(changes), ...causes, ...callFindings(changes, told), ...trafficFindings(changes)];
}
