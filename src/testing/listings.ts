/** A trace's tables as short lines of text, which a test can compare with what it expects at a glance. */
import { COLLECTIVE_OPERATIONS } from '../model/mpi';
import { NONE, type Trace } from '../model/trace';

export function laneByKey({ lanes }: Trace, key: string): number {
  const lane = lanes.findIndex((candidate) => candidate.key === key);
  if (lane < 0) throw new RangeError(`no lane ${key} among ${lanes.map((other) => other.key)}`);
  return lane;
}

/** `name start-end`, with a dot for each level of depth, in the table's order. */
export function listSpans(trace: Trace, key = 'r0', track?: string): string[] {
  const { rows, spans } = trace.batches[laneByKey(trace, key)];
  return rows
    .filter((row) => track === undefined || trace.tracks[row.track].name === track)
    .flatMap(({ depth, first, end }) =>
      Array.from(spans.name.subarray(first, end), (name, i) => {
        return `${'.'.repeat(depth)}${trace.names[name].text} ${spans.startNs[first + i]}-${spans.endNs[first + i]}`;
      }),
    );
}

/** `sender@time > receiver@time bytes`, sender after sender. A missing end has the time NaN. */
export function listMessages({ lanes, batches }: Trace): string[] {
  return batches.flatMap(({ sent }, lane) =>
    Array.from(sent.peer, (peer, row) => {
      return `${lanes[lane].key}@${sent.sendNs[row]} > ${lanes[peer].key}@${sent.receiveNs[row]} ${sent.bytes[row]}B`;
    }),
  );
}

/** `name@start` of a span, or `-` for none. */
function spanLabel({ batches, names }: Trace, lane: number, span: number): string {
  const { spans } = batches[lane];
  return span === NONE ? '-' : `${names[spans.name[span]].text}@${spans.startNs[span]}`;
}

/** The calls that send, post and complete each message. */
export function listMessageCalls(trace: Trace): string[] {
  return trace.batches.flatMap(({ sent }, lane) =>
    Array.from(sent.peer, (peer, row) => {
      const receiving = [sent.postSpan[row], sent.receiveSpan[row]].map((span) => spanLabel(trace, peer, span));
      return [spanLabel(trace, lane, sent.sendSpan[row]), ...receiving].join(' ');
    }),
  );
}

/** `call operation communicator#instance root sent/received`. */
export function listCollectives(trace: Trace, key = 'r0'): string[] {
  const lane = laneByKey(trace, key);
  const { span, operation, communicator, instance, root, sentBytes, receivedBytes } = trace.batches[lane].collectives;
  return Array.from(span, (call, row) =>
    [
      spanLabel(trace, lane, call),
      COLLECTIVE_OPERATIONS[operation[row]],
      `${trace.communicators[communicator[row]]?.name ?? '-'}#${instance[row]}`,
      trace.lanes[root[row]]?.key ?? '-',
      `${sentBytes[row]}/${receivedBytes[row]}`,
    ].join(' '),
  );
}

/** By counter, `value@time` of each sample. */
export function listCounters(trace: Trace, key = 'r0'): Record<string, string> {
  return Object.fromEntries(
    trace.batches[laneByKey(trace, key)].counters.map(({ counter, timeNs, value }) => [
      trace.counters[counter].name,
      Array.from(timeNs, (ns, row) => `${value[row]}@${ns}`).join(' '),
    ]),
  );
}

/** By kind, `source>target messages bytes` of each pair. */
export const listTotals = ({ totals = [] }: Trace): Record<string, string[]> =>
  Object.fromEntries(
    totals.map(({ kind, source, target, messages, bytes }) => [
      kind,
      Array.from(source, (from, pair) => `${from}>${target[pair]} ${messages[pair]}x ${bytes[pair]}B`),
    ]),
  );

/** Counts by code. */
export const listFaults = ({ diagnostics }: Trace): Record<string, number> =>
  Object.fromEntries(diagnostics.map(({ code, count }) => [code, count]));
