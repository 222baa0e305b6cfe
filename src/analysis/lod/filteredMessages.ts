import { Arena } from '../../model/columns';
import { takeRows } from '../../model/cut/takeRows';
import { isCarriedBy, type MessageFilter, passesFilter } from '../../model/messageFilter';
import { MESSAGE_SCHEMA, NONE, type Trace } from '../../model/trace';

export interface ArrowFilter extends MessageFilter {
  /** One that names nothing in this trace stands for all. */
  communicator?: number;
}

/** The trace with only those sent messages that pass, so that thinning a rare kind of them leaves enough to draw. */
export function withFilteredMessages(trace: Trace, filter: ArrowFilter): Trace {
  const { lanes, communicators } = trace;
  const { communicator = NONE } = filter;
  const members = communicators[communicator] && new Set(communicators[communicator].ranks);
  const isMember = lanes.map(({ rank }) => members?.has(rank) ?? true);
  const arena = new Arena(false);
  const batches = trace.batches.map((batch, lane) => {
    const { sent } = batch;
    const rows = new Int32Array(sent.peer.length);
    let count = 0;
    for (let row = 0; row < rows.length; row++) {
      if (members && !isCarriedBy(communicator, sent.communicator[row], isMember[lane] && isMember[sent.peer[row]]))
        continue;
      if (passesFilter(filter, sent, row)) rows[count++] = row;
    }
    if (count === rows.length) return batch;
    return { ...batch, sent: takeRows(MESSAGE_SCHEMA, sent, rows.subarray(0, count), arena) };
  });
  return { ...trace, batches };
}
