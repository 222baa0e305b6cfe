const UNITS = [
  { name: 'ns', ns: 1 },
  { name: 'µs', ns: 1e3 },
  { name: 'ms', ns: 1e6 },
  { name: 's', ns: 1e9 },
] as const;

const HOUR = { name: 'h', ns: 3600e9 };
/** Sums over many ranks come to this, and six digits of seconds fit no column. */
const LEAST_IN_HOURS_NS = 99_999.5e9;

const unitFor = (ns: number) => UNITS.findLast((unit) => Math.abs(ns) >= unit.ns * 0.9995) ?? UNITS[0];

/** Three significant digits in the unit that suits: `12.4 ms`. */
export function formatDuration(ns: number): string {
  if (!Number.isFinite(ns)) return '–';
  if (ns === 0) return '0';
  const unit = Math.abs(ns) >= LEAST_IN_HOURS_NS ? HOUR : unitFor(ns);
  const value = ns / unit.ns;
  const whole = Math.abs(value) >= 99.95 || (unit.ns === 1 && Number.isInteger(value));
  return `${whole ? Math.round(value).toLocaleString('en') : value.toPrecision(3)} ${unit.name}`;
}

/** A moment, with the digits needed to tell it from one `stepNs` away: `1.476 020 s`. */
export function formatInstant(ns: number, stepNs = 1): string {
  if (!Number.isFinite(ns)) return '–';
  if (ns === 0) return '0';
  const unit = unitFor(ns);
  const decimals = Math.max(0, Math.min(12, Math.ceil(Math.log10(unit.ns / stepNs) - 1e-9)));
  const [whole, fraction = ''] = (ns / unit.ns).toFixed(decimals).split('.');
  const digits = fraction.replace(/0+$/, '').replace(/(\d{3})(?=\d)/g, '$1\u202f');
  return `${whole}${digits && '.'}${digits} ${unit.name}`;
}

/** A logical time axis counts in these. They order what happens, and measure nothing. */
export const TICK_NS = 1000;

function formatTicks(ns: number, maximumFractionDigits: number): string {
  if (!Number.isFinite(ns)) return '–';
  const text = (ns / TICK_NS).toLocaleString('en', { maximumFractionDigits });
  return text === '0' ? text : `${text} ${text === '1' ? 'tick' : 'ticks'}`;
}

const tickDecimals = (stepNs: number): number =>
  Math.max(0, Math.min(6, Math.ceil(Math.log10(TICK_NS / stepNs) - 1e-9)));

const REAL_WORDING = { formatDuration, formatInstant };

const LOGICAL_WORDING: typeof REAL_WORDING = {
  formatDuration: (ns) => formatTicks(ns, tickDecimals(Math.abs(ns) / 100)),
  formatInstant: (ns, stepNs = 1) => formatTicks(ns, tickDecimals(stepNs)),
};

/** How the times of a trace are written. */
export const timeWording = ({ timeAxis }: { timeAxis?: string }): typeof REAL_WORDING =>
  timeAxis === 'logical' ? LOGICAL_WORDING : REAL_WORDING;

const NS_PER_UNIT: Record<string, number> = { ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9, min: 6e10, h: 3.6e12 };

/** Reads a time with its unit, such as `1.5s` or `200 ms`. */
export function parseTime(text: string): number | undefined {
  const [, number, unit] = /^\s*(\d+(?:\.\d*)?(?:e[+-]?\d+)?|\.\d+)\s*([a-zµμ]+)\s*$/.exec(text.toLowerCase()) ?? [];
  if (!Object.hasOwn(NS_PER_UNIT, unit)) return undefined;
  const ns = Number(number) * NS_PER_UNIT[unit];
  if (!Number.isFinite(ns)) return undefined;
  // 1.1 × 1e9 is not whole in floating point, but was meant to be.
  return Math.abs(ns - Math.round(ns)) < 1e-4 ? Math.round(ns) : ns;
}
