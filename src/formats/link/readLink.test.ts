import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { codeBody } from '../../model/link/body';
import { Coder, MOST_VALUES } from '../../model/link/coder';
import { MOST_LINK_CHARACTERS, seal, unseal } from '../../model/link/envelope';
import { type Json, JsonCoder } from '../../model/link/json';
import { BitReader, BitWriter } from '../../model/link/rangeCoder';
import { TextCoder } from '../../model/link/text';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import { readDataLink } from '../../share/link';
import { fixturePath } from '../../testing/fixtures';
import { makeTrace } from '../../testing/makeTrace';
import { ANY_GAPS, ringTrace, windowedTraces } from '../../testing/writtenTraces';
import { writeLink } from '../../writers/link/writeLink';
import { storedHeader } from '../../writers/strobe/writeStrobe';
import { readLink } from './readLink';

const payloadOf = (trace: Trace) => runToEnd(writeLink(trace)) as string;
const open = (payload: string) => runToEnd(readLink(payload));
const openPasted = (text: string) => open(readDataLink(text)?.payload ?? '');

const RING = ringTrace(2, 3, [200, 7, 31]);
const PAYLOAD = payloadOf(RING);

/** With a valid envelope, as a faulty writer would leave it. */
function withHeader(change: object): string {
  const bits = new BitWriter(MOST_LINK_CHARACTERS);
  const header = JSON.parse(JSON.stringify({ ...storedHeader(RING), ...change }));
  runToEnd(codeBody(bits, { header, batches: RING.batches }));
  return seal(bits.finish());
}

