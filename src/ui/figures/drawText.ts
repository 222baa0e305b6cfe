import { ruler } from './svg';

interface Line {
  text: string;
  box: DOMRect;
}

/** A text node as the browser has laid it out, without the letters that are right of `edge`. */
function linesOf(node: Text, edge: number): Line[] {
  const lines: Line[] = [];
  const range = new Range();
  let offset = 0;
  for (const letter of node.data) {
    range.setStart(node, offset);
    offset += letter.length;
    range.setEnd(node, offset);
    const box = range.getClientRects()[0];
    if (!box) continue;
    if (box.right > edge) break;
    const line = lines.at(-1);
    if (line && Math.abs(line.box.top - box.top) < box.height / 2) line.text += letter;
    else if (letter.trim()) lines.push({ text: letter, box });
  }
  return lines;
}

/** Text that its element cuts short gets the ellipsis that the page shows. `room` is what its ancestors leave in sight. */
export function drawText(
  context: CanvasRenderingContext2D,
  node: Text,
  style: CSSStyleDeclaration,
  room: DOMRect,
): void {
  const range = new Range();
  range.selectNode(node);
  const isCut = range.getBoundingClientRect().right > room.right + 0.5;
  const font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const metrics = Object.assign(ruler, { font, textBaseline: 'alphabetic' }).measureText('…');
  Object.assign(context, { font, fillStyle: style.color, textBaseline: 'alphabetic', textAlign: 'start' });
  for (const { text, box } of linesOf(node, isCut ? room.right - metrics.width : Number.POSITIVE_INFINITY)) {
    const middle = box.top + box.height / 2;
    if (middle - box.height / 4 < room.top || middle + box.height / 4 > room.bottom) continue;
    context.fillText(isCut ? `${text}…` : text.trimEnd(), box.left, box.top + metrics.fontBoundingBoxAscent);
  }
}
