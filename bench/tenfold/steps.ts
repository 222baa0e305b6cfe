/** The work that is measured on one trace. */
import { closeSync, openSync, readSync } from 'node:fs';
import { traceInfo } from '../../src/analysis/summary/traceInfo';
import { reportOn } from '../../src/cli/report';
import type { AnalysisName } from '../../src/engine/analyses';
import type { Engine, OpenTrace } from '../../src/engine/api';
import { findFiles } from '../../src/engine/host/node/findFiles';
import type { Trace } from '../../src/model/trace';
import { readTrace } from '../../src/testing/openHere';
import { analyse, requestsFor } from './requests';

export type Work = () => unknown;

/** With counters, fields and the timeline's indexes, as the page reads it. */
export const read = (path: string): Promise<Trace> => readTrace(path, { forTimeline: true });

function countLines(bytes: Uint8Array, length: number): number {
  let lines = 0;
  for (let at = 0; at < length; at++) if (bytes[at] === 10) lines++;
  return lines;
}

/** The least that a reader could do: it looks at each byte once. */
export function scan(path: string): number {
  const room = new Uint8Array(1 << 20);
  let lines = 0;
  for (const { file } of findFiles([path])) {
    const opened = openSync(file as string, 'r');
    for (let length = readSync(opened, room); length > 0; length = readSync(opened, room))
      lines += countLines(room, length);
    closeSync(opened);
  }
  return lines;
}

/** All keys, as text and as JSON, from answers that are known already: the analyses are steps of their own. */
async function reporting(trace: Trace): Promise<Work> {
  const answers = new Map<string, Promise<unknown>>();
  const engine = {
    analyse(_: number, name: AnalysisName, request: never) {
      const key = JSON.stringify([name, request], (field, value) => (field === 'boundariesNs' ? value?.length : value));
      if (!answers.has(key)) answers.set(key, analyse(trace, name, request));
      return answers.get(key);
    },
  } as Engine;
  const opened = { handle: 0, info: traceInfo(trace), run: '', runs: [''] } as OpenTrace;
  const work = async () => [await reportOn(engine, opened, { json: true }), await reportOn(engine, opened, {})];
  await work();
  return work;
}

/** By name, what prepares each step. It gives nothing if the trace cannot feed the step. */
export function stepsOn(trace: Trace): Record<string, () => Promise<Work | undefined>> {
  const analyses = Object.entries(requestsFor(trace)).map(([name, ask]) => {
    const prepare = async () => {
      const request = await ask();
      if (request === false || request === undefined) return undefined;
      return () => analyse(trace, name as AnalysisName, request as never);
    };
    return [name, prepare];
  });
  return { ...Object.fromEntries(analyses), report: () => reporting(trace) };
}
