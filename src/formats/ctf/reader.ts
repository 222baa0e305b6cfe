import type { Reader } from '../reader';
import type { CtfContext, CtfPart } from './part';
import { readPart } from './partReader';
import { explainStrays, findTraces } from './traceFiles';

export const ctf: Reader<CtfContext, CtfPart> = {
  id: 'ctf',

  async findRuns(sources) {
    const traces = findTraces(sources);
    return traces.length === 0 ? [] : (await import('./plan/runs')).runsOf(traces, sources);
  },

  explainStrays,
  read: readPart,
};
