import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryOtf2Job, arbitraryParaverJob } from '../../testing/arbitraryJob';
import { asSet, rowsOfTrace } from '../../testing/exportedTables';
import { readTrace } from '../../testing/openHere';

const keyOf = ({ send_rank, receive_rank, sequence }) => `${send_rank} ${receive_rank} ${sequence}`;

test('joined by their keys, the sends and the receives are the messages between ranks', () =>
  fc.assert(
    fc.asyncProperty(fc.oneof(arbitraryOtf2Job, arbitraryParaverJob), async (files) => {
      const trace = await readTrace(files);
      const [sends, receives] = ['sends', 'receives'].map((table) => {
        const rows = rowsOfTrace(trace, table);
        const byKey = new Map(rows.map((row) => [keyOf(row), row]));
        expect(byKey.size).toBe(rows.length);
        return byKey;
      });
      const joined = [...new Set([...sends.keys(), ...receives.keys()])].map((key) => {
        const [send, receive] = [sends.get(key), receives.get(key)];
        const { send_rank, receive_rank, tag, bytes } = send ?? receive;
        return [send_rank, receive_rank, tag, bytes, send?.send_ns, send?.span, receive?.receive_ns, receive?.span];
      });
      const messages = rowsOfTrace(trace, 'messages')
        .filter((row) => row.kind === 'p2p' && row.send_rank !== null && row.receive_rank !== null)
        .map((row) =>
          ['send_rank', 'receive_rank', 'tag', 'bytes', 'send_ns', 'send_span', 'receive_ns', 'receive_span'].map(
            (column) => row[column],
          ),
        );
      expect(asSet(joined)).toEqual(asSet(messages));
    }),
    { seed: 1, numRuns: 30 },
  ));
