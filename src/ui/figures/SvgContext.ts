import { Context } from 'svgcanvas';
import { cutPicture, makeGrey, type Picture } from './pictures';
import { asXmlText, rounded, roundNumbers, ruler, splitColour, svgElement } from './svg';

type Point = { command: 'M' | 'L'; x: number; y: number };

/** Whether `b` lies on a level line from `a` to `c`. */
const isOnTheWay = (a: Point, b: Point, c: Point): boolean =>
  b.command === 'L' && c.command === 'L' && a.y === b.y && b.y === c.y && (b.x - a.x) * (c.x - b.x) >= 0;

/**
 * A 2D context that writes SVG, so that a figure is drawn by the code that draws the screen. To svgcanvas it adds what
 * dense charts need: short output for thousands of marks, bitmaps, and paths that are painted more than once. It can
 * be moved and scaled, but not rotated.
 */
export class SvgContext extends Context {
  /** They are written last, once it is known how many there are. */
  readonly pictures: Picture[] = [];
  private commands: (Point | string)[] = [];
  private rectangles?: { style: string; element: SVGElement; outlines: string[] };
  private readonly merged: { element: SVGElement; outlines: string[] }[] = [];

  get asCanvas(): CanvasRenderingContext2D {
    return this as unknown as CanvasRenderingContext2D;
  }

  append(element: SVGElement): void {
    this.__closestGroupOrSvg().append(element);
  }

  override getSvg(): SVGSVGElement {
    for (const { element, outlines } of this.merged) element.setAttribute('d', outlines.join(''));
    return super.getSvg();
  }

  override beginPath(): void {
    super.beginPath();
    this.commands = [];
  }

  protected override __addPathCommand(command: string): void {
    this.commands.push(roundNumbers(command));
  }

  /** svgcanvas would search the whole path at each new point. */
  private addPoint(command: Point['command'], x: number, y: number): void {
    if (!Number.isFinite(x + y)) return;
    const { a, d, e, f } = this.__transformMatrix;
    const point = { command, x: rounded(a * x + e), y: rounded(d * y + f) };
    const [before, last] = [this.commands.at(-2), this.commands.at(-1)];
    if (typeof before === 'object' && typeof last === 'object' && isOnTheWay(before, last, point)) this.commands.pop();
    this.commands.push(point);
    this.__currentPosition = { x, y };
    this.__currentDefaultPath = 'M';
  }

  override moveTo(x: number, y: number): void {
    this.addPoint('M', x, y);
  }

  override lineTo(x: number, y: number): void {
    this.addPoint(this.commands.length > 0 ? 'L' : 'M', x, y);
  }

  /** Each use of the path gets an element, or a line would replace the halo under it. */
  private withPath(use: () => void): void {
    super.beginPath();
    this.__currentDefaultPath = this.commands
      .map((step) => (typeof step === 'string' ? step : `${step.command}${step.x} ${step.y}`))
      .join('');
    use();
  }

  override fill(): void {
    this.withPath(() => super.fill());
  }

  override stroke(): void {
    this.withPath(() => super.stroke());
  }

  override clip(): void {
    this.withPath(() => super.clip());
  }

  private boxOf(x: number, y: number, width: number, height: number): DOMRect {
    const { a, d, e, f } = this.__transformMatrix;
    return new DOMRect(a * x + e, d * y + f, a * width, d * height);
  }

  override fillRect(x: number, y: number, width: number, height: number): void {
    const { left, top, right, bottom } = this.boxOf(x, y, width, height);
    if (!(right > left && bottom > top)) return;
    if (this.globalCompositeOperation === 'color') {
      const isUnder = ({ box }: Picture) => box.top + box.height / 2 > top && box.top + box.height / 2 < bottom;
      this.pictures.filter(isUnder).forEach(makeGrey);
    } else if (typeof this.fillStyle !== 'string') super.fillRect(x, y, width, height);
    else {
      const [l, t, r, b] = [left, top, right, bottom].map(rounded);
      this.addRectangle(this.fillStyle, `M${l} ${t}H${r}V${b}H${l}z`);
    }
  }

  /** Opaque ones in a row make one path. The others stay apart, so that they still darken where they overlap. */
  private addRectangle(colour: string, d: string): void {
    const style = `${colour} ${this.globalAlpha}`;
    if (this.rectangles?.style !== style || this.__closestGroupOrSvg().lastChild !== this.rectangles.element) {
      const { hex, opacity } = splitColour(colour);
      const alpha = rounded(opacity * this.globalAlpha);
      const element = svgElement(alpha === 1 ? 'path' : 'g', { fill: hex, 'fill-opacity': alpha });
      this.rectangles = { style, element, outlines: [] };
      if (alpha === 1) this.merged.push(this.rectangles);
      this.append(element);
    }
    const { element, outlines } = this.rectangles;
    if (element.localName === 'g') element.append(svgElement('path', { d }));
    else outlines.push(d);
  }

  /** Many programs ignore `dominant-baseline`, so text is placed by its alphabetic baseline. */
  private toBaseline(): number {
    const ascent = (textBaseline: CanvasTextBaseline) =>
      Object.assign(ruler, { font: this.font, textBaseline }).measureText('x').fontBoundingBoxAscent;
    return ascent('alphabetic') - ascent(this.textBaseline);
  }

  override fillText(text: string, x: number, y: number): void {
    super.fillText(asXmlText(text), x, y + this.toBaseline());
  }

  override strokeText(text: string, x: number, y: number): void {
    super.strokeText(asXmlText(text), x, y + this.toBaseline());
  }

  override drawImage(bitmap: OffscreenCanvas, ...numbers: number[]): void {
    const hasSource = numbers.length === 8;
    const source = hasSource ? new DOMRect(...numbers.slice(0, 4)) : new DOMRect(0, 0, bitmap.width, bitmap.height);
    const [x, y, width = bitmap.width, height = bitmap.height] = numbers.slice(hasSource ? 4 : 0);
    const cells = cutPicture(bitmap, source, this.boxOf(x, y, width, height));
    if (!cells) return;
    const holder = svgElement('g', { opacity: this.globalAlpha });
    this.append(holder);
    this.pictures.push({ ...cells, holder, isSmooth: this.imageSmoothingEnabled });
  }
}
