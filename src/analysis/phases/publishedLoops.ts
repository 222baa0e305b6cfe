/** The published method, steps A to E, as `docs/phases.md` describes it. */
import { type Scope, scopeRanges, type TimeRange, totalNs } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { flushRanges } from './flushes';
import { heightOf } from './period';
import type { PhaseRegion, Phases, PhasesRequest, Repetition } from './phaseResult';
import { closeGaps, hull, lengthNs, without } from './ranges';
import { correlationPlot, spectrumPlot } from './regionPlots';
import { type ReadRegion, readRegions } from './regions';
import { representativePart } from './representative';
import type { Signal } from './signal';
import { binCountFor, type PublishedSignals, publishedSignals } from './traceSignals';
import { haarDetails } from './waveletRegions';

/** Flushes closer than this share of the scope disturb all that lies between them. */
const CLOSING_WIDTH = 0.001;
const MIN_INNER_BINS = 1 << 12;

/** Steps A to C of one scope. */
interface Survey extends PublishedSignals, Pick<Phases, 'perturbed' | 'wavelet'> {
  regions: ReadRegion[];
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
function evenRepetition({ repeating, reading }: ReadRegion, periodNs: number): Repetition {
  // A region's edges are only as exact as the wavelet's cells, so a last period that nearly fits is counted.
  const count = Math.floor(lengthNs(repeating) / periodNs + 0.25);
  const boundary = (i: number): number => Math.min(repeating.endNs, repeating.startNs + i * periodNs);
  const boundariesNs = Float64Array.from({ length: count + 1 }, (_, i) => boundary(i));
  return { boundariesNs, periodNs, strength: heightOf(reading) };
}

/** Step E. One period gets signals of its own, as those of the whole scope may give it only a few bins. */
function* innerRepetitions(trace: Trace, request: PhasesRequest, period: TimeRange): Task<Repetition[]> {
  const scope: Scope = { ...request.scope, ranges: [period] };
  const { regions } = yield* survey(trace, { ...request, scope }, binCountFor(trace, scope, MIN_INNER_BINS));
  return regions.flatMap((region) => (region.reading.periodNs ? evenRepetition(region, region.reading.periodNs) : []));
}

function* describe(trace: Trace, request: PhasesRequest, found: Survey, region: ReadRegion): Task<PhaseRegion> {
  const { startNs, endNs, analysed, reading, repeating } = region;
  const { periodNs, hasHarmonics, verdict } = reading;
  const spectrum = spectrumPlot(found.chosen, analysed, periodNs);
  const described: PhaseRegion = { startNs, endNs, analysed, ...correlationPlot(reading), spectrum, verdict };
  yield 0;
  if (periodNs === undefined) return described;
  const isDuration = request.signal === 'duration' || request.signal === 'rootDuration';
  const representative = representativePart(
    found.chosen,
    isDuration ? found.chosen : found.running,
    repeating,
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
