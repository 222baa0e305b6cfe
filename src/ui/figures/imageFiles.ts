import inter from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?inline';
import { type Captured, capture } from './capture';
import { svgElement } from './svg';

/** 300 dots an inch at the figure's size on screen, and more in a paper's column. */
const PIXELS_PER_CSS_PIXEL = 300 / 96;

const svgFile = ({ svg }: Captured): Blob =>
  new Blob(['<?xml version="1.0" encoding="UTF-8"?>\n', new XMLSerializer().serializeToString(svg), '\n'], {
    type: 'image/svg+xml',
  });

async function pngFile(captured: Captured): Promise<Blob> {
  // An SVG that is drawn as an image cannot reach the page's fonts.
  const style = svgElement('style');
  style.textContent = `@font-face { font-family: Inter; font-weight: 100 900; src: url(${inter}) }`;
  captured.svg.prepend(style);
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svgFile(captured)) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const [width, height] = [captured.width, captured.height].map((length) => Math.round(PIXELS_PER_CSS_PIXEL * length));
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d', { alpha: false })?.drawImage(image, 0, 0, width, height);
  return canvas.convertToBlob();
}

export const imageFile = async (figure: HTMLElement, title: string, format: 'svg' | 'png'): Promise<Blob> =>
  (format === 'svg' ? svgFile : pngFile)(capture(figure, title));
