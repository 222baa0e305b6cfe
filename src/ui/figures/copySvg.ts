import { asXmlText, roundNumbers, splitColour, svgElement } from './svg';

const SHAPE = [
  'x',
  'y',
  'x1',
  'y1',
  'x2',
  'y2',
  'cx',
  'cy',
  'r',
  'dx',
  'dy',
  'width',
  'height',
  'points',
  'd',
  'transform',
];
const PAINT = ['fill', 'fill-opacity', 'stroke', 'opacity'];
const STROKE = ['stroke-opacity', 'stroke-width', 'stroke-dasharray', 'stroke-linejoin', 'stroke-linecap'];
const TYPE = ['font-size', 'font-weight', 'text-anchor'];

function copyOf(source: Element): SVGElement[] {
  const style = getComputedStyle(source);
  const [name, isText] = [source.localName, source.localName === 'text'];
  const isUnpainted = style.stroke === 'none' && (style.fill === 'none' || splitColour(style.fill).opacity === 0);
  if (style.display === 'none' || name === 'title' || (name !== 'g' && isUnpainted)) return [];
  const copy = svgElement(name);
  for (const key of SHAPE) {
    const value = source.getAttribute(key);
    if (value !== null) copy.setAttribute(key, roundNumbers(value));
  }
  const styled =
    name === 'g' ? ['opacity'] : [...PAINT, ...(style.stroke === 'none' ? [] : STROKE), ...(isText ? TYPE : [])];
  for (const key of styled) copy.setAttribute(key, style.getPropertyValue(key).replaceAll('px', ''));
  if (!isText) {
    copy.append(...[...source.children].flatMap(copyOf));
    return [copy];
  }
  copy.textContent = asXmlText(source.textContent);
  if (style.stroke === 'none') return [copy];
  // Many programs ignore `paint-order`, and would paint a halo over its letters.
  const letters = copy.cloneNode(true) as SVGElement;
  letters.setAttribute('stroke', 'none');
  return [copy, letters];
}

/** An SVG of the page as a group that needs no style sheet. `place` takes the screen to the figure. */
export function copySvg(source: SVGSVGElement, place: DOMMatrix): SVGElement {
  const { a, b, c, d, e, f } = place.multiply(source.getScreenCTM() ?? undefined);
  const group = svgElement('g', { transform: roundNumbers(`matrix(${a} ${b} ${c} ${d} ${e} ${f})`) });
  group.append(...[...source.children].flatMap(copyOf));
  return group;
}
