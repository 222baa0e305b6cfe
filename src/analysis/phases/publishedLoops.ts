/** The published method, steps A to E, as `docs/phases.md` describes it. */
import { type Scope, scopeRanges, type TimeRange, totalNs } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { flushRanges } from './flushes';
import { findPeriod, type PeriodReading } from './period';
import type { PhaseRegion, Phases, PhasesRequest, Repetition } from './phaseResult';
import { closeGaps, hull, lengthNs, longest, within, without } from './ranges';
import { correlationPlot, spectrumPlot } from './regionPlots';
import { representativePart } from './representative';
import type { Signal } from './signal';
import { binCountFor, type PublishedSignals, publishedSignals } from './traceSignals';
import { busyRegions, haarDetails, JOINING_GAP } from './waveletRegions';

/** Flushes closer than this share of the scope disturb all that lies between them. */
const CLOSING_WIDTH = 0.001;
const MIN_INNER_BINS = 1 << 12;
/** Step B is repeated with each of these gaps. The last makes one region of all that is busy. */
const JOINING_GAPS = [JOINING_GAP, 2 * JOINING_GAP, 4 * JOINING_GAP, 1];

interface ReadRegion extends TimeRange {
  analysed: TimeRange;
  reading: PeriodReading;
}

/** Steps A to C of one scope. */
interface Survey extends PublishedSignals, Pick<Phases, 'perturbed' | 'wavelet'> {
  regions: ReadRegion[];
}

const hasPeriod = ({ reading }: ReadRegion): boolean => reading.periodNs !== undefined;

/**
 * Reads the period of each busy region. A burst longer than the joining gap splits a loop of few, long iterations into
 * scraps, so wider gaps are tried too: a wider region replaces those in it if it has a period and they have none.
 */
function* readRegions(signal: Signal, wavelet: Phases['wavelet'], usable: TimeRange[]): Task<ReadRegion[]> {
  const whole = { startNs: wavelet.startNs, endNs: wavelet.endNs };
  const rounds = [...JOINING_GAPS.map((gap) => busyRegions(wavelet, gap)), [whole]];
  const tried = new Map<string, ReadRegion>();
  let regions: ReadRegion[] = [];
  for (const [round, ranges] of rounds.entries()) {
    for (const range of ranges) {
      const isApart = (region: TimeRange): boolean => region.endNs <= range.startNs || region.startNs >= range.endNs;
      if (regions.some((region) => hasPeriod(region) && !isApart(region))) continue;
      const analysed = longest(within(usable, range)) ?? range;
      const key = `${range.startNs} ${range.endNs}`;
      const region = tried.get(key) ?? {
        ...range,
        analysed,
        reading: yield* stage(findPeriod(signal, analysed), round / rounds.length, round / rounds.length),
      };
      tried.set(key, region);
      const isLastResort = range === whole && regions.length === 0;
      if (round === 0 || hasPeriod(region) || isLastResort) regions = [...regions.filter(isApart), region];
    }
  }
  return regions.sort((a, b) => a.startNs - b.startNs);
}

function* survey(trace: Trace, { scope, signal }: PhasesRequest, binCount: number): Task<Survey> {
  const ranges = scopeRanges(trace, scope);
  const perturbed = closeGaps(flushRanges(trace, scope), CLOSING_WIDTH * totalNs(ranges));
  const signals = yield* stage(publishedSignals(trace, scope, signal, binCount), 0, 0.8);
  yield 0.8;
  const wavelet = haarDetails(signals.running);
  const usable = closeGaps(ranges, 0).flatMap((range) => without(range, perturbed));
  const regions = yield* stage(readRegions(signals.chosen, wavelet, usable), 0.8, 1);
  return { ...signals, perturbed, wavelet, regions };
}

/** The method gives a period and no boundaries, so these are the whole periods that fit, evenly spaced. */
function evenRepetition({ analysed, reading }: ReadRegion, periodNs: number): Repetition {
  // A region's edges are only as exact as the wavelet's cells, so a last period that nearly fits is counted.
  const count = Math.floor(lengthNs(analysed) / periodNs + 0.25);
  const boundary = (i: number): number => Math.min(analysed.endNs, analysed.startNs + i * periodNs);
  const boundariesNs = Float64Array.from({ length: count + 1 }, (_, i) => boundary(i));
  return { boundariesNs, periodNs, strength: reading.peak?.height ?? 0 };
}

/** Step E. One period gets signals of its own, as those of the whole scope may give it only a few bins. */
function* innerRepetitions(trace: Trace, request: PhasesRequest, period: TimeRange): Task<Repetition[]> {
  const scope: Scope = { ...request.scope, ranges: [period] };
  const { regions } = yield* survey(trace, { ...request, scope }, binCountFor(trace, scope, MIN_INNER_BINS));
  return regions.flatMap((region) => (region.reading.periodNs ? evenRepetition(region, region.reading.periodNs) : []));
}

function* describe(trace: Trace, request: PhasesRequest, found: Survey, region: ReadRegion): Task<PhaseRegion> {
  const { startNs, endNs, analysed, reading } = region;
  const { periodNs, hasHarmonics, verdict } = reading;
  const spectrum = spectrumPlot(found.chosen, analysed, periodNs);
  const described: PhaseRegion = { startNs, endNs, analysed, ...correlationPlot(reading), spectrum, verdict };
  yield 0;
  if (periodNs === undefined) return described;
  const isDuration = request.signal === 'duration' || request.signal === 'rootDuration';
  const representative = representativePart(
    found.chosen,
    isDuration ? found.chosen : found.running,
    analysed,
    periodNs,
  );
  const first = { startNs: representative.startNs, endNs: representative.startNs + periodNs };
  const inner = yield* innerRepetitions(trace, request, first);
  return { ...described, period: { ...evenRepetition(region, periodNs), hasHarmonics, representative, inner } };
}

export interface PublishedResult extends Pick<Phases, 'perturbed' | 'wavelet' | 'regions'> {
  signal: Signal;
}

/** `undefined` if the scope holds no time. */
export function* publishedMethod(trace: Trace, request: PhasesRequest): Task<PublishedResult | undefined> {
  if (!(lengthNs(hull(scopeRanges(trace, request.scope))) > 0)) return undefined;
  const found = yield* stage(survey(trace, request, binCountFor(trace, request.scope)), 0, 0.8);
  const regions: PhaseRegion[] = [];
  const done = (): number => 0.8 + (0.2 * regions.length) / found.regions.length;
  for (const region of found.regions) {
    regions.push(yield* stage(describe(trace, request, found, region), done(), done()));
  }
  return { signal: found.chosen, perturbed: found.perturbed, wavelet: found.wavelet, regions };
}

/** The regions of `phases`, without the cost of its scalogram. */
export function* publishedRegions(trace: Trace, request: PhasesRequest): Task<PhaseRegion[]> {
  return (yield* publishedMethod(trace, request))?.regions ?? [];
}
