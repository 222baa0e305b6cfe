import type { SqlValue, TraceInfo } from '../../engine/api';
import { NONE } from '../../model/trace';
import { showRange } from '../state/navigation';
import { pointOut } from '../state/pointOut';
import type { Place } from './places';

const DIGITS = new Intl.NumberFormat('en', { maximumFractionDigits: 3 });
const SMALL = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** A cell as it is shown. A CSV file has all the digits. */
export function formatValue(value: SqlValue): string {
  if (typeof value !== 'number') return value ?? 'null';
  return (Math.abs(value) < 1 ? SMALL : DIGITS).format(value);
}

/** What is shown around an instant, as a share of the trace. */
const INSTANT_SHARE = 1e-4;

export function goToPlace(info: TraceInfo, { lane, startNs, endNs }: Place): void {
  const roomNs = startNs === endNs ? info.durationNs * INSTANT_SHARE : 0;
  showRange({ startNs: startNs - roomNs, endNs: endNs + roomNs }, 1);
  if (lane !== NONE) pointOut(info, lane, { startNs, endNs });
}
