const compact = (value: number): string =>
  value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });

let counts: Intl.NumberFormat | undefined;

/** Every digit, grouped: `12,345`. */
export function formatCount(count: number): string {
  counts ??= new Intl.NumberFormat('en');
  return counts.format(count);
}

/** Three digits and an SI prefix: `1.2 M`. */
export function formatQuantity(value: number): string {
  if (!Number.isFinite(value)) return '–';
  if (value !== 0 && Math.abs(value) < 0.001) return value.toExponential(2);
  return compact(value).replace(/[KMBT]$/, (prefix) => ` ${{ K: 'k', B: 'G' }[prefix] ?? prefix}`);
}

export function formatBytes(bytes: number): string {
  const text = formatQuantity(bytes);
  return text.includes(' ') ? `${text}B` : `${text} B`;
}

/** A fraction as a percentage. A small one is never rounded to nothing. */
export function formatShare(share: number): string {
  if (!Number.isFinite(share)) return '–';
  if (share > 0 && share < 0.001) return '<0.1%';
  return `${(share * 100).toFixed(share >= 0.0995 || share === 0 ? 0 : 1)}%`;
}

/** `1 rank`, `16 ranks`. */
export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
