/**
 * `exp`, `log` and `pow`, correctly rounded, as glibc's nearly always are. JavaScript's are a bit off now and then, and
 * differ between engines, which shows in `(int)pow(ranks, 1.0 / 3)`. They are worked out in pairs of doubles.
 */

/** The sum of a double and one that is below its last bit. */
type Pair = [high: number, low: number];

const LN2: Pair = [Math.LN2, 2.3190468138462996e-17];
const SPLITTER = 2 ** 27 + 1;
const HALVINGS = 6;
const TERMS = 9;
/** Beyond this the result is near overflow or underflow, and JavaScript's will do. */
const LARGEST_EXPONENT = 690;

function add([a, aLow]: Pair, [b, bLow]: Pair): Pair {
  const sum = a + b;
  const part = sum - a;
  const low = a - (sum - part) + (b - part) + aLow + bLow;
  const high = sum + low;
  return [high, low - (high - sum)];
}

function upperHalf(value: number): number {
  const spread = SPLITTER * value;
  return spread - (spread - value);
}

/** After Dekker (1971). */
function multiply([a, aLow]: Pair, [b, bLow]: Pair): Pair {
  const product = a * b;
  const [a1, b1] = [upperHalf(a), upperHalf(b)];
  const [a2, b2] = [a - a1, b - b1];
  const low = a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2 + (a * bLow + aLow * b);
  const high = product + low;
  return [high, low - (high - product)];
}

function inverse(value: number): Pair {
  const [rest] = add([1, 0], multiply([-value, 0], [1 / value, 0]));
  return [1 / value, rest / value];
}

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
const COEFFICIENTS = Array.from({ length: TERMS }, (_, term) => inverse(factorial(TERMS - term)));

/** `e^x` as `2^twos * (1 + excess)`, which keeps the digits of a small `x`. */
function exponential(x: Pair): { twos: number; excess: Pair } {
  const twos = Math.round(x[0] / Math.LN2);
  const [high, low] = add(x, multiply([-twos, 0], LN2));
  const small: Pair = [high / 2 ** HALVINGS, low / 2 ** HALVINGS];
  let excess: Pair = [0, 0];
  for (const coefficient of COEFFICIENTS) excess = multiply(add(excess, coefficient), small);
  for (let step = 0; step < HALVINGS; step++) excess = multiply(excess, add(excess, [2, 0]));
  return { twos, excess };
}

function rounded(x: Pair): number {
  const { twos, excess } = exponential(x);
  return add([1, 0], excess)[0] * 2 ** twos;
}

/** One Newton step from JavaScript's value. */
function logarithm(x: number): Pair {
  const guess = Math.log(x);
  const { twos, excess } = exponential([-guess, 0]);
  const scaled = x * 2 ** twos;
  return add([guess, 0], add(add([scaled, 0], [-1, 0]), multiply([scaled, 0], excess)));
}

const isModerate = (exponent: number): boolean => Math.abs(exponent) < LARGEST_EXPONENT;

export function exp(x: number): number {
  return isModerate(x) ? rounded([x, 0]) : Math.exp(x);
}

export function log(x: number): number {
  return isModerate(Math.log(x)) ? logarithm(x)[0] : Math.log(x);
}

export function pow(x: number, y: number): number {
  if (x === 1 || (x === -1 && Math.abs(y) === Infinity)) return 1;
  if (y === 2) return x * x;
  const size = Math.log(Math.abs(x));
  const isReal = x > 0 || Number.isInteger(y);
  if (!isReal || !isModerate(size) || !isModerate(y * size) || Math.abs(y) > 2 ** 53) return x ** y;
  // A whole power may lie exactly between two doubles.
  if (Number.isInteger(x) && Number.isInteger(y) && y >= 0) return Number(BigInt(x) ** BigInt(y));
  return (x < 0 && y % 2 !== 0 ? -1 : 1) * rounded(multiply(logarithm(Math.abs(x)), [y, 0]));
}
