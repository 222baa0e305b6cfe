import type { LoopMethod, OpenTrace, Structure } from '../engine/api';
import { findFiles } from '../engine/host/node/index';
import type { Scope } from '../model/scope';
import { formatDuration } from '../model/time';
import { printAndExit, startEngine } from './process';
import { REPORT_KEYS, type ReportKey, SECTIONS } from './reportSections';
import { progressLine } from './terminal';

export interface ReportOptions {
  only?: ReportKey[];
  from?: number;
  to?: number;
  method?: LoopMethod;
  run?: string;
  workers?: number;
  json?: boolean;
}

function scopeOf({ from, to }: ReportOptions, { info }: OpenTrace): Scope {
  if (from === undefined && to === undefined) return {};
  if (from !== undefined && from > 0 && from >= info.durationNs) {
    throw new Error(`--from is past the end of the trace, which lasts ${formatDuration(info.durationNs)}.`);
  }
  return { ranges: [{ startNs: from ?? 0, endNs: to ?? info.durationNs }] };
}

export async function report(paths: string[], options: ReportOptions): Promise<void> {
  const { only, method, run, workers } = options;
  const engine = startEngine();
  const asked = (only ?? REPORT_KEYS).map((key) => SECTIONS[key]);
  const withoutCounters = !asked.some(({ needsCounters }) => needsCounters);
  const needs = asked.map(({ needsEvents }) => needsEvents);
  const eventDetail = (['fields', 'times'] as const).find((detail) => needs.includes(detail)) ?? 'none';
  let output: string;
  try {
    const trace = await engine.open(findFiles(paths), {
      run,
      workers,
      withoutCounters,
      eventDetail,
      onProgress: progressLine.show,
    });
    const scope = scopeOf(options, trace);
    let found: Promise<Structure> | undefined;
    const structure = () => (found ??= engine.analyse(trace.handle, 'structure', { scope, method }));
    const subject = { engine, trace, scope, structure, runWasChosen: run !== undefined };
    const keys = REPORT_KEYS.filter(
      (key) => key === 'warnings' || (only?.includes(key) ?? SECTIONS[key].applies(trace.info)),
    );
    const sections = await Promise.all(keys.map((key) => SECTIONS[key].compute(subject)));
    output = options.json
      ? JSON.stringify(Object.fromEntries(keys.map((key, i) => [key, sections[i].json])))
      : sections
          .map(({ lines }) => lines().join('\n'))
          .filter(Boolean)
          .join('\n\n');
  } finally {
    progressLine.clear();
  }
  printAndExit(output);
}
