/** A trace past the memory budget: one pass surveys the whole run, and one more opens a window of it as an excerpt. */
import { packLoop } from '../../analysis/digest/loops';
import { packOverview } from '../../analysis/digest/overview';
import { packRange } from '../../analysis/digest/ranges';
import { findStructure } from '../../analysis/loops/findStructure';
import type { Loop } from '../../analysis/loops/structure';
import { within } from '../../analysis/phases/ranges';
import { shares } from '../../analysis/shares/shares';
import { Survey, type Surveyed } from '../../analysis/survey/survey';
import { countsEachRank } from '../../analysis/traffic/collectiveSizes';
import type { Plan } from '../../formats/reader';
import { builderOf } from '../../model/build/stream/outline';
import { WindowKeeper, WindowTooLarge } from '../../model/build/stream/windowKeeper';
import type { PartRecords } from '../../model/build/tableSink';
import type { TraceBuilder } from '../../model/build/traceBuilder';
import { excerptOf, excerptWindow } from '../../model/cut/excerptOf';
import type { FaultLog } from '../../model/diagnostics';
import type { Digest } from '../../model/excerpt';
import { formatBytes } from '../../model/quantities';
import { scopeRanges, type TimeRange } from '../../model/scope';
import { formatDuration } from '../../model/time';
import type { Trace } from '../../model/trace';
import { type BuildContext, type Built, buildLanes, readParts } from '../buildTrace';
import { runInSlices, unlessAborted } from '../jobs';
import type { LoadContext, Loaded, LoadOptions, Progress } from '../load';
import { joinWork, nowMs, WorkLog } from '../workLog';
import { pastBudget, RAISE_BUDGET } from './budget';
import type { Stream, Streamed, StreamOptions } from './results';

type Context = Omit<BuildContext, 'onProgress'> & StreamOptions & Pick<LoadContext, 'onProgress'>;
type Opened = Built & { stream: Stream; streamed: Streamed };

/** The share of the budget for the records that a pass keeps. Building and searching them takes several times more. */
const KEPT_SHARE = 1 / 8;
/** Where no loop says what to open, a window is this share of the longest. */
const SHARE_WITHOUT_LOOP = 1 / 8;
const MOST_BOUNDARIES = 100_000;
const OVERVIEW_COLUMNS = 2048;
const TRIES = 4;

const lengthOf = ({ startNs, endNs }: TimeRange): number => endNs - startNs;

const during = (stage: Progress['stage'], context: Context): BuildContext => ({
  ...context,
  onProgress: ({ fraction }) => context.onProgress({ stage, fraction }),
});

async function build(builder: TraceBuilder, context: Context): Promise<Trace> {
  return (await buildLanes(builder, [], { ...context, shared: false, forTimeline: false, onProgress: () => {} })).trace;
}

/** The spans of a representative part were counted on the sample. */
const scaled = (loop: Loop, factor: number): Loop => ({
  ...loop,
  representative: { ...loop.representative, spans: Math.round(loop.representative.spans * factor) },
  inner: loop.inner.map((inner) => scaled(inner, factor)),
});

async function sampleLoops(survey: Survey, { outline, summary, flushes, counts }: Surveyed, context: Context) {
  const { sample } = survey;
  const takeLogs = (lane: number) =>
    sample.logs.splice(lane, 1, undefined).flatMap((log) => (log ? [log, outline.late.spansOf(lane)] : []));
  const trace = await build(builderOf(outline, takeLogs), context);
  const lanes = sample.inSearchOrder(outline.layout.lanes);
  const asked = context.loopsIn ?? { startNs: 0, endNs: trace.durationNs };
  const endNs = Math.min(asked.endNs, trace.durationNs, (sample.fullFromNs ?? Infinity) - outline.extent.startNs);
  const range = { startNs: Math.min(asked.startNs, endNs), endNs };
  const request = { scope: { lanes, ranges: [range] }, method: context.loopMethod };
  const found = await runInSlices(findStructure(trace, request, within(flushes, range)), context.signal);
  const loops = found.loops.map((loop) => scaled(loop, summary.spans / (survey.spansOf(lanes) || 1)));
  // Which event type stands for the activity of a trace without calls or states is known only at its end.
  const hasActivity = outline.dictionary.tracks.items.some(({ kind }) => kind !== 'values');
  return {
    shares: hasActivity ? undefined : await runInSlices(shares(trace, { scope: { lanes } }), context.signal),
    structure: { ...found, loops },
    matrix: survey.matrix(trace),
    eachRank: counts[2] > 0 && countsEachRank(trace),
    isLoopSearchCut: endNs < Math.min(asked.endNs, trace.durationNs),
    sampledLanes: lanes.toSorted((a, b) => a - b),
    ...(lengthOf(range) < trace.durationNs && { loopsIn: range }),
  };
}

