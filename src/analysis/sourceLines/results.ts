import type { SourceLine } from '../../model/prediction';
import type { MessageRef } from '../inspect/details';
import type { NamedSpan } from '../inspect/spanRef';

/** The lines of one statement. A call is of them if it is made there, or in a procedure that is called there. */
export interface SourceRange extends SourceLine {
  lastLine: number;
}

export interface LineCalls {
  calls: number;
  lanes: number;
  first?: NamedSpan;
  /** Those that the calls send, post or complete. */
  messages: number;
  bytes: number;
  /** The earliest of them. */
  listed: (MessageRef & { bytes: number; tag: number })[];
  /** What the ranks hand to those of the calls that are collective. */
  collectiveBytes: number;
}
