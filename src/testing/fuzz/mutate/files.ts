/** Damages files, each in the ways that its content calls for. */
import { gunzipSync, gzipSync } from 'node:zlib';
import { STROBE_MAGIC } from '../../../model/strobeFile';
import { seal } from '../../../share/linkTo';
import { unseal } from '../../../share/seal';
import { mutateBinary } from './binary';
import { type Dice, reorder } from './dice';
import { mutateJson } from './json';
import { fieldsOf, mutateProtobuf } from './protobuf';
import { mutateDataLink, mutateStrobeFile } from './stored';
import { mutateText } from './text';

/** File contents by path. */
export type Input = Record<string, Buffer>;

const TAR_BLOCK = 512;
const TAR_SUM = 148;
/** The starts of the name, size, type, link, magic and prefix. */
const TAR_FIELDS = [0, 124, 124, 124, 156, 156, 157, 257, 345];
const TAR_VALUES = ['0', '77777777777', '00000001000', '-1', '\x80\xff\xff', '\xff', '\0', '../', '/', ...'1257xgLKS'];

const isTarHeader = (block: Buffer): boolean => block.toString('latin1', 257, 262) === 'ustar';

function mutateTar(bytes: Buffer, dice: Dice): Uint8Array {
  const copy = Buffer.from(bytes);
  const blocks = Array.from({ length: copy.length / TAR_BLOCK }, (_, i) =>
    copy.subarray(i * TAR_BLOCK, (i + 1) * TAR_BLOCK),
  );
  if (dice.oneIn(5)) return Buffer.concat(reorder(blocks, dice));
  const header = dice.pick(blocks.filter(isTarHeader));
  if (dice.oneIn(3)) {
    // What follows a header may be a long name, or PAX records.
    const body = blocks[blocks.indexOf(header) + 1];
    body.write(mutateText(body.toString('latin1'), dice), 'latin1');
  } else header.write(dice.pick(TAR_VALUES), dice.pick(TAR_FIELDS), 'latin1');
  const sum = header.fill(' ', TAR_SUM, TAR_SUM + 8).reduce((a, b) => a + b);
  header.write(`${sum.toString(8).padStart(6, '0')}\0`, TAR_SUM);
  return copy;
}

const mutateJsonText = (text: string, dice: Dice): string =>
  JSON.stringify(mutateJson(JSON.parse(text), dice), undefined, dice.pick([0, 0, 1]));

function mutateTextFile(text: string, dice: Dice): string {
  const [sealed] = /(?<=#v=1&)n=.*/.exec(text) ?? [];
  if (dice.oneIn(5)) return mutateText(text, dice);
  if (sealed) return text.replace(sealed, () => seal(mutateText(unseal(sealed).fields, dice)));
  if (text.includes('v=1&data=')) return mutateDataLink(text, dice);
  if (!text.startsWith('\x1e')) return /^[[{]\s*["{]/.test(text) ? mutateJsonText(text, dice) : mutateText(text, dice);
  const fragments = text.split('\x1e');
  const at = 1 + dice.below(fragments.length - 1);
  return fragments.with(at, mutateJsonText(fragments[at], dice)).join('\x1e');
}

function mutateInside(bytes: Buffer, dice: Dice): Uint8Array {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return gzipSync(mutateFile(gunzipSync(bytes), dice));
  if (isTarHeader(bytes)) return mutateTar(bytes, dice);
  if (bytes.subarray(0, STROBE_MAGIC.length).equals(STROBE_MAGIC)) return mutateStrobeFile(bytes, dice);
  if (bytes[0] === 0x0a && fieldsOf(bytes)) return mutateProtobuf(bytes, dice);
  if (bytes.subarray(0, 40).includes(0)) return mutateBinary(bytes, dice);
  return Buffer.from(mutateTextFile(bytes.toString(), dice));
}

/** As an editor or a transfer may leave it. */
const RESAVINGS: ((bytes: Buffer) => Buffer)[] = [
  (bytes) => Buffer.from(`\ufeff${bytes}`, 'utf16le'),
  (bytes) => Buffer.from(`\ufeff${bytes}`, 'utf16le').swap16(),
  (bytes) => Buffer.from(`\ufeff${bytes}`.replaceAll('\n', '\r\n')),
  (bytes) => gzipSync(bytes),
];

function mutateFile(bytes: Buffer, dice: Dice): Buffer {
  if (dice.oneIn(40)) return dice.pick(RESAVINGS)(bytes);
  try {
    if (!dice.oneIn(15)) return Buffer.from(mutateInside(bytes, dice));
  } catch {
    // An earlier accident left no structure to follow.
  }
  return Buffer.from(mutateBinary(bytes, dice));
}

/** A copy with a few accidents. A file may also be lost, emptied or given another's content. */
export function mutateInput(input: Input, dice: Dice): Input {
  const result = { ...input };
  for (let left = dice.pick([1, 1, 2, 2, 3, 5, 10]); left > 0; left--) {
    const paths = Object.keys(result);
    const [one, other] = [dice.pick(paths), dice.pick(paths)];
    const path = result[one].length > result[other].length ? one : other;
    if (one === other || !dice.oneIn(25)) result[path] = mutateFile(result[path], dice);
    else if (dice.oneIn(2)) delete result[one];
    else result[one] = dice.oneIn(2) ? result[other] : Buffer.alloc(0);
  }
  return result;
}
