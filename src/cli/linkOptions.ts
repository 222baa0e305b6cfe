/** The arguments of `strobe link` that no other command has. */
import { InvalidArgumentError } from 'commander';
import { LINK_PARTS, type LinkPart } from '../engine/api';

export function rankList(text: string): [number, number][] {
  return text.split(',').map((item) => {
    const [, first, last = first] = /^\s*(\d+)(?:-(\d+))?\s*$/.exec(item) ?? [];
    if (!(Number(first) <= Number(last))) throw new InvalidArgumentError('Give ranks and ranges of them: 0,4-7.');
    return [Number(first), Number(last)];
  });
}

export function partList(text: string, earlier: LinkPart[] = []): LinkPart[] {
  const parts = text.split(',').map((word) => {
    const part = LINK_PARTS.find((each) => each === word.trim().toLowerCase());
    if (!part) throw new InvalidArgumentError(`The parts are ${LINK_PARTS.join(', ')}.`);
    return part;
  });
  return [...earlier, ...parts];
}
