/**
 * Any figure of the page as SVG. Its canvases are drawn again into a context that writes vectors, its SVG is copied,
 * and its headings, labels and legends are drawn where the browser lays them out.
 */
import { flushSync } from 'react-dom';
import { drawings, startDrawing } from '../charts/Canvas';
import { useApp } from '../state/store';
import { copySvg } from './copySvg';
import { drawBox } from './drawBox';
import { drawText } from './drawText';
import { usePaper } from './paper';
import { placePictures } from './pictures';
import { SvgContext } from './SvgContext';
import { tidy } from './svg';
import './paper.css';

export interface Captured {
  svg: SVGSVGElement;
  width: number;
  height: number;
}

/** The page is light only within this task, so the user never sees it. */
function onPaper<T>(use: () => T): T {
  const { theme } = useApp.getState();
  const dress = (own: typeof theme, isOnPaper: boolean) => {
    document.documentElement.dataset.theme = own;
    flushSync(() => {
      useApp.setState({ theme: own });
      usePaper.setState(isOnPaper, true);
    });
  };
  try {
    dress('light', true);
    return use();
  } finally {
    dress(theme, false);
  }
}

function overlap(a: DOMRect, b: DOMRect): DOMRect {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
  return new DOMRect(left, top, Math.max(0, right - left), Math.max(0, bottom - top));
}

function drawCanvas(recorder: SvgContext, canvas: HTMLCanvasElement, box: DOMRect, inSight: DOMRect): void {
  const context = recorder.asCanvas;
  context.save();
  context.beginPath();
  context.rect(inSight.x, inSight.y, inSight.width, inSight.height);
  context.clip();
  context.translate(box.x, box.y);
  context.imageSmoothingEnabled = true;
  drawings.get(canvas)?.(startDrawing(context));
  context.restore();
}

function drawElement(recorder: SvgContext, element: Element, room: DOMRect): void {
  const style = getComputedStyle(element);
  if (style.display === 'none' || style.visibility === 'hidden') return;
  const box = element.getBoundingClientRect();
  const inSight = overlap(box, room);
  drawBox(recorder.asCanvas, inSight, style);
  if (element instanceof HTMLCanvasElement) drawCanvas(recorder, element, box, inSight);
  else if (element instanceof SVGSVGElement) recorder.append(copySvg(element, recorder.getTransform()));
  else {
    const inner = style.overflow === 'visible' ? room : inSight;
    // React makes a node of each part of a sentence.
    element.normalize();
    for (const child of element.childNodes) {
      if (child instanceof Text) drawText(recorder.asCanvas, child, style, inner);
      else if (child instanceof Element) drawElement(recorder, child, inner);
    }
  }
}

/** A copy that `paper.css` can lay out afresh. Empty copies of its ancestors keep the rules that style it. */
function layOutCopy(figure: HTMLElement): { sheet: HTMLElement; copy: HTMLElement } {
  const copy = figure.cloneNode(true) as HTMLElement;
  copy.classList.add('paper');
  copy.style.setProperty('--screen-width', `${figure.offsetWidth}px`);
  const canvases = copy.querySelectorAll('canvas');
  figure.querySelectorAll('canvas').forEach((canvas, i) => {
    const draw = drawings.get(canvas);
    if (draw) drawings.set(canvases[i], draw);
  });
  let sheet = copy;
  for (let above = figure.parentElement; above && above !== document.body; above = above.parentElement) {
    const outer = Object.assign(document.createElement('div'), { className: above.className });
    outer.style.display = 'contents';
    outer.append(sheet);
    sheet = outer;
  }
  document.body.append(sheet);
  // A name that keeps its number apart is one text in the file, if all of it fits.
  const fits = ({ firstElementChild: start }: Element) => start && start.scrollWidth <= start.clientWidth;
  for (const name of [...copy.querySelectorAll('.numbered')].filter(fits)) name.replaceChildren(name.textContent);
  return { sheet, copy };
}

export function capture(figure: HTMLElement, title: string): Captured {
  return onPaper(() => {
    const { sheet, copy } = layOutCopy(figure);
    try {
      const box = copy.getBoundingClientRect();
      const [width, height] = [Math.ceil(box.width), Math.ceil(box.height)];
      const recorder = new SvgContext({ width, height });
      recorder.asCanvas.translate(-box.x, -box.y);
      drawElement(recorder, copy, box);
      placePictures(recorder.pictures);
      const svg = recorder.getSvg();
      tidy(svg, title, width, height);
      return { svg, width, height };
    } finally {
      sheet.remove();
    }
  });
}
