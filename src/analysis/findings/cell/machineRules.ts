import { counted, formatCount, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { sumOf } from '../../cell/measures';
import { laneNames } from '../wording';
import { type Rule, settingsFor, viewOf } from './rule';

export const imbalance: Rule = ({ time, runs, timebaseHz }, trace, measure) => {
  // A kernel's log shows how long an SPE is held, but not how much of that is work.
  if (timebaseHz === undefined) return undefined;
  const used = time.spes.filter(({ runs }) => runs > 0).sort((a, b) => b.ns.compute - a.ns.compute);
  const [busiest, idlest] = [used[0], used[used.length - 1]];
  const window = { startNs: runs[0].startNs, endNs: runs.reduce((ns, { endNs }) => Math.max(ns, endNs), 0) };
  return {
    title: 'Work is spread unevenly over the SPEs',
    share: measure,
    evidence: `${laneNames(trace, [busiest.lane])} computes for ${formatDuration(busiest.ns.compute)} and ${laneNames(trace, [idlest.lane])} for ${formatDuration(idlest.ns.compute)}; the mean of ${counted(used.length, 'SPE')} is ${formatDuration(sumOf(used, 'compute') / used.length)}.`,
    advice: 'Cut the work into smaller tasks, and let each SPE take the next from a shared queue.',
    view: {
      label: 'Show the busiest and the idlest',
      window,
      lanes: [busiest.lane, idlest.lane],
      panel: 'cell',
      settings: settingsFor('time', 'physical'),
    },
  };
};

export const oversubscription: Rule = ({ mostContextsAtOnce, spes, switchedOut, runs }, trace, measure) => {
  if (mostContextsAtOnce <= spes) return undefined;
  return {
    title: 'More contexts run than there are SPEs',
    share: measure,
    evidence: `Up to ${formatCount(mostContextsAtOnce)} contexts share ${counted(spes, 'SPE')}, in ${counted(runs.length, 'run')}. They have no SPE for ${formatShare(measure)} of their time in spe_context_run, and every switch saves and restores a local store.`,
    advice: 'Run one context on each SPE, and pass it task after task.',
    view: switchedOut.longest
      ? viewOf(trace, 'Show the longest wait for an SPE', 'time', switchedOut.longest)
      : viewOf(trace, 'Show the first run', 'runs', runs[0]),
  };
};

export const startupCost: Rule = ({ calls, time }, trace, measure) => {
  const setups = calls.filter(({ kind }) => kind === 'setup');
  const [{ name, longest } = { name: '', longest: undefined }] = setups;
  if (!longest) return undefined;
  const setupNs = sumOf(time.threads, 'setup');
  const count = setups.reduce((sum, row) => sum + row.count, 0);
  return {
    title: 'Setting up contexts takes much of the run',
    share: Math.min(1, measure),
    evidence: `${counted(count, 'call')} that create, load and destroy contexts take ${formatDuration(setupNs)}; the largest part is ${name}.`,
    advice: 'Create and load each context once, and reuse it for all the work.',
    view: viewOf(trace, `Show the longest ${name}`, 'waits', longest, setupNs),
  };
};
