/** An event as it is shown. */
import { type EventField, NONE, type Trace } from '../../model/trace';
import type { EventDetails } from './results';
import type { Source } from './sources';
import { threadOf, threadsOfHost } from './threads';

const PREFIXES = { 2: '0b', 8: '0o', 10: '', 16: '0x' };

function formatDigits({ base, wraps }: EventField, value: number): string {
  if (!Number.isInteger(value) || (!base && !wraps)) return String(value);
  const whole = wraps ? BigInt.asUintN(64, BigInt(value)) : BigInt(value);
  const digits = `${PREFIXES[base ?? 10]}${(whole < 0n ? -whole : whole).toString(base)}`;
  return whole < 0n ? `-${digits}` : digits;
}

/** The number that a stored one stands for, as near as a float64 comes. */
export const unwrapped = ({ wraps }: EventField, value: number): number =>
  wraps && value < 0 ? value + 2 ** 64 : value;

/** A label's bounds may be given as the values are stored, or as what those stand for. */
const isWithin = (field: EventField, value: number, least: number, most: number): boolean =>
  (least <= value && value <= most) || (least <= unwrapped(field, value) && unwrapped(field, value) <= most);

export function formatNumber(field: EventField, value: number): string {
  const digits = formatDigits(field, value);
  const labels = field.labels?.filter(([least, most]) => isWithin(field, value, least, most)) ?? [];
  return labels.length > 0 ? `${labels.map(([, , label]) => label).join(' | ')} (${digits})` : digits;
}

export function describeEvent(trace: Trace, source: Source, row: number): EventDetails {
  const { lane, declared, timeNs, positions } = source;
  const values = source.fields.map((column) => column[row]);
  const hasDigits = (value: number) =>
    declared.fields.some(({ type }, column) => type === 'text' && Number(trace.texts[values[column]]) === value);
  const fields = declared.fields.flatMap((field, column) => {
    const { name, type, role } = field;
    const value = values[column];
    if (role === 'position' || (role === 'thread' && value >= 0) || Number.isNaN(value)) return [];
    if (type === 'text') return value === NONE ? [] : [{ name, value: trace.texts[value] }];
    // A reader that has had to round a number gives its digits in a text field.
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER && hasDigits(value)) return [];
    return [{ name, value: formatNumber(field, value) }];
  });
  const event: EventDetails = { name: declared.name, timeNs: timeNs[row], lane, fields };
  const tid = threadOf(trace, source, row);
  if (tid >= 0) event.thread = { tid, lane: threadsOfHost(trace, trace.lanes[lane].clock).get(tid) ?? NONE };
  if (positions && positions[row] >= 0) event.position = positions[row];
  return event;
}
