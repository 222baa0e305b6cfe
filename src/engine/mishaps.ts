/**
 * Failures that are no fault of the trace or the question, so that asking again may work. They are told by their words,
 * which are all that is left of an error once it has been wrapped in another or put on the page.
 */

const NO_MEMORY = 'There is not enough memory for this.';
const STOPPED = 'A worker stopped:';

/** As V8, SpiderMonkey and JavaScriptCore put it. The second throws a bare string. */
const OUT_OF_MEMORY = /(buffer allocation failed|out of memory|allocation size overflow)\.?$/i;

export const isOutOfMemory = (error: unknown): boolean => OUT_OF_MEMORY.test(String(error));

export const isMishap = (message: string): boolean => message.includes(NO_MEMORY) || message.includes(STOPPED);

const memoryError = (): Error =>
  new Error(`${NO_MEMORY} Close other programs or tabs, or work on a part of the trace.`);

export const crashError = (cause: string): Error =>
  isOutOfMemory(cause) ? memoryError() : new Error(`${STOPPED} ${cause.replace(/^Uncaught (Error: )?|\.$/g, '')}.`);

export const inPlainWords = (error: unknown): unknown => (isOutOfMemory(error) ? memoryError() : error);

/** A message that does not fit in memory is dropped, and whoever waits for its answer would wait for ever. */
export function failOnLostMessage(port: MessagePort, onCrash: (cause: string) => void = crash): void {
  port.addEventListener('messageerror', () => onCrash('out of memory'));
}

function crash(cause: string): never {
  throw new Error(cause);
}
