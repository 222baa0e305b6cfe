import { groupLabel } from '../../model/naming';
import type { Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { listNames } from '../summary/traceInfo';
import { Meter, type TextTest, textTest, wholePattern } from './patterns';
import type { NamingRequest, ResolvedRules } from './results';

/** `NONE` for a name that no span has, as that of the time outside all spans. */
function* tracksOfNames({ names, batches }: Trace): Task<Int32Array> {
  const tracks = new Int32Array(names.length).fill(NONE);
  for (const batch of batches) {
    const list = listNames([batch]);
    for (let i = 0; i < list.length; i += 2) tracks[list[i]] = list[i + 1];
    yield 0;
  }
  return tracks;
}

/** Gives each name to the first rule that it fits. A rule that cannot be read is passed over. */
export function* resolveRules(trace: Trace, { rules }: NamingRequest): Task<ResolvedRules> {
  const meter = new Meter();
  const labels = rules.map(groupLabel);
  const tracks = yield* tracksOfNames(trace);
  const rests = new Set(trace.lanes.map(({ restName }) => restName));
  const ruleOf = new Int32Array(trace.names.length).fill(NONE);
  const outcomes: ResolvedRules['outcomes'] = [];
  for (const [rule, { pattern }] of rules.entries()) {
    let fits: TextTest;
    try {
      fits = textTest(wholePattern(pattern), true, meter);
    } catch (error) {
      outcomes.push((error as Error).message);
      continue;
    }
    const leader = labels[rule] === undefined ? rule : labels.indexOf(labels[rule]);
    let taken = 0;
    for (let name = 0; name < ruleOf.length && pattern.trim() !== ''; name++) {
      if (ruleOf[name] !== NONE || (tracks[name] === NONE && !rests.has(name))) continue;
      if (fits(trace.names[name].text)) {
        ruleOf[name] = leader;
        taken++;
      }
      if (meter.isSpent()) yield rule / rules.length;
    }
    outcomes.push(taken);
    yield rule / rules.length;
  }
  const firstOfGroup = new Map<string, number>();
  const shownAs = ruleOf.map((rule, name) => {
    if (rules[rule]?.action === 'hide') return NONE;
    if (labels[rule] === undefined) return name;
    const group = `${rule}/${tracks[name]}`;
    if (!firstOfGroup.has(group)) firstOfGroup.set(group, name);
    return firstOfGroup.get(group) as number;
  });
  const [hidesAny, groupsAny] = [shownAs.includes(NONE), shownAs.some((as, name) => as !== name && as !== NONE)];
  return { naming: { key: JSON.stringify(rules), shownAs, ruleOf, labels, hidesAny, groupsAny }, outcomes };
}
