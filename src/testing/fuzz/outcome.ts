/** Tells a refusal from a slip of the code, even one that was caught and put into a sentence. */
import assert from 'node:assert/strict';

/** How V8 and Node word the errors that no input should cause. */
const SLIP =
  /Cannot (read|set) propert|Cannot (convert|destructure|mix|use 'in')|(?<!that )is not (a function|iterable|defined$)|Invalid (typed array|array|array buffer|string|DataView) length|Invalid (count|time) value|Invalid code point|out(side the| of) bounds|Maximum call stack|allocation failed|cannot be converted to a BigInt|Reduce of empty|Division by zero$|URI malformed|not correctly encoded/;

/** What a missing value becomes when it is put into a sentence. */
const HOLE = /\bNaN\b|\[object Object\]|(?<!\b(?:an|is|are|was) )\bundefined\b(?![ -][a-z]{4})/;

/** `quotable` is the text that came from the input, and so may hold anything. */
export function checkWording(text: string, quotable = ''): void {
  for (const pattern of [SLIP, HOLE]) {
    const found = pattern.exec(text);
    if (!found || quotable.includes(found[0])) continue;
    const from = Math.max(text.lastIndexOf('\n', found.index) + 1, found.index - 150);
    assert.fail(`A slip shows in: ${text.slice(from, from + 300).split('\n', 1)[0]}`);
  }
}

/** A sentence for the user in place of a result. */
export class Refusal {
  constructor(readonly message: string) {}
}

/** Strobe refuses with a plain `Error`, whose message is a sentence. Any other is thrown again. */
export async function orRefusal<Result>(
  work: () => Result | Promise<Result>,
  quotable = '',
): Promise<Result | Refusal> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Error && error.name === 'Error')) throw error;
    checkWording(error.message, quotable);
    assert.match(error.message, /^\S*.* \S/s, 'A refusal is no sentence');
    return new Refusal(error.message);
  }
}
