/** The first index in [from, to) of ascending `values` whose value is at least `target`, else `to`. */
export function firstAtLeast(values: ArrayLike<number>, target: number, from = 0, to = values.length): number {
  let low = from;
  let high = to;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < target) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first index in [from, to) of ascending `values` whose value is above `target`, else `to`. */
export function firstAbove(values: ArrayLike<number>, target: number, from = 0, to = values.length): number {
  let low = from;
  let high = to;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= target) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** As `firstAbove`, in steps that grow with the distance from `near`, which must lie in [from, to]. */
export function firstAboveNear(values: Float64Array, target: number, from: number, to: number, near: number): number {
  let low = near;
  let high = near;
  for (let step = 1; high < to && values[high] <= target; step *= 2) {
    low = high + 1;
    high = Math.min(to, high + step);
  }
  for (let step = 1; low > from && values[low - 1] > target; step *= 2) {
    high = low - 1;
    low = Math.max(from, low - step);
  }
  return firstAbove(values, target, low, high);
}

/** The indexes of `keys` in ascending order, ties as they came. Linear when the keys are sorted or nearly so. */
export function stableOrder(keys: Float64Array): Int32Array {
  const { length } = keys;
  let order = new Int32Array(length);
  let runStarts = [0];
  findRuns(keys, order, runStarts);
  let spare = new Int32Array(runStarts.length > 1 ? length : 0);
  while (runStarts.length > 1) {
    for (let run = 0; run < runStarts.length; run += 2) {
      mergeRuns(keys, order, spare, runStarts[run], runStarts[run + 1] ?? length, runStarts[run + 2] ?? length);
    }
    runStarts = runStarts.filter((_, run) => run % 2 === 0);
    [order, spare] = [spare, order];
  }
  return order;
}

function findRuns(keys: Float64Array, order: Int32Array, runStarts: number[]): void {
  for (let i = 1; i < keys.length; i++) {
    order[i] = i;
    if (keys[i] < keys[i - 1]) runStarts.push(i);
  }
}

function mergeRuns(keys: Float64Array, from: Int32Array, to: Int32Array, first: number, middle: number, end: number) {
  let left = first;
  let right = middle;
  for (let i = first; i < end; i++) {
    const takeLeft = right === end || (left < middle && keys[from[left]] <= keys[from[right]]);
    to[i] = takeLeft ? from[left++] : from[right++];
  }
}