function digestOf({ surveyed, whole: { structure, loopsIn, eachRank } }: Stream, range: TimeRange): Digest {
  const { loops, reason } = structure;
  return {
    v: 1,
    counts: surveyed.counts,
    ...packOverview(surveyed.shares, OVERVIEW_COLUMNS),
    loops: loops.map((loop) => packLoop(loop, range, Math.ceil(MOST_BOUNDARIES / loops.length))),
    ...(loopsIn && { within: packRange(loopsIn) }),
    ...(reason && { reason }),
    findings: [],
    ...(eachRank && { eachRank }),
    streamed: true,
  };
}

function mainLoop({ structure: { loops } }: Streamed, number = 0): Loop | undefined {
  return loops[number - 1] ?? loops.toSorted((a, b) => lengthOf(b) - lengthOf(a))[0];
}

function defaultWindow(whole: Streamed, loop?: number): TimeRange {
  const { longestWindowNs, summary } = whole;
  const part = mainLoop(whole, loop)?.representative;
  if (part) return { startNs: part.startNs, endNs: Math.min(part.endNs, part.startNs + longestWindowNs) };
  const startNs = Math.floor(summary.durationNs / 2);
  return { startNs, endNs: startNs + Math.ceil(SHARE_WITHOUT_LOOP * longestWindowNs) };
}

function marginOf(whole: Streamed, range: TimeRange): number {
  const usualNs = Math.max(mainLoop(whole)?.periodNs ?? 0, whole.longestWindowNs / 32);
  return Math.max(lengthOf(range) / 8, Math.min(whole.longestWindowNs / 8, usualNs));
}

function tooLarge({ memoryBytes, longestWindowNs }: Streamed, range: TimeRange, byChannels = false): Error {
  const budget = `the memory budget of ${formatBytes(memoryBytes)}`;
  if (byChannels)
    return new Error(
      `The trace has too many message tags to match within ${budget}. To open a window, ${RAISE_BUDGET}.`,
    );
  const fitting = formatDuration(Math.min(longestWindowNs, lengthOf(range) / 2));
  return new Error(
    `A window of ${formatDuration(lengthOf(range))} does not fit ${budget}. Choose one of about ${fitting} or less, or ${RAISE_BUDGET}.`,
  );
}

/** Makes the survey that shares a pass with the window. It is asked again if the pass must be. */
type Recount = () => Survey;

async function readWindow(
  { plan, surveyed, whole }: Stream,
  kept: TimeRange,
  context: Context,
  survey?: Survey,
): Promise<Trace> {
  const keeper = new WindowKeeper(surveyed.outline, kept, KEPT_SHARE * whole.memoryBytes);
  const addPart = (part: PartRecords) => {
    survey?.addPart(part);
    keeper.addPart(part);
  };
  await readParts(plan, { addPart }, during('windowing', context));
  return keeper.trim(await build(keeper.builder(), context));
}

/** A trace of the records around `range`. */
interface Kept {
  trace: Trace;
  range?: TimeRange;
}

