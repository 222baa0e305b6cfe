import type { Lane } from '../../model/trace';

const severalHosts = new WeakMap<Lane[], boolean>();

/** `host/` if the trace is of several hosts, whose numbers for CPUs, threads and devices would collide; else nothing. */
export function hostPrefix(lanes: Lane[], lane: number): string {
  if (!severalHosts.has(lanes)) {
    severalHosts.set(lanes, new Set(lanes.filter(({ id }) => id !== undefined).map(({ clock }) => clock)).size > 1);
  }
  const { key } = lanes[lane];
  return severalHosts.get(lanes) ? key.slice(0, key.lastIndexOf('/') + 1) : '';
}

/** A CPU, thread or device, told apart from all others. */
export const systemLaneLabel = (lanes: Lane[], lane: number): string => hostPrefix(lanes, lane) + lanes[lane].name;
