/** From here on, for two and a half hours, all times have as many digits. */
export const LATE_START_NS = 1e12;

const DIGITS = String(LATE_START_NS).length;
const [COLON, NEWLINE, ZERO, NINE] = Buffer.from(':\n09');
/** By kind of record: a bit for each field that is a time. */
const TIME_FIELDS = [[], [5, 6], [5], [5, 6, 11, 12]].map((fields) => fields.reduce((bits, at) => bits | (1 << at), 0));

/** Paraver records whose times can be moved in place. */
export class MovableLines {
  private readonly times: number[] = [];

  constructor(readonly bytes: Uint8Array) {
    for (let at = 0; at < bytes.length; at = bytes.indexOf(NEWLINE, at) + 1) {
      for (let fields = TIME_FIELDS[bytes[at] - ZERO] >> 1; fields !== 0; fields >>= 1) {
        at = bytes.indexOf(COLON, at) + 1;
        if (fields & 1) this.times.push(at);
      }
    }
  }

  moveBy(ns: number): void {
    const { bytes, times } = this;
    const added = Uint8Array.from(String(ns).padStart(DIGITS, '0'), Number);
    for (const at of times) {
      for (let digit = DIGITS - 1, carry = 0; digit >= 0; digit--) {
        const sum = bytes[at + digit] + added[digit] + carry;
        carry = (NINE - sum) >>> 31;
        bytes[at + digit] = sum - 10 * carry;
      }
    }
  }
}
