import type { Locator } from '@playwright/test';

/** In fractions of a canvas. */
export interface Patch {
  x: number;
  top: number;
  bottom: number;
}

/** The commonest colour down one column of pixels, so that a label or an arrow across it does not count. */
export const colourIn = (canvas: Locator, patch: Patch): Promise<string> =>
  canvas.evaluate((element: HTMLCanvasElement, { x, top, bottom }) => {
    const { width, height } = element;
    const tall = Math.max(1, Math.floor((bottom - top) * height));
    const context = element.getContext('2d') as CanvasRenderingContext2D;
    const { data } = context.getImageData(Math.floor(x * width), Math.floor(top * height), 1, tall);
    const counts = new Map<string, number>();
    for (let i = 0; i < data.length; i += 4) {
      const colour = data[i + 3] === 0 ? 'none' : `rgb(${data[i]}, ${data[i + 1]}, ${data[i + 2]})`;
      counts.set(colour, (counts.get(colour) ?? 0) + 1);
    }
    return [...counts].sort((a, b) => b[1] - a[1])[0][0];
  }, patch);

/** The share of a canvas's painted pixels that have `colour`. */
export const shareOfColour = (canvas: Locator, colour: string): Promise<number> =>
  canvas.evaluate((element: HTMLCanvasElement, wanted) => {
    const [red, green, blue] = (wanted.match(/\d+/g) ?? []).map(Number);
    const context = element.getContext('2d') as CanvasRenderingContext2D;
    const { data } = context.getImageData(0, 0, element.width, element.height);
    let [painted, found] = [0, 0];
    for (let i = 0; i < data.length; i += 4) {
      if (data[i + 3] === 0) continue;
      painted++;
      if (data[i] === red && data[i + 1] === green && data[i + 2] === blue) found++;
    }
    return found / Math.max(1, painted);
  }, colour);

export const backgroundOf = (element: Locator): Promise<string> =>
  element.evaluate((own) => getComputedStyle(own).backgroundColor);

/** From 0 for black to 1 for white. */
export const lightness = (colour: string): number =>
  (colour.match(/\d+/g) ?? []).slice(0, 3).reduce((sum, channel) => sum + Number(channel), 0) / 765;

export async function boxOf(element: Locator) {
  const box = await element.boundingBox();
  if (!box) throw new Error(`${element} is not on screen`);
  return box;
}

/** The point of the page at fractions of an element's width and height. */
export async function pointOf(element: Locator, across: number, down = 0.5): Promise<[x: number, y: number]> {
  const { x, y, width, height } = await boxOf(element);
  return [x + across * width, y + down * height];
}
