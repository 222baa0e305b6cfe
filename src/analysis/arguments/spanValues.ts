/** What a span can be asked by key: its own arguments and, in any format, the facts of the messages that it handles. */
import { type ArgumentValue, argumentKeys, argumentReader } from '../../model/spanArguments';
import type { Task } from '../../model/task';
import { isFlow, NONE, P2P, type Trace, WAKEUP } from '../../model/trace';

export type ValueReader = (lane: number, span: number) => ArgumentValue | undefined;

const MESSAGE_KEYS = ['message.bytes', 'message.tag', 'message.peer', 'message.communicator'] as const;

type MessageKey = (typeof MESSAGE_KEYS)[number];

export const isMessageKey = (key: string): key is MessageKey => MESSAGE_KEYS.some((known) => known === key);

const SEVERAL = Number.POSITIVE_INFINITY;

const carriesData = (kind: number): boolean => kind !== WAKEUP && !isFlow(kind);

/** By lane and span, NaN where there is none. Bytes add up; of anything else a span may have `SEVERAL`. */
function* messageFacts(trace: Trace, key: MessageKey): Task<(Float64Array | undefined)[]> {
  const { batches, lanes } = trace;
  const facts: (Float64Array | undefined)[] = batches.map(() => undefined);
  const isSum = key === 'message.bytes';
  const note = (lane: number, span: number, value: number) => {
    if (lane === NONE || span === NONE || !(value >= 0)) return;
    facts[lane] ??= new Float64Array(batches[lane].spans.name.length).fill(Number.NaN);
    const before = facts[lane][span];
    facts[lane][span] = Number.isNaN(before) ? value : isSum ? before + value : before === value ? value : SEVERAL;
  };
  if (isSum && trace.lacksSizes) return facts;
  for (const [lane, { sent, unmatched, collectives }] of batches.entries()) {
    for (const messages of [sent, unmatched]) {
      const { kind, peer, sendSpan, postSpan, receiveSpan } = messages;
      const column = isSum ? messages.bytes : key === 'message.tag' ? messages.tag : messages.communicator;
      for (let row = 0; row < kind.length; row++) {
        if (!carriesData(kind[row]) || (key === 'message.tag' && kind[row] !== P2P)) continue;
        const sender = messages === sent ? lane : peer[row];
        const receiver = messages === sent ? peer[row] : lane;
        const isPeer = key === 'message.peer';
        const atReceiver = isPeer ? (lanes[sender]?.rank ?? NONE) : column[row];
        note(sender, sendSpan[row], isPeer ? (lanes[receiver]?.rank ?? NONE) : column[row]);
        note(receiver, receiveSpan[row], atReceiver);
        if (postSpan[row] !== receiveSpan[row]) note(receiver, postSpan[row], atReceiver);
      }
    }
    const { span, sentBytes, receivedBytes, communicator } = collectives;
    for (let row = 0; row < span.length; row++) {
      if (isSum) note(lane, span[row], Math.max(sentBytes[row] || 0, receivedBytes[row] || 0));
      else if (key === 'message.communicator') note(lane, span[row], communicator[row]);
    }
    yield lane / batches.length;
  }
  return facts;
}

export function* valueReader(trace: Trace, key: string): Task<ValueReader> {
  const read = argumentReader(key);
  const own: ValueReader = (lane, span) => read(trace.batches[lane].spans, span);
  if (!isMessageKey(key)) return own;
  const facts = yield* messageFacts(trace, key);
  return (lane, span) => {
    const fact = facts[lane]?.[span] ?? Number.NaN;
    if (Number.isNaN(fact)) return own(lane, span);
    if (fact === SEVERAL) return 'several';
    return key === 'message.communicator' ? trace.communicators[fact]?.name : fact;
  };
}

const MOST_KEYS = 500;

/** The most widespread first. */
export function* valueKeys(trace: Trace, _: null): Task<string[]> {
  yield 0;
  const has = (test: (batch: Trace['batches'][number]) => boolean) => trace.batches.some(test);
  const hasMessages = has(({ sent }) => sent.kind.some((kind, row) => carriesData(kind) && sent.sendSpan[row] >= 0));
  const hasTraffic = hasMessages || has(({ collectives }) => collectives.span.length > 0);
  const isOffered: Record<MessageKey, boolean> = {
    'message.bytes': hasTraffic && !trace.lacksSizes,
    'message.tag': hasMessages && has(({ sent }) => sent.kind.includes(P2P)),
    'message.peer': hasMessages && trace.rankCount > 0,
    'message.communicator': hasTraffic && trace.communicators.length > 0,
  };
  return [...new Set([...argumentKeys(trace).slice(0, MOST_KEYS), ...MESSAGE_KEYS.filter((key) => isOffered[key])])];
}
