/** The backgrounds and borders that legends and labels have. */
import { splitColour } from './svg';

const COLOURS = /rgba?\([^)]*\)/g;
const HATCH_SPACING = 5;

function fillGradient(context: CanvasRenderingContext2D, { left, top, right, bottom }: DOMRect, css: string): void {
  const ends: [number, number, number, number] = css.includes('to top')
    ? [left, bottom, left, top]
    : [left, top, right, top];
  const gradient = context.createLinearGradient(...ends);
  const colours = css.match(COLOURS) ?? [];
  for (const [stop, colour] of colours.entries()) gradient.addColorStop(stop / (colours.length - 1), colour);
  context.fillStyle = gradient;
  context.fill();
}

function hatch(context: CanvasRenderingContext2D, { left, top, width, height }: DOMRect, css: string): void {
  Object.assign(context, { strokeStyle: css.match(COLOURS)?.[0], lineWidth: 1 });
  context.stroke();
  context.beginPath();
  for (let along = HATCH_SPACING; along < width + height; along += HATCH_SPACING) {
    context.moveTo(left + Math.min(along, width), top + Math.max(0, along - width));
    context.lineTo(left + Math.max(0, along - height), top + Math.min(along, height));
  }
  context.stroke();
}

function drawBorders(
  context: CanvasRenderingContext2D,
  { left, top, right, bottom }: DOMRect,
  style: CSSStyleDeclaration,
): void {
  for (const side of ['top', 'right', 'bottom', 'left']) {
    const thickness = Number.parseFloat(style.getPropertyValue(`border-${side}-width`));
    if (!thickness) continue;
    context.fillStyle = style.getPropertyValue(`border-${side}-color`);
    if (side === 'top' || side === 'bottom')
      context.fillRect(left, side === 'top' ? top : bottom - thickness, right - left, thickness);
    else context.fillRect(side === 'left' ? left : right - thickness, top, thickness, bottom - top);
  }
}

export function drawBox(context: CanvasRenderingContext2D, box: DOMRect, style: CSSStyleDeclaration): void {
  const { backgroundColor, backgroundImage } = style;
  const hasColour = splitColour(backgroundColor).opacity > 0;
  if (box.width <= 0 || box.height <= 0) return;
  if (hasColour || backgroundImage !== 'none') {
    const radius = Math.min(Number.parseFloat(style.borderTopLeftRadius), box.width / 2, box.height / 2);
    context.beginPath();
    if (radius > 0) context.roundRect(box.x, box.y, box.width, box.height, radius);
    else context.rect(box.x, box.y, box.width, box.height);
    context.fillStyle = backgroundColor;
    if (hasColour) context.fill();
    if (backgroundImage.startsWith('linear')) fillGradient(context, box, backgroundImage);
    if (backgroundImage.startsWith('repeating')) hatch(context, box, backgroundImage);
  }
  drawBorders(context, box, style);
}
