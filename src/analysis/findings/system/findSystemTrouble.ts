import { stage, type Task } from '../../../model/task';
import { focusOf } from '../../system/focus';
import type { Inquiry } from '../finder';
import type { Finding } from '../finding';
import { findCpuTrouble } from './cpuTrouble';
import { findLostEvents } from './lostEvents';
import { findSlowCalls } from './slowCalls';
import { findSlowDisks } from './slowDisk';

export function* findSystemTrouble(inquiry: Inquiry): Task<Finding[]> {
  const { trace, ranges, chosenLanes, runNs } = inquiry;
  if (runNs === 0) return [];
  const lost = findLostEvents(inquiry);
  if (trace.timeAxis !== 'real' || !trace.tracks.some(({ role }) => role)) return lost;
  const focus = focusOf(trace, { ranges, lanes: chosenLanes });
  const cpus = yield* stage(findCpuTrouble(inquiry, focus), 0, 0.6);
  const disks = yield* stage(findSlowDisks(inquiry, focus), 0.6, 0.8);
  const calls = yield* stage(findSlowCalls(inquiry, focus, disks.delays), 0.8, 1);
  return [...lost, ...cpus, ...disks.findings, ...calls];
}