async function readWanted(stream: Stream, context: Context, recount?: Recount): Promise<Kept> {
  const { window } = context;
  const { plan, whole, surveyed } = stream;
  const run = { durationNs: whole.summary.durationNs };
  if (window === 'none') {
    if (recount) await readParts(plan, recount(), during('surveying', context));
    const empty = builderOf(surveyed.outline, () => []);
    return { trace: await build(empty, context) };
  }
  const wanted = window ?? defaultWindow(whole, context.loop);
  // A cut starts on a whole nanosecond.
  let range: TimeRange = excerptWindow(run, { startNs: Math.floor(wanted.startNs), endNs: wanted.endNs });
  // The run may be sparser here than on average, but hardly so much.
  if (lengthOf(range) > 8 * whole.longestWindowNs) throw tooLarge(whole, range);
  let marginNs = context.marginNs ?? marginOf(whole, range);
  for (let tries = 1; ; tries++) {
    try {
      const kept = { startNs: range.startNs - marginNs, endNs: range.endNs + marginNs };
      return { trace: await readWindow(stream, kept, context, recount?.()), range };
    } catch (error) {
      if (!(error instanceof WindowTooLarge)) throw error;
      if (window || error.byChannels || tries === TRIES) throw tooLarge(whole, range, error.byChannels);
      [range] = scopeRanges(run, { ranges: [{ ...range, endNs: range.startNs + Math.ceil(lengthOf(range) / 8) }] });
      marginNs /= 8;
    }
  }
}

async function asExcerpt(stream: Stream, { trace, range }: Kept, { signal }: Context): Promise<Opened> {
  const { whole, surveyed, diagnostics } = stream;
  const nothing = { startNs: 0, endNs: 0 };
  const excerpt = range
    ? await runInSlices(excerptOf(trace, { range }, digestOf(stream, range)), signal)
    : { ...trace, excerpt: { ...nothing, leftOut: [], digest: digestOf(stream, nothing) } };
  // An excerpt has only the names that it uses, and the profile needs those of the whole run.
  const names = [...excerpt.names];
  const numbers = new Map(names.map((name, number) => [name, number]));
  const profile = whole.profile.map((row) => {
    const name = surveyed.outline.dictionary.names.items[row.name];
    return { ...row, name: numbers.get(name) ?? names.push(name) - 1 };
  });
  return { trace: { ...excerpt, names, diagnostics }, tiles: [], stream, streamed: { ...whole, profile } };
}

export async function streamTrace(
  plan: Plan<unknown, unknown>,
  faults: FaultLog,
  neededBytes: number,
  context: Context,
): Promise<Opened> {
  const { memoryBytes = neededBytes } = context;
  const refuse = (why: string) =>
    new Error(
      `${pastBudget(plan.layout.title, neededBytes, memoryBytes)}, and it cannot be streamed: ${why}. To open it, ${RAISE_BUDGET}.`,
    );
  const keptBytes = KEPT_SHARE * memoryBytes;
  const survey = new Survey(plan.layout, faults, keptBytes, refuse);
  await readParts(plan, survey, during('surveying', context));
  const surveyed = survey.finish();
  const { shares: own, ...sampled } = await sampleLoops(survey, surveyed, context);
  // With its margins a window is a quarter longer, and the run is not even.
  const fitting = Math.min(1, (0.7 * keptBytes) / surveyed.recordBytes);
  const longestWindowNs = Math.max(1, fitting * surveyed.summary.durationNs);
  const streamOf = ({ summary, profile, shares, ...rest }: Surveyed): Stream => ({
    plan,
    surveyed: { ...rest, summary, profile, shares: own ?? shares },
    whole: { memoryBytes, neededBytes, summary, profile, longestWindowNs, ...sampled },
    diagnostics: faults.diagnostics(),
  });
  const [first, recounts] = [streamOf(surveyed), [] as Survey[]];
  const recount = () => recounts[recounts.push(survey.again()) - 1];
  const kept = await readWanted(first, context, survey.isProvisional ? recount : undefined);
  const exact = recounts.at(-1)?.finish();
  return asExcerpt(exact ? streamOf(exact) : first, kept, context);
}

/** Another window of a trace that was surveyed before. */
export async function loadWindow(
  { stream, run, runs, title }: Pick<Loaded, 'run' | 'runs'> & { stream: Stream; title: string },
  options: LoadOptions,
  context: LoadContext,
): Promise<Loaded> {
  const [log, sinceMs] = [new WorkLog(), nowMs()];
  const reading = { ...context, ...options, log };
  const opened = await asExcerpt(stream, await readWanted(stream, reading), reading);
  const done = await unlessAborted(
    context.pool.tellAll((worker) => worker.takeLog()),
    context.signal,
  );
  return { ...opened, trace: { ...opened.trace, title }, run, runs, work: joinWork(sinceMs, log.items, done) };
}
