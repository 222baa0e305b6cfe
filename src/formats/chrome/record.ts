/** Scans one record into fields that are used again and again. A text is a stretch of the bytes, empty if absent. */
import { code, hasAt, viewOf } from '../linux/scan';
import { CLOSE, COLON, COMMA, endOfLongString, endOfString, OPEN, QUOTE, skipSpace, ValueSkipper } from './json';

const MINUS = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const LOWER_E = 0x65;
const LOWER_T = 0x74;
const LOWER_CASE = 0x20;

/** The first four bytes after a key's opening quote. They are literals so that a `switch` compares with constants. */
const TS = 0x3a227374; // ts":
const PH = 0x3a226870; // ph":
const PID = 0x22646970; // pid"
const TID = 0x22646974; // tid"
const DUR = 0x22727564; // dur"
const CAT = 0x22746163; // cat"
const NAME = 0x656d616e; // name
const ARGS = 0x73677261; // args
const QUOTE_COLON = 0x3a22;

const [OTHER, ID, ID2, SCOPE, INSTANT_SCOPE, BINDING, BIND_ID, FLOW_IN, FLOW_OUT] = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** By length. */
const KEYS: [string, number][][] = Array.from({ length: 9 }, () => []);
for (const entry of Object.entries({
  ...{ ts: TS, ph: PH, pid: PID, tid: TID, dur: DUR, cat: CAT, name: NAME, args: ARGS, id: ID, id2: ID2 },
  ...{ scope: SCOPE, s: INSTANT_SCOPE, bp: BINDING, bind_id: BIND_ID, flow_in: FLOW_IN, flow_out: FLOW_OUT },
})) {
  KEYS[entry[0].length].push(entry);
}

function keyAt(bytes: Uint8Array, from: number, to: number): number {
  if (to - from >= KEYS.length) return OTHER;
  const keys = KEYS[to - from];
  for (let i = 0; i < keys.length; i++) if (hasAt(bytes, from, keys[i][0])) return keys[i][1];
  return OTHER;
}

const MOST_EXPONENT = 30;

export class RecordScanner {
  /** The first byte of `ph`, `s` and `bp`, or 0. */
  phase = 0;
  instantScope = 0;
  binding = 0;
  /** Whole microseconds, NaN if absent, and the nanoseconds beyond them: one double could not hold both. */
  us = Number.NaN;
  ns = 0;
  durationNs = Number.NaN;
  /** A whole number, or NaN for any other text. Either way its stretch is set, and starts at 0 if it is absent. */
  pid = Number.NaN;
  pidFrom = 0;
  pidTo = 0;
  tid = Number.NaN;
  tidFrom = 0;
  tidTo = 0;
  nameFrom = 0;
  nameTo = 0;
  categoryFrom = 0;
  categoryTo = 0;
  argsFrom = 0;
  argsTo = 0;
  argsFlags = 0;
  /** The fields below hold only if this does. */
  hasRareKeys = false;
  idFrom = 0;
  idTo = 0;
  isIdLocal = false;
  scopeFrom = 0;
  scopeTo = 0;
  bindFrom = 0;
  bindTo = 0;
  flowsIn = false;
  flowsOut = false;

  /** The last number read. */
  private whole = Number.NaN;
  private thousandths = 0;
  readonly values: ValueSkipper;
  private readonly view: DataView;

  /** `bytes` are `padded`, and the text in them ends at `end`. */
  constructor(
    readonly bytes: Uint8Array,
    readonly end: number,
  ) {
    this.values = new ValueSkipper(bytes);
    this.view = viewOf(bytes);
  }

  /** From a record's opening brace to just after its closing one. It fails as the functions of `json.ts` do. */
  scan(start: number): number {
    const { bytes, view } = this;
    this.phase = this.pidFrom = this.tidFrom = this.nameFrom = this.nameTo = 0;
    this.categoryFrom = this.categoryTo = this.argsFrom = this.argsTo = 0;
    this.us = this.durationNs = this.pid = this.tid = Number.NaN;
    if (this.hasRareKeys) this.forgetRareKeys();
    for (let at = start + 1; ; at++) {
      if (bytes[at] !== QUOTE) {
        at = skipSpace(bytes, at);
        if (bytes[at] !== QUOTE) return bytes[at] === CLOSE ? at + 1 : ~at;
      }
      let key = view.getInt32(at + 1, true);
      if (key === TS || key === PH) at += 5;
      else if ((key === PID || key === TID || key === DUR || key === CAT) && bytes[at + 5] === COLON) at += 6;
      else if ((key === NAME || key === ARGS) && view.getUint16(at + 5, true) === QUOTE_COLON) at += 7;
      else {
        const close = endOfString(bytes, at + 1);
        key = keyAt(bytes, at + 1, close);
        at = skipSpace(bytes, close + 1);
        if (bytes[at] !== COLON) return ~at;
        at++;
      }
      let byte = bytes[at];
      if (byte <= 32) {
        at = skipSpace(bytes, at);
        byte = bytes[at];
      }

      if (key === TS || key === DUR) {
        at = this.readTime(at);
        if (key === DUR) this.durationNs = 1000 * this.whole + this.thousandths;
        else {
          this.us = this.whole;
          this.ns = this.thousandths;
        }
      } else if (key === PID || key === TID) {
        let from = at;
        let id = 0;
        for (let digit = byte - ZERO; digit >>> 0 < 10; digit = bytes[++at] - ZERO) id = 10 * id + digit;
        let to = at;
        if (at === from || at - from > 15 || bytes[at] === DOT) {
          at = this.values.skip(from);
          id = Number.NaN;
          to = byte === QUOTE ? at - 1 : at;
          if (byte === QUOTE) from++;
        }
        if (key === PID) {
          this.pid = id;
          this.pidFrom = from;
          this.pidTo = to;
        } else {
          this.tid = id;
          this.tidFrom = from;
          this.tidTo = to;
        }
      } else if (byte === QUOTE && (key === NAME || key === CAT || key === PH)) {
        const from = at + 1;
        at = endOfLongString(view, from);
        if (key === PH) this.phase = bytes[from];
        else if (key === NAME) {
          this.nameFrom = from;
          this.nameTo = at;
        } else {
          this.categoryFrom = from;
          this.categoryTo = at;
        }
        at++;
      } else if (key === ARGS && byte === OPEN) {
        this.argsFrom = at;
        at = this.values.skipNested(at);
        this.argsTo = at;
        this.argsFlags = this.values.flags;
      } else at = this.readRare(key, at);

      if (at < 0) return at;
      if (bytes[at] === COMMA) continue;
      at = skipSpace(bytes, at);
      if (bytes[at] !== COMMA) return bytes[at] === CLOSE ? at + 1 : ~at;
    }
  }

