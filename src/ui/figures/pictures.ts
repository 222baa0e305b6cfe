/** What charts draw as stretched bitmaps: the timeline's rows, matrices and heat maps. */
import { rgb, sum } from 'd3';
import { type Cells, countRuns, outlinesOf } from './cellRuns';
import { rounded, svgElement } from './svg';

export interface Picture extends Cells {
  /** Where it goes in the figure. */
  box: DOMRect;
  isSmooth: boolean;
  /** Its place among the other marks. */
  holder: SVGElement;
}

/** About 400 kB of outlines. More would be slow in a paper's PDF, and finer than print can show. */
const MOST_RUNS = 30_000;

/** The whole cells that `source` touches, and where they go if `source` goes to `target`. */
export function cutPicture(
  bitmap: OffscreenCanvas,
  source: DOMRect,
  target: DOMRect,
): (Cells & { box: DOMRect }) | undefined {
  const cut = (start: number, length: number, cells: number, to: number, room: number) => {
    const [first, end] = [Math.max(0, Math.floor(start)), Math.min(cells, Math.ceil(start + length))];
    const scale = room / length;
    // A sliver of one cell stands for that cell.
    return end - first === 1 && length < 1
      ? { first, count: 1, at: to, size: room }
      : { first, count: end - first, at: to + (first - start) * scale, size: (end - first) * scale };
  };
  const across = cut(source.x, source.width, bitmap.width, target.x, target.width);
  const down = cut(source.y, source.height, bitmap.height, target.y, target.height);
  if (!(across.count > 0 && down.count > 0 && across.size > 0 && down.size > 0)) return undefined;
  const context = bitmap.getContext('2d') as OffscreenCanvasRenderingContext2D;
  const { data } = context.getImageData(across.first, down.first, across.count, down.count);
  const box = new DOMRect(across.at, down.at, across.size, down.size);
  return { pixels: new Uint32Array(data.buffer), columns: across.count, box };
}

/** What painting white over it in the `color` mode does. Few programs beside browsers can blend so. */
export function makeGrey({ pixels }: Picture): void {
  pixels.forEach((pixel, at) => {
    const light = Math.round(0.3 * (pixel & 255) + 0.59 * ((pixel >> 8) & 255) + 0.11 * ((pixel >> 16) & 255));
    pixels[at] = (pixel & 0xff000000) | (light * 0x010101);
  });
}

function asOutlines(picture: Picture): SVGElement {
  const { box, columns, pixels } = picture;
  const [across, down] = [box.width / columns, (box.height * columns) / pixels.length].map((scale) =>
    Number(scale.toPrecision(6)),
  );
  const transform = `matrix(${across} 0 0 ${down} ${rounded(box.x)} ${rounded(box.y)})`;
  const group = svgElement('g', { transform, 'shape-rendering': 'crispEdges' });
  for (const [pixel, d] of outlinesOf(picture)) {
    const fill = rgb(pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255).formatHex();
    group.append(svgElement('path', { fill, 'fill-opacity': rounded((pixel >>> 24) / 255), d }));
  }
  return group;
}

function asImage({ box, columns, pixels, isSmooth }: Picture): SVGElement {
  const canvas = Object.assign(document.createElement('canvas'), { width: columns, height: pixels.length / columns });
  const bytes = new Uint8ClampedArray(pixels.buffer as ArrayBuffer);
  canvas.getContext('2d')?.putImageData(new ImageData(bytes, columns), 0, 0);
  const [x, y, width, height] = [box.x, box.y, box.width, box.height].map(rounded);
  const sharp = { 'image-rendering': 'optimizeSpeed', style: 'image-rendering:pixelated' };
  const image = svgElement('image', { x, y, width, height, preserveAspectRatio: 'none', ...(!isSmooth && sharp) });
  image.setAttributeNS('http://www.w3.org/1999/xlink', 'xlink:href', canvas.toDataURL());
  return image;
}

/** All as outlines or, where those would be too many, all as images, so that the rows of one figure look alike. */
export function placePictures(pictures: Picture[]): void {
  const write = sum(pictures, countRuns) <= MOST_RUNS ? asOutlines : asImage;
  for (const picture of pictures) picture.holder.append(write(picture));
}
