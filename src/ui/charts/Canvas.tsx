import { type CanvasHTMLAttributes, type ReactNode, useLayoutEffect, useRef } from 'react';
import { FONT } from '../theme/colours';
import { pixelRatio, unmagnified } from './magnification';
import type { Size } from './useSize';

/** Clears a canvas, sized to the device's pixels, for drawing in CSS pixels. */
export function prepareCanvas(canvas: HTMLCanvasElement, { width, height }: Size): CanvasRenderingContext2D {
  const [across, down] = [Math.round(width * pixelRatio()), Math.round(height * pixelRatio())];
  if (canvas.width !== across) canvas.width = across;
  if (canvas.height !== down) canvas.height = down;
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.reset();
  context.scale(pixelRatio(), pixelRatio());
  return startDrawing(context);
}

export function startDrawing(context: CanvasRenderingContext2D): CanvasRenderingContext2D {
  context.font = `11px ${FONT}`;
  context.textBaseline = 'middle';
  return context;
}

/** How each canvas is drawn, so that it can be drawn again into a file. */
export const drawings = new WeakMap<HTMLCanvasElement, (context: CanvasRenderingContext2D) => void>();

/** A picture from one word a pixel, to be drawn at any scale. */
export function bitmapOf(width: number, height: number, fill: (pixels: Uint32Array) => void): OffscreenCanvas {
  const image = new ImageData(Math.max(1, width), Math.max(1, height));
  fill(new Uint32Array(image.data.buffer));
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

interface Props extends Size, Omit<CanvasHTMLAttributes<HTMLCanvasElement>, 'width' | 'height'> {
  /** What the picture shows, for those who cannot see it. */
  label: string;
  draw(context: CanvasRenderingContext2D): void;
}

/** Draws again at every render. */
export function Canvas({ width, height, label, draw, style, ...rest }: Props): ReactNode {
  const element = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (!element.current || width <= 0 || height <= 0) return;
    drawings.set(element.current, draw);
    draw(prepareCanvas(element.current, { width, height }));
  });
  return <canvas ref={element} role="img" aria-label={label} style={{ width, height, ...style }} {...rest} />;
}

/** Where a pointer event is within its target, in CSS pixels. */
export function pointIn(event: {
  clientX: number;
  clientY: number;
  currentTarget: EventTarget | null;
}): [x: number, y: number] {
  const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
  return [unmagnified(event.clientX - left), unmagnified(event.clientY - top)];
}
