import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { listEvents } from '../../testing/ctf/listEvents';
import { randomTrace } from '../../testing/ctf/randomTrace';
import { mutateBinary } from '../../testing/fuzz/mutate/binary';
import { Dice } from '../../testing/fuzz/mutate/dice';
import { listFaults } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';
import { seededRandom } from '../../testing/random';
import { traceOrRefusal } from '../../testing/soundness';

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);
const withoutEnds = (events) => events.map(({ end, ...event }) => event);

afterEach(() => vi.unstubAllGlobals());

describe('traces with random metadata', () => {
  test('give every event with its time and fields', async () => {
    for (const seed of seeds(250)) {
      const { files, events } = randomTrace(seed);
      const trace = await readTrace(files);
      expect(listEvents(trace), `seed ${seed}`).toEqual(withoutEnds(events));
      expect(listFaults(trace), `seed ${seed}`).toEqual(events.length > 0 ? {} : { 'no-records': 1 });
    }
  });

  test('give the same events and extent when fields are skipped', async () => {
    for (const seed of seeds(120)) {
      const { files, events } = randomTrace(seed);
      const times = await readTrace(files, { eventDetail: 'times' });
      const brief = (listed) => listed.map(({ cpu, ns, name }) => `${cpu} ${ns} ${name}`).sort();
      expect(brief(listEvents(times)), `seed ${seed}`).toEqual(brief(events));
      expect(times.eventClasses.flatMap(({ fields }) => fields)).toEqual([]);
      const { originNs, durationNs, cpuCount } = times;
      expect(await readTrace(files, { eventDetail: 'none' })).toMatchObject({
        originNs,
        durationNs,
        cpuCount,
        eventClasses: [],
      });
    }
  });

  test('are the same for any size of part, compressed or not', async () => {
    for (const seed of seeds(40)) {
      const { files } = randomTrace(seed);
      const packed = Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`${path}.gz`, gzipSync(bytes)]));
      const whole = await readTrace(files);
      expect(await readTrace(files, { partBytes: 1, workers: 3 }), `seed ${seed}`).toEqual(whole);
      expect(await readTrace(packed, { partBytes: 1 + 7 * seed }), `seed ${seed}`).toEqual(whole);
    }
  });

  test('keep exactly their whole events when a stream is cut anywhere', async () => {
    for (const seed of seeds(150)) {
      const { files, events } = randomTrace(seed);
      const size = Math.floor(seededRandom(seed, 1)() * files['run/stream_0'].length);
      const trace = await readTrace({ ...files, 'run/stream_0': files['run/stream_0'].slice(0, size) });
      const kept = events.filter(({ cpu, end }) => cpu !== 0 || end <= size);
      const listed = listEvents(trace);
      expect(listed, `seed ${seed}`).toEqual(withoutEnds(kept));
      const isInPacket = files['run/stream_0'][size] !== 0xc1;
      if (isInPacket) expect(listFaults(trace), `seed ${seed}`).toHaveProperty('stream-cut-off', 1);
    }
  });

  test('give one sound trace for any size of part when a stream is damaged', async () => {
    for (const seed of seeds(150)) {
      const { files } = randomTrace(seed);
      files['run/stream_1'] = mutateBinary(files['run/stream_1'], new Dice([seed]));
      const [whole, split] = [await traceOrRefusal(readTrace(files)), await readTrace(files, { partBytes: 1 })];
      expect(split, `seed ${seed}`).toEqual(whole);
    }
  });

  test('put only numbers into generated code', async () => {
    const sources: string[] = [];
    const watched = new Proxy(Function, {
      construct(target, parts) {
        sources.push(parts.at(-1));
        return new target(...parts);
      },
    });
    vi.stubGlobal('Function', watched);
    for (const seed of seeds(40)) await readTrace(randomTrace(seed).files);
    const own =
      /^(x\d+|[vpeftrw]|function|return|let|if|else|for|break|true|false|NaN|Math|abs|getInt\d+|bitsAt|reversed|floatOf|leb|readLeb|afterNul|tick|field|utf8|name|wide|blob|begin|push|end|single)$/;
    const words = new Set(sources.flatMap((source) => source.match(/\b[A-Za-z_]\w*/g)));
    expect(sources.length).toBeGreaterThan(100);
    expect([...words].filter((word) => !own.test(word))).toEqual([]);
    expect(sources.filter((source) => /[^\w{}()[\];,.=<>+\-*/&|?: ]/.test(source))).toEqual([]);
  });
});