describe('a link’s payload', () => {
  it('holds all of a trace, in characters that no program escapes or drops', () => {
    const property = fc.property(windowedTraces(ANY_GAPS), ([trace]) => {
      const payload = payloadOf(trace);
      expect(payload).toMatch(/^[\w-]+z$/);
      expect(open(payload)).toEqual(trace);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('holds every float, and messages that lack an end', () => {
    const values = fc.array(fc.oneof(fc.double(), fc.maxSafeInteger(), fc.integer()), { minLength: 1 });
    const property = fc.property(values, (all) => {
      const trace = makeTrace(2, ({ sink, lane }) => {
        const reading = sink.defineReading({ counters: [{ name: 'c', mode: 'level' }] });
        lane(0).send(0, 1, 0, 1, 8, Number.NaN);
        lane(1).receive(5, 0, 0, -2, 8, Number.NaN);
        for (const [i, value] of all.entries()) lane(0).read(i * 2 ** 47, reading, Float64Array.of(value), 1);
      });
      expect(open(payloadOf(trace))).toEqual(trace);
    });
    fc.assert(property, { seed: 2, numRuns: 30 });
  });

  it('holds any JSON as its header', () => {
    const code = (coder: Coder, given?: Json) => new JsonCoder(coder, new TextCoder(coder)).value(given);
    const numbered = fc.array(fc.stringMatching(/^Rank [0-9]{1,12}(\.[0-9]{1,3})?$/));
    const property = fc.property(fc.jsonValue({ stringUnit: 'grapheme' }), numbered, (value, names) => {
      const [given, bits] = [JSON.stringify([value, names]), new BitWriter(MOST_LINK_CHARACTERS)];
      code(new Coder(bits), JSON.parse(given));
      expect(JSON.stringify(code(new Coder(new BitReader(bits.finish()))))).toBe(given);
    });
    fc.assert(property, { seed: 3, numRuns: 60 });
  });

  it('is not made if it would be too long', () => {
    expect(runToEnd(writeLink(RING, PAYLOAD.length))).toBe(PAYLOAD);
    expect(runToEnd(writeLink(RING, PAYLOAD.length - 1))).toBeUndefined();
  });
});

describe('a link on its way', () => {
  const link = `https://example.org/#v=1&data=${PAYLOAD}`;

  it.each([
    ['wrapped and quoted by mail', link.replace(/.{60}/g, '$&\r\n> ')],
    ['at the end of a sentence', `(${link}).`],
    ['escaped for HTML', link.replace('&', '&amp;')],
    ['escaped as a parameter', encodeURIComponent(link)],
    ['escaped for Markdown', link.replace(/[_-]/g, '\\$&')],
  ])('opens when %s', (_, text) => expect(openPasted(text)).toEqual(RING));

  it('is known to be cut short, wherever it is cut', () => {
    for (let length = 0; length < PAYLOAD.length; length++) {
      for (const end of ['', '…', '...']) expect(() => open(PAYLOAD.slice(0, length) + end)).toThrow(/was cut short/);
    }
    expect(() => open(PAYLOAD.slice(0, 100))).toThrow(`100 of its ${PAYLOAD.length} characters`);
  });

  it('is known to be damaged, whichever character is changed', () => {
    // The last character is a full stop of its own, and the one before may have bits to spare.
    for (let at = 0; at < PAYLOAD.length - 2; at++) {
      const changed = PAYLOAD.slice(0, at) + (PAYLOAD[at] === 'k' ? 'Q' : 'k') + PAYLOAD.slice(at + 1);
      expect(() => open(changed)).toThrow(/is damaged/);
    }
  });

  it('of a newer version asks for a newer Strobe', () => {
    expect(() => open(seal(unseal(PAYLOAD), 2))).toThrow(/made by a newer Strobe.*version 2/);
  });
});

describe('a link that no Strobe made', () => {
  it('is refused if it is too long, or unpacks to too much', () => {
    expect(() => open(seal(new Uint8Array(MOST_LINK_CHARACTERS)))).toThrow(/more than 250,000 characters/);
    const bits = new BitWriter(100);
    const coder = new Coder(bits);
    coder.spend = () => {};
    const list = new JsonCoder(coder, new TextCoder(coder));
    // The writer stops at the first item, by when the list's length is written.
    const endless = Object.defineProperty(new Array(MOST_VALUES + 1), 0, { get: () => expect.unreachable() });
    expect(() => list.value(endless)).toThrow();
    expect(() => open(seal(bits.finish()))).toThrow(/is refused: it unpacks to over 2,000,000 values/);
  });

  it.each([
    [{ names: [] }, /damaged/],
    [{ lanes: 'all' }, /lanes is not valid/],
    [{ durationNs: 5 }, /impossible/],
    [{ eventClasses: [] }, /not of its kind/],
  ])('is refused with the header %j', (change, message) => {
    expect(open(withHeader({}))).toEqual(RING);
    expect(() => open(withHeader(change))).toThrow(message);
  });
});

describe('a link of version 1', () => {
  const kept = (name: string) => openPasted(readFileSync(fixturePath(`links/version-1-${name}.txt`), 'utf8'));

  function hashOf({ batches, names, lanes }: Trace): string {
    const columns = batches.flatMap(({ spans, sent, collectives, counters, events }) => [
      ...[spans.startNs, spans.endNs, spans.name, spans.site],
      ...[sent.sendNs, sent.receiveNs, sent.bytes, sent.peer, sent.tag, sent.sendSpan, sent.postSpan, sent.receiveSpan],
      ...[collectives.span, collectives.instance, collectives.root, collectives.sentBytes, collectives.receivedBytes],
      ...counters.flatMap(({ timeNs, value }) => [timeNs, value]),
      ...events.flatMap(({ timeNs, fields }) => [timeNs, ...fields]),
    ]);
    const texts = [...names.map(({ text }) => text), ...lanes.map(({ name }) => name)];
    return createHash('sha256')
      .update([...columns, ...texts].join(';'))
      .digest('hex')
      .slice(0, 16);
  }

  it.each([
    ['mpi', '3fe0d2818b054878'],
    ['kernel', '82dc750304904bfb'],
    ['tables', 'adcc92a41d1c041a'],
  ])('opens with the same records: %s', (name, hash) => expect(hashOf(kept(name))).toBe(hash));

  it('has its run’s digest', () => {
    const { title, rankCount, excerpt } = kept('mpi');
    expect([title, rankCount]).toEqual(['lammps-demo', 8]);
    expect(excerpt).toMatchObject({ startNs: 186747300, endNs: 191005400, leftOut: [] });
    expect(excerpt?.digest.loops).toMatchObject([{ iterations: 100 }]);
    expect(excerpt?.digest.findings[0].title).toBe('Every 20th iteration is slow');
  });
});
