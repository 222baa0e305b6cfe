/** Messages and collectives. Their ends are told from the edges of their spans, which are coded first. Frozen. */
import type { Arena } from '../columns';
import { COLLECTIVE_OPERATIONS } from '../mpi';
import { COLLECTIVE_SCHEMA, type Collectives, MESSAGE_KINDS, MESSAGE_SCHEMA, type Messages, NONE } from '../trace';
import { type Coder, expect, magnitude } from './coder';
import { codeInstant } from './instants';
import { hash } from './predictor';
import type { SpanFinder } from './spanFinder';
import type { TextCoder } from './text';

export interface LaneTools {
  coder: Coder;
  text: TextCoder;
  arena: Arena;
  /** By lane. */
  finders: SpanFinder[];
  edges: Float64Array[];
}

/** By its word, since the order of the list may change. */
function codeWord({ text }: LaneTools, words: readonly string[], index: number, before: number): number {
  const coded = words.indexOf(text.string(words[index] ?? '', -1, before));
  expect(coded >= 0, 'it has a kind of message or collective that is not known');
  return coded;
}

function codeInt32(coder: Coder, name: string, value: number, base: number, ...contexts: number[]): number {
  const coded = base + coder.integer(name, value - base, ...contexts);
  expect(coded === (coded | 0), 'a number is too long');
  return coded;
}

/** From whichever of `anchors` is nearest. It may be missing. */
function codeNear(coder: Coder, name: string, tick: number, anchors: number[], ...contexts: number[]): number {
  let nearest = anchors.length;
  for (const [i, anchor] of anchors.entries()) {
    if (Math.abs(tick - anchor) < Math.abs(tick - (anchors[nearest] ?? Number.POSITIVE_INFINITY))) nearest = i;
  }
  const from = coder.index(`${name} anchor`, nearest, anchors.length + 1, ...contexts);
  if (from === anchors.length) return Number.NaN;
  return anchors[from] + coder.integer(name, tick - anchors[from], ...contexts.map((each) => hash(each, from)));
}

const edgesOf = ({ spans }: SpanFinder, span: number): number[] =>
  span === NONE ? [] : [spans.endNs[span], spans.startNs[span]];

/** A lane's sends, or else its receives that have no send. */
export function codeMessages(tools: LaneTools, given: Messages, lane: number, areSent: boolean): Messages {
  const { coder, finders } = tools;
  const count = coder.count(areSent ? 'sends' : 'receives', given.peer.length);
  const out = tools.arena.batch(MESSAGE_SCHEMA, count);
  let [tick, route, lastRoutes, lastCall] = [0, 0, 0, 0];
  for (let row = 0; row < count; row++) {
    const kind = codeWord(tools, MESSAGE_KINDS, given.kind[row], lastCall);
    const kindWord = tools.text.pattern;
    const sender = finders[lane];
    const sendSpan = areSent ? sender.code(coder, 'send span', given.sendSpan[row], tick, lastRoutes, lastCall) : NONE;
    const call = hash(hash(kindWord, sender.nameOf(sendSpan)), sender.spans.site[sendSpan] ?? NONE);
    const [ownRoutes, turn] = [hash(hash(lane, call), lastRoutes), hash(call, row)];
    const peer = codeInt32(
      coder,
      'peer',
      given.peer[row],
      lane,
      ownRoutes,
      hash(call, lastRoutes),
      turn,
      hash(lane, route),
    );
    expect(peer >= 0 && peer < finders.length, 'a message is impossible');
    const [lastTag, lastBytes] = [out.tag[row - 1] ?? 0, out.bytes[row - 1] ?? 0];
    lastRoutes = hash(route, hash(peer - lane, lastCall));
    route = hash(peer - lane, call);
    const [pair, step] = [hash(lane, peer), hash(call, peer - lane)];
    out.communicator[row] = codeInt32(coder, 'communicator', given.communicator[row], 0, hash(pair, call), turn);
    out.tag[row] = coder.next('tag', given.tag[row], lastTag, hash(step, lastTag), turn, step);
    const sizes = [hash(pair, lastBytes), hash(step, out.tag[row]), turn, hash(call, magnitude(lastBytes))];
    out.bytes[row] = coder.number('bytes', given.bytes[row], ...sizes);

    let sendNs = Number.NaN;
    if (sendSpan !== NONE) sendNs = codeNear(coder, 'send', given.sendNs[row], edgesOf(sender, sendSpan), call);
    else if (areSent)
      sendNs = codeInstant(coder, 'bare send', given.sendNs[row], tick, tools.edges[peer], [pair, call]);
    const receiver = finders[areSent ? peer : lane];
    const fromNs = areSent ? sendNs : tick;
    const span = receiver.code(coder, 'receive span', given.receiveSpan[row], fromNs, turn, step, call);
    const [receiving, anchors] = [hash(call, receiver.nameOf(span)), [...edgesOf(receiver, span), fromNs]];
    const receiveNs = codeNear(coder, 'receive', given.receiveNs[row], anchors, receiving);
    const postedBy = span === NONE ? fromNs : receiver.spans.endNs[span];
    out.postSpan[row] = receiver.code(coder, 'post span', given.postSpan[row], postedBy, turn, receiving);
    [out.kind[row], out.peer[row], out.sendSpan[row], out.receiveSpan[row]] = [kind, peer, sendSpan, span];
    [out.sendNs[row], out.receiveNs[row]] = [sendNs, receiveNs];
    [tick, lastCall] = [areSent ? sendNs : receiveNs, call];
    expect(!Number.isNaN(tick), 'a message has no time');
  }
  return out;
}

export function codeCollectives(tools: LaneTools, given: Collectives, lane: number): Collectives {
  const { coder } = tools;
  const finder = tools.finders[lane];
  const count = coder.count('collectives', given.span.length);
  const out = tools.arena.batch(COLLECTIVE_SCHEMA, count);
  /** By communicator. */
  const instances = new Map<number, number>();
  let [tick, call] = [0, 0];
  for (let row = 0; row < count; row++) {
    const span = finder.code(coder, 'collective span', given.span[row], tick, hash(row, call), call);
    [tick, call] = [finder.spans.endNs[span] ?? tick, finder.nameOf(span)];
    const turn = hash(row, call);
    const communicator = codeInt32(coder, 'group', given.communicator[row], 0, turn, hash(lane, call));
    const last = instances.get(communicator) ?? NONE;
    const instance = codeInt32(coder, 'instance', given.instance[row], last, Number(last === NONE));
    instances.set(communicator, instance);
    const same = hash(communicator, instance);
    out.operation[row] = codeWord(tools, COLLECTIVE_OPERATIONS, given.operation[row], call);
    out.root[row] = codeInt32(coder, 'root', given.root[row], 0, same, call);
    const role = hash(call, Number(out.root[row] === lane));
    const sent = coder.number('sent', given.sentBytes[row], hash(same, role), hash(lane, role), role);
    out.receivedBytes[row] = coder.number('received', given.receivedBytes[row], hash(role, sent), same, role);
    [out.span[row], out.communicator[row], out.instance[row], out.sentBytes[row]] = [
      span,
      communicator,
      instance,
      sent,
    ];
  }
  return out;
}
