import { concat } from '../../../io/bytes';
import { type Dice, EDGES } from './dice';

function integerBytes(value: bigint, width: number, isBigEndian: boolean): Uint8Array {
  const bytes = new Uint8Array(BigInt64Array.of(value).buffer, 0, width);
  return isBigEndian ? bytes.reverse() : bytes;
}

/** Most accidents keep the length, since a shift makes noise of all that follows. */
export function mutateBinary(bytes: Uint8Array, dice: Dice): Uint8Array {
  const at = dice.place(bytes.length);
  const from = dice.below(bytes.length);
  const replace = (lost: number, put: ArrayLike<number>) =>
    concat([bytes.subarray(0, at), Uint8Array.from(put), bytes.subarray(at + lost)]);
  const overwrite = (put: ArrayLike<number>) => replace(put.length, put).subarray(0, bytes.length);
  const edge = () => integerBytes(dice.pick(EDGES), dice.pick([1, 2, 4, 8]), dice.oneIn(4));
  const stretch = bytes.subarray(from, from + 1 + dice.below(dice.oneIn(4) ? 300 : 16));
  return dice.pick([
    () => overwrite([bytes[at] ^ (1 << dice.below(8))]),
    () => overwrite([bytes[at] + dice.pick([-1, 1])]),
    () => overwrite([dice.oneIn(2) ? dice.below(256) : bytes[from]]),
    () => overwrite(edge()),
    () => overwrite(edge()),
    () => overwrite(stretch),
    // An integer after its length, as OTF2 has them.
    () => replace(1 + Math.min(bytes[at], 8), ((put) => [put.length, ...put])(edge())),
    () => dice.pick([replace(stretch.length, []), replace(0, stretch), bytes.subarray(0, at)]),
  ])();
}
