/** Steps B and C together: which stretches to analyse, and the period of each. */
import { type TimeRange, totalNs } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import { findPeriod, heightOf, type PeriodReading, repeatingPart } from './period';
import type { Phases } from './phaseResult';
import { lengthNs, longest, overlap, within } from './ranges';
import type { Signal } from './signal';
import { busyRegions, JOINING_GAP } from './waveletRegions';

/** Step B is repeated with each of these gaps. The last makes one region of all that is busy. */
const JOINING_GAPS = [JOINING_GAP, 2 * JOINING_GAP, 4 * JOINING_GAP, 1];
const SAME_PERIOD = 0.05;
const AS_CLEAR = 0.95;

export interface ReadRegion extends TimeRange {
  analysed: TimeRange;
  reading: PeriodReading;
  /** The part of `analysed` that has the period, or all of it if there is none. */
  repeating: TimeRange;
}

const hasPeriod = ({ reading }: ReadRegion): boolean => reading.periodNs !== undefined;

function* readRegion(signal: Signal, range: TimeRange, usable: TimeRange[]): Task<ReadRegion> {
  const analysed = longest(within(usable, range)) ?? range;
  const reading = yield* findPeriod(signal, analysed);
  const repeating = reading.periodNs ? repeatingPart(signal, analysed, reading.periodNs) : analysed;
  return { ...range, analysed, reading, repeating };
}

/** Whether a wider region has the period of those inside it, as clearly and for longer, or has them as iterations. */
function supersedes(wide: ReadRegion, parts: ReadRegion[]): boolean {
  const { periodNs } = wide.reading;
  if (periodNs === undefined) return false;
  const periodic = parts.filter(hasPeriod);
  if (periodic.length > 2 && periodic.every((part) => lengthNs(part) < periodNs)) return true;
  const agrees = ({ reading }: ReadRegion): boolean =>
    Math.abs((reading.periodNs ?? 0) / periodNs - 1) <= SAME_PERIOD &&
    heightOf(wide.reading) >= AS_CLEAR * heightOf(reading);
  const isJoin = periodic.length > 1;
  const gainNs = lengthNs(wide.repeating) - totalNs(periodic.map(({ repeating }) => repeating));
  return periodic.every(agrees) && gainNs > (isJoin ? 0 : periodNs);
}

/** A widened region reaches into start-up and output, so it keeps only what repeats. */
function narrowed(region: ReadRegion): ReadRegion {
  const { startNs, endNs, analysed, repeating } = region;
  return {
    ...region,
    startNs: startNs < analysed.startNs ? startNs : repeating.startNs,
    endNs: endNs > analysed.endNs ? endNs : repeating.endNs,
    analysed: repeating,
  };
}

const inPlaceOfParts = (regions: ReadRegion[], wide: ReadRegion): ReadRegion[] =>
  [...regions.filter((region) => !overlap(region, wide)), wide].sort((a, b) => a.startNs - b.startNs);

/**
 * Reads the period of each busy region. A burst longer than the joining gap splits a loop of few, long iterations into
 * scraps, so wider gaps are tried too, and the whole scope if there is still no period.
 */
export function* readRegions(signal: Signal, wavelet: Phases['wavelet'], usable: TimeRange[]): Task<ReadRegion[]> {
  const known = new Map<string, ReadRegion>();
  function* read(range: TimeRange, done: number): Task<ReadRegion> {
    const key = `${range.startNs} ${range.endNs}`;
    const region = known.get(key) ?? (yield* stage(readRegion(signal, range, usable), done, done));
    known.set(key, region);
    return region;
  }

  let regions: ReadRegion[] = [];
  for (const [round, gap] of JOINING_GAPS.entries()) {
    for (const range of busyRegions(wavelet, gap)) {
      const region = yield* read(range, round / JOINING_GAPS.length);
      const parts = regions.filter((part) => overlap(part, range));
      if (round === 0) regions.push(region);
      else if (supersedes(region, parts)) regions = inPlaceOfParts(regions, narrowed(region));
    }
  }
  if (regions.some(hasPeriod)) return regions;
  const whole = yield* read({ startNs: wavelet.startNs, endNs: wavelet.endNs }, 1);
  if (hasPeriod(whole) || regions.length === 0) return [narrowed(whole)];
  // The plots of the stretch that came closest say best why there is no period.
  const closest = [...known.values()].reduce((a, b) => (heightOf(b.reading) > heightOf(a.reading) ? b : a));
  return inPlaceOfParts(regions, closest);
}
