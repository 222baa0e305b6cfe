import { deflateSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { inflate, inflateByStream } from './inflate';

describe.each([inflate, inflateByStream])('inflating %#', (unpack) => {
  const content = Uint8Array.from({ length: 100_000 }, (_, i) => i % 251);
  const packed = deflateSync(content);

  it('gives the content', async () => {
    expect(Buffer.compare(await unpack(packed, content.length), content)).toBe(0);
  });

  it('refuses what is too long, cut off or changed', async () => {
    await expect(unpack(packed, content.length - 1)).rejects.toThrow(RangeError);
    await expect(unpack(packed.subarray(0, -1), content.length)).rejects.toThrow();
    await expect(unpack(new Uint8Array(packed).fill(0, -4), content.length)).rejects.toThrow();
  });
});
