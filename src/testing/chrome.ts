/** What tests of Chrome JSON compare. */
import { MESSAGE_KINDS, type Trace } from '../model/trace';

/** Name, depth and times of each span, lane by lane and row by row. */
export const slicesOf = ({ batches, names }: Trace): string[] =>
  batches.flatMap(({ rows, spans }) =>
    rows.flatMap(({ depth, first, end }) =>
      Array.from(spans.name.subarray(first, end), (name, i) => {
        return `${names[name].text} ${depth} ${spans.startNs[first + i]}-${spans.endNs[first + i]}`;
      }),
    ),
  );

/** Each message's kind, and the names at its two ends. */
export const arrowsOf = ({ batches, names }: Trace): string[] =>
  batches.flatMap(({ sent, spans }) =>
    Array.from(sent.peer, (peer, row) => {
      const ends = [spans.name[sent.sendSpan[row]], batches[peer].spans.name[sent.receiveSpan[row]]];
      return [MESSAGE_KINDS[sent.kind[row]], ...ends.map((name) => names[name]?.text)].join(' ');
    }),
  );

export const codesOf = ({ diagnostics }: Trace): string[] => diagnostics.map(({ code, count }) => `${code} ${count}`);
