/** SVG 1.1 as editors and converters to PDF read it: plain attributes, no style sheet, no newer colour syntax. */
import { color } from 'd3';

const SVG = 'http://www.w3.org/2000/svg';

export function svgElement(name: string, attributes: Record<string, string | number> = {}): SVGElement {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

export const rounded = (length: number): number => Math.round(100 * length) / 100;

export const roundNumbers = (text: string): string =>
  text.replace(/-?\d+\.\d{3,}(?:e-?\d+)?/g, (number) => String(rounded(Number(number))));

/** XML cannot hold most control characters or half a surrogate pair, even escaped. */
export const asXmlText = (text: string): string =>
  text.replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd');

/** A context that is only asked things: how wide a text is, and what a colour comes to. */
export const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;

export function splitColour(css: string): { hex: string; opacity: number } {
  ruler.fillStyle = css;
  const plain = color(ruler.fillStyle as string);
  return { hex: plain?.opacity ? plain.formatHex() : '#000000', opacity: plain?.opacity ?? 1 };
}

/** These say nothing under the root that `tidy` gives a picture. */
const NEEDLESS: Record<string, string[]> = {
  transform: ['matrix(1 0 0 1 0 0)'],
  stroke: ['none'],
  'fill-opacity': ['1'],
  'stroke-opacity': ['1'],
  'stroke-width': ['1'],
  'stroke-dasharray': ['', 'none'],
  'stroke-miterlimit': ['10'],
  'stroke-linejoin': ['miter'],
  'stroke-linecap': ['butt'],
  'font-style': ['', 'normal'],
  'font-weight': ['', 'normal', '400'],
  'text-anchor': ['start'],
  opacity: ['1'],
};
const ALWAYS_NEEDLESS = ['font-family', 'paint-order', 'text-decoration', 'dominant-baseline'];
const LENGTHS = ['x', 'y', 'x1', 'y1', 'x2', 'y2', 'cx', 'cy', 'width', 'height', 'points'];

function tidyElement(element: Element): void {
  for (const paint of ['fill', 'stroke']) {
    const css = element.getAttribute(paint);
    if (!css || /^(none|url|#\w{6}$)/.test(css)) continue;
    const { hex, opacity } = splitColour(css);
    element.setAttribute(paint, hex);
    element.setAttribute(
      `${paint}-opacity`,
      `${rounded(opacity * Number(element.getAttribute(`${paint}-opacity`) ?? 1))}`,
    );
  }
  const weight = Number(element.getAttribute('font-weight'));
  if (weight) element.setAttribute('font-weight', `${100 * Math.round(weight / 100)}`);
  for (const { name, value } of [...element.attributes]) {
    if (ALWAYS_NEEDLESS.includes(name) || NEEDLESS[name]?.includes(value)) element.removeAttribute(name);
    else if (LENGTHS.includes(name) && element.localName !== 'image') element.setAttribute(name, roundNumbers(value));
  }
}

/** Helvetica and Arial are a little narrower than Inter, so text that fits in the page fits in them too. */
const FONTS = 'Inter, Helvetica, Arial, sans-serif';

/** Makes a finished file of what was drawn. */
export function tidy(root: SVGSVGElement, title: string, width: number, height: number): void {
  for (const element of [...root.querySelectorAll('*')].reverse()) {
    const isGroup = element.localName === 'g' || element.localName === 'defs';
    const isEmpty = element.localName === 'path' ? !element.getAttribute('d') : isGroup && !element.firstChild;
    if (isEmpty) element.remove();
    else if (isGroup && element.localName === 'g' && !element.hasAttributes()) element.replaceWith(...element.children);
    else tidyElement(element);
  }
  const name = svgElement('title');
  name.textContent = asXmlText(title);
  root.prepend(name, svgElement('rect', { width, height, fill: '#ffffff' }));
  root.removeAttribute('xmlns');
  root.setAttribute('viewBox', `0 0 ${width} ${height}`);
  root.setAttribute('font-family', FONTS);
}
