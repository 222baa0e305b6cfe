import { cutTrace } from '../model/cut/cutTrace';
import type { TimeRange } from '../model/scope';
import type { Trace } from '../model/trace';
import { writeChrome } from './chrome/writeChrome';
import { writeParaver } from './paraver/writeParaver';
import { writeStrobe } from './strobe/writeStrobe';
import type { Writing } from './writing';

const WRITERS = { paraver: writeParaver, strobe: writeStrobe, chrome: writeChrome };

export interface WriteRequest {
  format: keyof typeof WRITERS;
  /** Of the files, without an extension. */
  name: string;
  /** By default the whole trace. */
  range?: TimeRange;
}

export function* writeFiles(trace: Trace, { format, name, range }: WriteRequest): Writing {
  yield* WRITERS[format](range ? yield* cutTrace(trace, range) : trace, name);
}
