import type { Engine, OpenTrace, Structure } from '../engine/api';
import { excerptWindow } from '../model/cut/excerptOf';
import type { Scope } from '../model/scope';
import type { EventDetail } from '../model/sink';
import { formatDuration } from '../model/time';
import { NO_TIME_AXIS } from '../model/traffic';
import { limitKeys } from './excerptKeys';
import { findInputs } from './inputs';
import { openWithin, type PartOptions } from './openWithin';
import { printAndExit, startEngine } from './process';
import { REPORT_KEYS, type ReportKey, SECTIONS } from './reportSections';
import { askedWindow, streamedWarning, windowKeys } from './streamedKeys';
import { progressLine } from './terminal';
import { type TrafficOptions, trafficRequest } from './trafficOptions';

export interface ReportOptions extends TrafficOptions, PartOptions {
  only?: ReportKey[];
  json?: boolean;
}

export function scopeOf({ from, to }: Pick<ReportOptions, 'from' | 'to'>, { info }: OpenTrace): Scope {
  if (from === undefined && to === undefined) return {};
  if (info.timeAxis === 'none') throw new Error(`${NO_TIME_AXIS}, so --from and --to do not apply.`);
  if (from !== undefined && from > 0 && from >= info.durationNs) {
    throw new Error(`--from is past the end of the trace, which lasts ${formatDuration(info.durationNs)}.`);
  }
  const range = { startNs: from ?? 0, endNs: to ?? info.durationNs };
  if (!info.excerpt) return { ranges: [range] };
  const { startNs, endNs } = excerptWindow(info, range);
  return { ranges: [{ startNs, endNs }] };
}

/** The keys that totals can feed. */
const TIMELESS_KEYS: ReportKey[] = ['summary', 'matrix', 'internalMatrix', 'traffic', 'findings', 'warnings'];

/** The keys that would take logical time for real. */
const REAL_TIME_KEYS: ReportKey[] = ['waits', 'criticalPath', 'efficiency'];

/** Keys that need time are left out if the trace has none, and a warning says so of those that were named. */
function withoutTimedKeys(trace: OpenTrace, asked: ReportKey[], wereNamed: boolean): [OpenTrace, ReportKey[]] {
  const { info } = trace;
  const isLogical = info.timeAxis === 'logical';
  const lacksTime = (key: ReportKey) => (isLogical ? REAL_TIME_KEYS.includes(key) : !TIMELESS_KEYS.includes(key));
  const timed = info.timeAxis === 'real' ? [] : asked.filter(lacksTime);
  const keys = asked.filter((key) => !timed.includes(key));
  if (timed.length === 0 || !wereNamed) return [trace, keys];
  const message = `${isLogical ? "This trace's time is logical" : NO_TIME_AXIS}, so it cannot give ${timed.join(', ')}.`;
  const diagnostics = [...info.diagnostics, { code: 'no-time-axis', count: timed.length, message, first: {} }];
  return [{ ...trace, info: { ...info, diagnostics } }, keys];
}

/** Reads no more of the trace than the keys need. */
async function openFor(engine: Engine, paths: string[], options: ReportOptions): Promise<OpenTrace> {
  const { only, align } = options;
  const window = askedWindow(options);
  const needsWindow = windowKeys(only ?? REPORT_KEYS, !window, options.communicator).length > 0;
  const asked = (only ?? REPORT_KEYS).map((key) => SECTIONS[key]);
  const withoutCounters = !asked.some(({ needsCounters }) => needsCounters);
  const needs = asked.map(({ needsEvents, needsFieldsOf }) =>
    align || (only && needsFieldsOf) ? 'fields' : needsEvents,
  );
  const detail = (['fields', 'times'] as const).find((each) => needs.includes(each)) ?? 'none';
  const open = (eventDetail: EventDetail) =>
    openWithin(engine, findInputs(paths).inputs, options, {
      withoutCounters,
      eventDetail,
      window: needsWindow ? window : 'none',
      loopsIn: window,
    });
  const trace = await open(detail);
  if (detail === 'fields' || !asked.some(({ needsFieldsOf }) => needsFieldsOf?.(trace.info)))
    return align ? engine.align(trace) : trace;
  engine.close(trace.handle);
  return open('fields');
}

export async function reportOn(engine: Engine, opened: OpenTrace, options: ReportOptions): Promise<string> {
  const { only, method, run } = options;
  // What a streamed run can feed does not depend on its window.
  const runEvents = opened.streamed && opened.info.excerpt?.digest.counts[4];
  const feeding = runEvents ? { ...opened.info, counts: { ...opened.info.counts, events: runEvents } } : opened.info;
  const asked = REPORT_KEYS.filter(
    (key) =>
      key === 'warnings' ||
      (key === (opened.streamed ? 'streamed' : 'excerpt') && opened.info.excerpt) ||
      (only?.includes(key) ?? SECTIONS[key].applies(feeding)),
  );
  if (opened.info.excerpt && !opened.streamed && (options.align || method)) {
    throw new Error(`${options.align ? '--align' : '--method'} takes the whole trace, and this is an excerpt.`);
  }
  const [timed, possible] = withoutTimedKeys(opened, asked, only !== undefined);
  const { keys, limits } = limitKeys(timed.info, possible);
  const { streamed } = timed;
  const isWhole = !askedWindow(options);
  const ofWindow = windowKeys(keys, isWhole, options.communicator);
  const refused = possible.filter((key) => !keys.includes(key));
  const diagnostics = [...streamedWarning(timed, isWhole ? ofWindow : [], refused), ...timed.info.diagnostics];
  const trace = { ...timed, info: { ...timed.info, diagnostics } };
  const scope = streamed && ofWindow.length === 0 ? {} : scopeOf(options, trace);
  let found: Promise<Structure> | undefined = streamed && Promise.resolve(streamed.structure);
  const structure = () => (found ??= engine.analyse(trace.handle, 'structure', { scope, method }));
  const traffic = await trafficRequest(engine, trace, scope, options);
  const subject = {
    engine,
    trace,
    scope,
    traffic,
    structure,
    limits,
    runWasChosen: run !== undefined,
    whole: isWhole ? streamed : undefined,
    windowKeys: ofWindow,
  };
  const sections = await Promise.all(keys.map((key) => SECTIONS[key].compute(subject)));
  return options.json
    ? JSON.stringify(Object.fromEntries(keys.map((key, i) => [key, sections[i].json])))
    : sections
        .map(({ lines }) => lines().join('\n'))
        .filter(Boolean)
        .join('\n\n');
}

export async function report(paths: string[], options: ReportOptions): Promise<void> {
  const engine = startEngine();
  let output: string;
  try {
    output = await reportOn(engine, await openFor(engine, paths, options), options);
  } finally {
    progressLine.clear();
  }
  printAndExit(output);
}
