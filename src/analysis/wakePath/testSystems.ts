/** For tests: a simulated system, as a reader gives it. */
import type { Trace } from '../../model/trace';
import { readTrace } from '../../testing/openHere';
import { simulate } from '../../testing/system/simulate';
import type { Workload } from '../../testing/system/workload';
import { type FtraceOptions, ftraceText } from '../../testing/system/writeFtrace';

export const simulatedTrace = (workload: Workload, options?: FtraceOptions): Promise<Trace> =>
  readTrace({ 'trace.txt': ftraceText(simulate({ noise: 0, ...workload }), options) });

/** The first lane whose name starts so. */
export const laneNamed = ({ lanes }: Trace, start: string): number =>
  lanes.findIndex(({ name }) => name.startsWith(start));