  private forgetRareKeys(): void {
    this.instantScope = this.binding = this.idFrom = this.idTo = 0;
    this.scopeFrom = this.scopeTo = this.bindFrom = this.bindTo = 0;
    this.hasRareKeys = this.isIdLocal = this.flowsIn = this.flowsOut = false;
  }

  private readRare(key: number, at: number): number {
    const { bytes } = this;
    const end = this.values.skip(at);
    if (key === OTHER || end < 0) return end;
    this.hasRareKeys = true;
    const quotes = bytes[at] === QUOTE ? 1 : 0;
    const from = at + quotes;
    const to = end - quotes;
    if (key === ID) {
      this.idFrom = from;
      this.idTo = to;
    } else if (key === NAME) {
      this.nameFrom = from;
      this.nameTo = bytes[at] === OPEN || bytes[at] === code('[') || hasAt(bytes, at, 'null') ? from : to;
    } else if (key === SCOPE) {
      this.scopeFrom = from;
      this.scopeTo = to;
    } else if (key === BIND_ID) {
      this.bindFrom = from;
      this.bindTo = to;
    } else if (key === INSTANT_SCOPE) this.instantScope = bytes[from];
    else if (key === BINDING) this.binding = bytes[from];
    else if (key === FLOW_IN) this.flowsIn = bytes[from] === LOWER_T || bytes[from] === ZERO + 1;
    else if (key === FLOW_OUT) this.flowsOut = bytes[from] === LOWER_T || bytes[from] === ZERO + 1;
    else if (key === ID2 && bytes[at] === OPEN) {
      const inner = skipSpace(bytes, at + 1);
      const colon = bytes[inner] === QUOTE ? skipSpace(bytes, endOfString(bytes, inner + 1) + 1) : inner;
      this.isIdLocal = hasAt(bytes, inner, '"local"');
      if (bytes[colon] === COLON) this.readRare(ID, skipSpace(bytes, colon + 1));
    }
    return end;
  }

  /** Rounds to the nearest thousandth. */
  private readTime(start: number): number {
    const { bytes } = this;
    let at = start;
    let whole = 0;
    for (let digit = bytes[at] - ZERO; digit >>> 0 < 10; digit = bytes[++at] - ZERO) whole = 10 * whole + digit;
    if (at === start) return this.readOddTime(start);
    let thousandths = 0;
    if (bytes[at] === DOT) {
      let digit = bytes[++at] - ZERO;
      for (let unit = 100; unit > 0 && digit >>> 0 < 10; unit = (unit / 10) | 0) {
        thousandths += unit * digit;
        digit = bytes[++at] - ZERO;
      }
      if (digit >= 5 && digit < 10) thousandths++;
      while (digit >>> 0 < 10) digit = bytes[++at] - ZERO;
    }
    if ((bytes[at] | LOWER_CASE) === LOWER_E || at - start > MOST_EXPONENT) return this.readOddTime(start);
    this.whole = whole;
    this.thousandths = thousandths;
    return at;
  }

  /** One with a sign, an exponent or quotes. What is no number is NaN. */
  private readOddTime(start: number): number {
    const end = this.values.skip(start);
    this.whole = Number.NaN;
    this.thousandths = 0;
    if (end < 0 || end - start > 4 * MOST_EXPONENT) return end;
    let text = '';
    for (let at = start; at < end; at++) text += String.fromCharCode(this.bytes[at]);
    const [, sign, whole, fraction = '', exponent = '0'] =
      /^"?(-?)(\d+)(?:\.(\d*))?(?:e([+-]?\d+))?"?$/i.exec(text) ?? [];
    const point = (whole?.length ?? Number.NaN) + Number(exponent);
    if (!(point <= MOST_EXPONENT)) return end;
    const digits = '0'.repeat(Math.min(4, Math.max(0, -point))) + (whole + fraction).padEnd(point + 4, '0');
    const cut = Math.max(0, point);
    const factor = code(sign || '+') === MINUS ? -1 : 1;
    this.whole = factor * Number(digits.slice(0, cut));
    this.thousandths = factor * Math.round(Number(digits.slice(cut, cut + 4).padEnd(4, '0')) / 10);
    return end;
  }
}
