/** Tests of many rows at once. They work on columns and on masks of one bit a row, so no row costs a call. */

/** Sets the bit of each of rows `from` to `to` that passes, counting from `from`. It clears none. */
type Marker = (from: number, to: number, mask: Uint32Array) => void;

/** A boolean where all rows of a source fare alike. */
export type Test = boolean | Marker;

/** Both ends are in it. */
export type Interval = [least: number, most: number];

export function not(test: Test): Test {
  if (typeof test === 'boolean') return !test;
  return (from, to, mask) => {
    const passed = new Uint32Array(mask.length);
    test(from, to, passed);
    for (let word = 0; word < mask.length; word++) mask[word] |= ~passed[word];
  };
}

export function any(tests: Test[]): Test {
  if (tests.includes(true)) return true;
  const markers = tests.filter((test) => typeof test !== 'boolean');
  if (markers.length < 2) return markers[0] ?? false;
  return (from, to, mask) => {
    for (const mark of markers) mark(from, to, mask);
  };
}

export const all = (tests: Test[]): Test => not(any(tests.map(not)));

function markWithin(values: Float64Array, least: number, most: number, mask: Uint32Array): void {
  for (let i = 0; i < values.length; i++) {
    if (values[i] >= least && values[i] <= most) mask[i >>> 5] |= 1 << i;
  }
}

export function within(column: Float64Array, intervals: Interval[]): Test {
  if (intervals.length === 0) return false;
  return (from, to, mask) => {
    const values = column.subarray(from, to);
    for (const [least, most] of intervals) markWithin(values, least, most, mask);
  };
}

/** For a column of ids. `passes` is asked once for each run of equal ones, and never of a missing one. */
export function byId(column: Float64Array, passes: (id: number) => boolean): Test {
  return (from, to, mask) => {
    const ids = column.subarray(from, to);
    let last = -1;
    let bit = 0;
    for (let i = 0; i < ids.length; i++) {
      if (!(ids[i] >= 0)) continue;
      if (ids[i] !== last) {
        last = ids[i] | 0;
        bit = passes(last) ? 1 : 0;
      }
      mask[i >>> 5] |= bit << i;
    }
  };
}

/** Tries each text once, and only when some event has it. */
export function rememberingTexts(texts: string[], passes: (text: string) => boolean): (text: number) => boolean {
  const [UNTRIED, PASSED, FAILED] = [0, 1, 2];
  let verdicts: Uint8Array | undefined;
  return (text) => {
    verdicts ??= new Uint8Array(texts.length);
    if (verdicts[text] === UNTRIED) verdicts[text] = passes(texts[text]) ? PASSED : FAILED;
    return verdicts[text] === PASSED;
  };
}
