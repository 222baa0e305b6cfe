import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { concat } from '../io/bytes';
import { engineHere, inputsOf, readTrace } from '../testing/openHere';
import { profileByName, ringTrace, written } from '../testing/writtenTraces';

describe.each([false, true])('writing through the engine (shared memory: %s)', (shared) => {
  const trace = ringTrace(2, 2000, [10, 300]);
  const engine = engineHere(shared);
  let handle: number;
  beforeEach(async () => {
    ({ handle } = await engine.open(inputsOf(written(trace, 'strobe')), { forTimeline: true }));
  });
  afterEach(() => engine.close(handle));

  it('saves a window', async () => {
    const range = { startNs: 5000, endNs: 9000 };
    const chunks: Uint8Array[] = [];
    await engine.write(handle, { format: 'strobe', name: 'a', range }, (_, bytes) => void chunks.push(bytes));
    expect(profileByName(await readTrace({ a: concat(chunks) }))).toEqual(profileByName(trace, { ranges: [range] }));
  });

  it('waits for each chunk to be taken, and answers in the meantime', async () => {
    const log: string[] = [];
    await engine.write(handle, { format: 'paraver', name: 'a' }, async (fileName) => {
      log.push(fileName);
      await engine.query(handle, 'heldMemory', null);
      log.push('taken');
    });
    expect(log.join(' ')).toMatch(/^(a.prv taken ){3,}a.pcf taken a.row taken$/);
  });

  it('stops when it is cancelled, or when a chunk cannot be taken', async () => {
    const request = { format: 'paraver', name: 'a' } as const;
    const stop = new AbortController();
    let count = 0;
    const cancel = () => stop.abort(new Error(`after ${++count}`));
    await expect(engine.write(handle, request, cancel, stop.signal)).rejects.toThrow('after 1');
    expect(count).toBe(1);
    await expect(engine.write(handle, request, () => Promise.reject(new Error('full')))).rejects.toThrow('full');
  });
});
